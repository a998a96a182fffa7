package analysis

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/swar"
	"github.com/tiercel-crawler/tiercel/internal/text/writing"
)

// countWords counts what spaces separate. In scripts without spaces, each character is a word.
func countWords(text string) (words int) {
	var inWord uint64 // 1 once a word has had a letter or a digit; it is counted where it ends
	for data := []byte(text); len(data) > 0; {
		if eight := swar.Load(data, 0); eight&swar.Highs == 0 {
			// Adding a letter to a row of full bytes carries a bit into the space that ends the row.
			spaces := swar.InRange(eight, 0, ' ') >> 7
			var sum uint64
			sum, inWord = bits.Add64(^(spaces * 0xFF), swar.Alphanumeric(eight)>>7, inWord)
			words += bits.OnesCount64(sum & spaces)
			data = data[min(8, len(data)):]
			continue
		}
		r, size := utf8.DecodeRune(data)
		switch data = data[size:]; {
		case writing.IsUnspaced(r):
			words, inWord = words+int(inWord)+1, 0
		case r <= ' ' || unicode.IsSpace(r):
			words, inWord = words+int(inWord), 0
		case inWord == 0 && (unicode.IsLetter(r) || unicode.IsNumber(r)):
			inWord = 1
		}
	}
	return words + int(inWord)
}
