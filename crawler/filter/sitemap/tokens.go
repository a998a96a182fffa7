package sitemap

import (
	"bytes"
	"io"
	"regexp"
	"slices"

	"golang.org/x/net/html"
)

const maxTokenBytes = 16 << 20

// soundTag matches a start tag whose attributes all have values in quotes.
var soundTag = regexp.MustCompile(`^<[^\s<"']+(?:\s+[^\s<"'=]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*/?>$`)

// tokenizer is HTML's, but keeps a tag, comment or CDATA section that lacks its end from swallowing the tags after it.
type tokenizer struct {
	*html.Tokenizer
	source io.Reader
	reread int // bytes, in all
}

func newTokenizer(source io.Reader) *tokenizer {
	t := new(tokenizer)
	t.readFrom(source)
	return t
}

func (t *tokenizer) readFrom(source io.Reader) {
	t.source, t.Tokenizer = source, html.NewTokenizer(source)
	t.AllowCDATA(true)
	t.SetMaxBuf(maxTokenBytes)
}

// next returns the next token with its bytes. A broken one comes as text, up to the first tag that it swallowed.
func (t *tokenizer) next() (html.TokenType, []byte) {
	token, raw := t.Next(), t.Raw()
	if len(raw) == 0 {
		return token, raw
	}
	inner := 1 + bytes.IndexByte(raw[1:], '<')
	if inner == 0 || !isBroken(token, raw) {
		return token, raw
	}
	rest := slices.Concat(raw[inner:], t.Buffered())
	t.reread += len(rest)
	if t.reread > maxBytes { // Each of many broken tags could reach to the end.
		return html.ErrorToken, nil
	}
	t.readFrom(io.MultiReader(bytes.NewReader(rest), t.source))
	if token == html.EndTagToken || token == html.CommentToken { // These are no part of a value.
		return html.TextToken, nil
	}
	return html.TextToken, raw[:inner]
}

// isBroken reports whether a token with a "<" inside has run past the place where it was meant to end.
func isBroken(token html.TokenType, raw []byte) bool {
	switch token {
	case html.CommentToken:
		return isLeftOpen(raw, "<!--", "-->")
	case html.TextToken:
		return isLeftOpen(raw, "<![CDATA[", "]]>")
	case html.DoctypeToken:
		return false
	default:
		return !soundTag.Match(raw)
	}
}

// isLeftOpen reports whether raw is a section that has no end, or only that of a later section.
func isLeftOpen(raw []byte, start, end string) bool {
	content, isSection := bytes.CutPrefix(raw, []byte(start))
	return isSection && (!bytes.HasSuffix(content, []byte(end)) || bytes.Contains(content, []byte(start)))
}

// err says why next gave an ErrorToken.
func (t *tokenizer) err() error {
	if t.reread > maxBytes {
		return errBrokenTags
	}
	return t.Err()
}
