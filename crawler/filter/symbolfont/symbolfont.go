// Package symbolfont reads text in fonts such as Symbol and Wingdings, which
// draw signs in the place of letters: an "m" in Symbol is the μ of "μg".
package symbolfont

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	firstCode = ' '
	// Windows also gives a symbol font's codes a place among the private-use characters.
	privateFirst, privateLast = 0xF020, 0xF0FF
)

// IsPrivate reports whether a character means nothing without its symbol font.
func IsPrivate(c rune) bool { return privateFirst <= c && c <= privateLast }

// Decode returns the signs that a font draws for a text. Text in an ordinary font stays as it is.
func Decode(font, text string) string {
	return decode(font, text, func(rune) bool { return true })
}

// DecodePrivate is like Decode for a font that draws only the text's private-use characters.
func DecodePrivate(font, text string) string { return decode(font, text, IsPrivate) }

func decode(font, text string, isInFont func(rune) bool) string {
	table := tableOf(font)
	if table == "" {
		return text
	}
	signs := []rune(table)
	return strings.Map(func(c rune) rune {
		code, hasCode := codeOf(c)
		if !hasCode || !isInFont(c) || signs[code-firstCode] == utf8.RuneError {
			return c
		}
		return signs[code-firstCode]
	}, text)
}

func codeOf(c rune) (code byte, found bool) {
	if IsPrivate(c) {
		return byte(c), true
	}
	code, found = charmap.Windows1252.EncodeRune(c)
	return code, found && code >= firstCode
}

// tableOf also knows the names that fonts have in a PDF, such as ABCDEF+Wingdings-Regular.
func tableOf(font string) string {
	name := font[strings.IndexByte(font, '+')+1:]
	name, _, _ = strings.Cut(name, ",")
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	switch strings.TrimSuffix(name, "-regular") {
	case "symbol", "symbolmt":
		return symbol
	case "wingdings":
		return wingdings
	case "wingdings2":
		return wingdings2
	case "wingdings3":
		return wingdings3
	case "webdings":
		return webdings
	}
	return ""
}
