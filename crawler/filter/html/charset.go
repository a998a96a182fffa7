package html

import (
	"bytes"
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
	textcharset "github.com/tiercel-crawler/tiercel/internal/text/charset"
)

const utf8BOM = "\xef\xbb\xbf"

const (
	// declarationBytes is how far into a page a charset declaration is obeyed.
	declarationBytes = 64 << 10
	// guessedBytes is how much of a page charset.DetermineEncoding reads.
	guessedBytes = 1024
)

var charsetDeclaration = regexp.MustCompile(`(?i)(?:(?:^|<meta\s)[^<>]*charset|<\?xml[^>]*encoding)\s*=\s*["']?([\w:.-]+)`)

// DecodeText returns a body as valid UTF-8, which may be the body itself.
func DecodeText(body []byte, contentType string) []byte {
	text, _ := decode(body, contentType)
	return text
}

// decode returns a body as valid UTF-8, and the name of the charset that it was in.
func decode(body []byte, contentType string) (text []byte, name string) {
	isUTF8 := utf8.Valid(body)
	if isUTF8 && isUndeclaredISO2022JP(body, contentType) {
		contentType = "text/html; charset=iso-2022-jp"
	}
	if isUTF8 && !namesOtherCharset([]byte(contentType)) && !namesOtherCharset(body[:min(len(body), guessedBytes)]) {
		return bytes.TrimPrefix(body, []byte(utf8BOM)), "utf-8" // This spares most pages the library's tokenizer.
	}
	_, name, certain := charset.DetermineEncoding(body, contentType)
	// The library guesses from the first bytes and ignores XML declarations.
	// Browsers read on, and real pages rely on that.
	switch {
	case name == "replacement": // It would turn the whole page into one U+FFFD.
		name = "utf-8"
	case certain || name == "utf-8":
	case isUTF8 && (name == "windows-1252" || utf8.RuneCount(body) < len(body)):
		name = "utf-8"
	case name == "windows-1252":
		name = lateOrLikelyCharset(body, contentType)
	}
	if name != "utf-8" || !isUTF8 {
		enc, _ := charset.Lookup(name)
		body, _ = enc.NewDecoder().Bytes(body) // Decoders replace what they cannot read.
	}
	return bytes.TrimPrefix(body, []byte(utf8BOM)), name
}

// isUndeclaredISO2022JP knows the charset of Japanese mail by its escape sequence. It is all ASCII, and so passes for UTF-8.
func isUndeclaredISO2022JP(body []byte, contentType string) bool {
	const startOfKanji = "\x1b$B"
	isDeclared := lex.IndexFold([]byte(contentType), "charset") >= 0
	return !isDeclared && bytes.Contains(body, []byte(startOfKanji)) && utf8.RuneCount(body) == len(body)
}

// lateOrLikelyCharset returns the charset that a body declares after its first bytes, or else the one that its text suggests.
func lateOrLikelyCharset(body []byte, contentType string) string {
	head := append([]byte(contentType), body[:min(len(body), declarationBytes)]...)
	found := charsetDeclaration.FindSubmatch(head)
	if found != nil {
		declared, _ := charset.Lookup(string(found[1]))
		if declared != nil {
			_, name, _ := charset.DetermineEncoding([]byte("<meta charset="+string(found[1])+">"), "")
			return name
		}
	}
	sample := sampleOf(body)
	if isMostlyUTF8(sample) {
		return "utf-8"
	}
	return textcharset.Guess(sample)
}

// isMostlyUTF8 allows for a stray byte, such as that of a footer in another charset or of a character that is cut off.
func isMostlyUTF8(text []byte) bool {
	const minValidPerInvalid = 4 // In the charsets of East Asia, one pair of bytes in several is valid by chance.
	valid, invalid := 0, 0
	for _, r := range string(text) {
		if r == utf8.RuneError {
			invalid++
		} else if r >= utf8.RuneSelf {
			valid++
		}
	}
	return valid > minValidPerInvalid*invalid
}

// sampleOf returns the first texts between tags that are not all ASCII. Markup and
// scripts would pass for English. No charset of the web has < or > within a character.
func sampleOf(body []byte) (sample []byte) {
	const maxBytes, maxLeadBytes = 16 << 10, 200
	for rest := body; len(rest) > 0 && len(sample) < maxBytes; {
		end := bytes.IndexAny(rest, "<>")
		if end < 0 {
			end = len(rest)
		}
		first := slices.IndexFunc(rest[:end], func(c byte) bool { return c >= utf8.RuneSelf })
		if first >= 0 {
			sample = append(append(sample, rest[max(first-maxLeadBytes, 0):min(end, first+maxBytes)]...), ' ')
		}
		rest = rest[min(end+1, len(rest)):]
	}
	return sample
}

// namesOtherCharset reports whether a text has the word charset with anything but "=utf-8" after it.
func namesOtherCharset(text []byte) bool {
	for {
		i := lex.IndexFold(text, "charset")
		if i < 0 {
			return false
		}
		value, hasValue := bytes.CutPrefix(text[i+len("charset"):], []byte("="))
		text = bytes.TrimLeft(value, `"'`)
		if !hasValue || !lex.HasPrefixFold(text, "utf-8") {
			return true
		}
	}
}
