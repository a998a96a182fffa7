package layout

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
	"github.com/tiercel-crawler/tiercel/internal/text/swar"
)

// lastSpace is the highest character that is white space.
const lastSpace = '\u3000'

// AppendCollapsed appends valid UTF-8 without its control characters, and with
// one space for each run of white space that does not start a line. It may read text
// up to its capacity.
func AppendCollapsed(dst, text []byte) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(text)+8)[:n+len(text)+8]
	for i := 0; i < len(text); {
		afterSpace := n == 0 || dst[n-1] <= ' '
		if c := text[i]; c == ' ' && afterSpace || c == '\n' || c == '\t' {
			for i++; i < len(text) && lex.IsSpace(text[i]); {
				i++
			}
			if !afterSpace {
				dst[n] = ' '
				n++
			}
			continue
		}
		if i+8 <= cap(text) && text[i] < utf8.RuneSelf { // Most texts are short, so it reads beyond their ends.
			eight := binary.LittleEndian.Uint64(text[i : i+8])
			if plain := min(swar.Leading(swar.Plain(eight, afterSpace)), len(text)-i); plain > 0 {
				binary.LittleEndian.PutUint64(dst[n:], eight)
				n, i = n+plain, i+plain
				continue
			}
		}
		r, size := utf8.DecodeRune(text[i:])
		switch {
		case r <= lastSpace && unicode.IsSpace(r):
			if !afterSpace {
				dst[n] = ' '
				n++
			}
		case !isUnprintable(r):
			n += utf8.EncodeRune(dst[n:], r)
		}
		i += size
	}
	return dst[:n]
}

// appendVerbatim appends valid UTF-8 with its layout, but without control
// characters other than \n and \t.
func appendVerbatim(dst, text []byte) []byte {
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && (text[i]-' ' <= '~'-' ' || text[i] == '\n' || text[i] == '\t') {
			i++
		}
		dst = append(dst, text[start:i]...)
		if i == len(text) {
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		i += size
		switch {
		case r == '\r' && i < len(text) && text[i] == '\n':
		case r == '\r' || r == '\f' || r == '\v' || r == '\u0085':
			dst = append(dst, '\n')
		case r == '\u00a0':
			dst = append(dst, ' ')
		case !isUnprintable(r):
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// isUnprintable covers control characters, and the invisible ones that would
// split a word for a search index.
func isUnprintable(r rune) bool {
	return unicode.IsControl(r) || r == '\u00ad' || r == '\u200b' || r == '\ufeff'
}
