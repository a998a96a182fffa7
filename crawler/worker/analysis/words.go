package analysis

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/swar"
	"github.com/tiercel-crawler/tiercel/internal/text/writing"
)

// countWords counts what spaces separate, if it has a letter or a digit. In scripts without spaces,
// each character is a word. It reads ASCII eight bytes at a time, which BenchmarkCountWords finds four times as fast.
func countWords(text string) (words int) {
	var inWord uint64 // 1 once a word has had a letter or a digit; it is counted where it ends
	for data := []byte(text); len(data) > 0; {
		eight := swar.Load(data, 0)
		if eight&swar.Highs == 0 {
			var ended int
			ended, inWord = countWordEnds(eight, inWord)
			words, data = words+ended, data[min(8, len(data)):]
			continue
		}
		r, size := utf8.DecodeRune(data)
		data = data[size:]
		switch {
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

// countWordEnds counts the words that end within eight bytes of ASCII, by one addition. Each
// space becomes 0x00 and every other byte 0xFF. Adding 1 at a letter or digit overflows that byte,
// and the carry runs on to the next space. So the spaces that hold a 1 afterwards are those that
// end a word, and a carry out of the last byte is a word that goes on.
func countWordEnds(eight, inWord uint64) (ended int, stillInWord uint64) {
	spaces := swar.InRange(eight, 0, ' ') >> 7
	sum, carry := bits.Add64(^(spaces * 0xFF), swar.Alphanumeric(eight)>>7, inWord)
	return bits.OnesCount64(sum & spaces), carry
}
