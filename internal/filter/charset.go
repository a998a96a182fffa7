package filter

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

const utf8BOM = "\xef\xbb\xbf"

// declarationBytes is how far into a page a charset declaration is obeyed.
const declarationBytes = 64 << 10

var charsetDeclaration = regexp.MustCompile(`(?i)(?:(?:^|<meta\s)[^<>]*charset|<\?xml[^>]*encoding)\s*=\s*["']?([\w:.-]+)`)

// DecodeText returns a body as valid UTF-8, which may be the body itself.
func DecodeText(body []byte, contentType string) []byte {
	text, _ := decode(body, contentType)
	return text
}

// decode returns a body as valid UTF-8, and the name of the charset that it was in.
func decode(body []byte, contentType string) (text []byte, name string) {
	_, name, certain := charset.DetermineEncoding(body, contentType)
	isUTF8 := utf8.Valid(body)
	// The library guesses from the first 1,024 bytes and ignores XML declarations.
	// Browsers read on, and real pages rely on that.
	switch {
	case name == "replacement": // It would turn the whole page into one U+FFFD.
		name = "utf-8"
	case certain || name == "utf-8":
	case isUTF8 && (name == "windows-1252" || utf8.RuneCount(body) < len(body)):
		name = "utf-8"
	case name == "windows-1252":
		head := append([]byte(contentType), body[:min(len(body), declarationBytes)]...)
		if found := charsetDeclaration.FindSubmatch(head); found != nil {
			_, name, _ = charset.DetermineEncoding([]byte("<meta charset="+string(found[1])+">"), "")
		}
	}
	if name != "utf-8" || !isUTF8 {
		enc, _ := charset.Lookup(name)
		body, _ = enc.NewDecoder().Bytes(body) // Decoders replace what they cannot read.
	}
	return bytes.TrimPrefix(body, []byte(utf8BOM)), name
}

func isUTF16(prefix []byte, contentType string) bool {
	_, name, certain := charset.DetermineEncoding(prefix, contentType)
	return certain && strings.HasPrefix(name, "utf-16")
}
