package weburl

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// EncodeQuery escapes what is not ASCII in a link's query as browsers do: in the
// charset of the link's page. The path is always in UTF-8, and is left to Resolve.
func EncodeQuery(href, charset string) string {
	target, _, _ := strings.Cut(href, "#")
	query := Query(target)
	if !strings.ContainsFunc(query, isBeyondASCII) || strings.HasPrefix(strings.ToLower(charset), "utf-") {
		return href
	}
	pageEncoding, err := htmlindex.Get(charset)
	if err != nil {
		return href
	}
	out := []byte(target[:len(target)-len(query)])
	for query != "" {
		start := indexOrEnd(query, isBeyondASCII)
		end := start + indexOrEnd(query[start:], func(r rune) bool { return !isBeyondASCII(r) })
		// A character that the charset lacks becomes "&#1076;", and is then escaped.
		encoded, err := encoding.HTMLEscapeUnsupported(pageEncoding.NewEncoder()).String(query[start:end])
		if err != nil {
			return href
		}
		out = append(out, query[:start]...)
		for _, c := range []byte(encoded) {
			if c >= utf8.RuneSelf || strings.IndexByte("&#;", c) >= 0 {
				out = fmt.Appendf(out, "%%%02X", c)
			} else {
				out = append(out, c)
			}
		}
		query = query[end:]
	}
	return string(out) + href[len(target):]
}

func isBeyondASCII(r rune) bool { return r >= utf8.RuneSelf }

func indexOrEnd(s string, matches func(rune) bool) int {
	i := strings.IndexFunc(s, matches)
	if i >= 0 {
		return i
	}
	return len(s)
}
