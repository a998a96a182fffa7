package sitemap

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// appendText decodes a CDATA section or character data. Only a reference with its
// semicolon counts: the tokenizer would turn the "&copy=1" of a URL into "©=1".
func appendText(text, raw []byte) []byte {
	if section, ok := bytes.CutPrefix(raw, []byte("<![CDATA[")); ok {
		return append(text, bytes.TrimSuffix(section, []byte("]]>"))...)
	}
	for {
		start := bytes.IndexByte(raw, '&')
		if start < 0 {
			return append(text, raw...)
		}
		text, raw = append(text, raw[:start]...), raw[start:]
		decoded, length := reference(raw)
		text, raw = append(text, decoded...), raw[length:]
	}
}

// reference decodes what starts with an ampersand, and returns how many bytes it took.
func reference(raw []byte) (string, int) {
	const longest = len("&#x0010FFFF;")
	end := 1 + bytes.IndexAny(raw[1:min(len(raw), longest)], "&;=")
	if raw[end] != ';' {
		return "&", 1
	}
	written := string(raw[:end+1])
	decoded := html.UnescapeString(written)
	if len(decoded) > 1 && strings.HasSuffix(decoded, ";") {
		return written, end + 1 // unknown, or only its start is known, as in "&region;"
	}
	return decoded, end + 1
}
