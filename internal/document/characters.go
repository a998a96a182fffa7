package document

import (
	"unicode"
	"unicode/utf8"
)

// IsSpace is unicode.IsSpace, but spares Chinese, Japanese and Korean a search of its table.
func IsSpace(r rune) bool {
	const lastSpace = '\u3000'
	return r <= lastSpace && unicode.IsSpace(r)
}

// IsUnprintable covers control characters, and the invisible ones that would
// split a word for a search index.
func IsUnprintable(r rune) bool {
	const softHyphen, zeroWidthSpace, byteOrderMark = '\u00ad', '\u200b', '\ufeff'
	isInvisible := r == softHyphen || r == zeroWidthSpace || r == byteOrderMark
	return isInvisible || unicode.IsControl(r)
}

// AppendVerbatim appends text with its layout, but without control characters
// other than \n and \t. Invalid UTF-8 is replaced.
func AppendVerbatim(dst, text []byte) []byte {
	for len(text) > 0 {
		plain := 0
		for plain < len(text) && isVerbatimASCII(text[plain]) {
			plain++
		}
		dst, text = append(dst, text[:plain]...), text[plain:]
		if len(text) == 0 {
			break
		}
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case r == '\r' && len(text) > 0 && text[0] == '\n':
		case r == '\r', r == '\f', r == '\v', r == '\u0085':
			dst = append(dst, '\n')
		case r == '\u00a0':
			dst = append(dst, ' ')
		case !IsUnprintable(r):
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

func isVerbatimASCII(c byte) bool {
	isPrintable := ' ' <= c && c <= '~'
	return isPrintable || c == '\n' || c == '\t'
}
