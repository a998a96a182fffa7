package report

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReadableURL decodes the letters of other alphabets in a URL, as a browser's
// address bar does. All else stays encoded, so that no URL can pass for another
// by way of a slash, a space or an invisible character.
func ReadableURL(address string) string {
	if !strings.Contains(address, "%") {
		return address
	}
	var readable strings.Builder
	for rest := address; rest != ""; {
		r, length := decodeLetter(rest)
		if length == 0 {
			readable.WriteByte(rest[0])
			length = 1
		} else {
			readable.WriteRune(r)
		}
		rest = rest[length:]
	}
	return readable.String()
}

// decodeLetter returns the percent-encoded letter, digit or mark beyond ASCII
// that starts a text, and the length of its encoding; or a length of 0.
func decodeLetter(text string) (r rune, length int) {
	const escape = len("%C3")
	for length = 2 * escape; text[0] == '%' && length <= min(len(text), utf8.UTFMax*escape); length += escape {
		decoded, err := url.PathUnescape(text[:length])
		r, size := utf8.DecodeRuneInString(decoded)
		isOneRune := err == nil && size*escape == length
		isInvisible := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
		if isOneRune && !isInvisible && unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return r, length
		}
	}
	return 0, 0
}
