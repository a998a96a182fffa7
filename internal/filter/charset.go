package filter

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

const utf8BOM = "\xef\xbb\xbf"

func isUTF16(prefix []byte, _ string) bool {
	return bytes.HasPrefix(prefix, []byte("\xff\xfe")) || bytes.HasPrefix(prefix, []byte("\xfe\xff"))
}

func decode(body []byte, contentType string, _ format) []byte {
	enc, _, certain := charset.DetermineEncoding(body, contentType)
	if !certain && utf8.Valid(body) {
		return body
	}
	out, _ := enc.NewDecoder().Bytes(body)
	return []byte(strings.ToValidUTF8(string(out), "\ufffd"))
}
