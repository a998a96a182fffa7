package diff

import (
	"strings"
	"unicode"

	"github.com/tiercel-crawler/tiercel/internal/text/writing"
)

// tokens cuts text into words and the characters between them. An address in
// angle brackets is one word, and so is each character of a script without spaces.
func tokens(text string) []string {
	result := make([]string, 0, len(text)/3+1) // a word and a space, or a Chinese character
	start, inWord, addressEnd := 0, false, 0
	for i, r := range text {
		if i < addressEnd || unicode.IsMark(r) {
			continue
		}
		joins := !writing.IsUnspaced(r) && (unicode.IsLetter(r) || unicode.IsNumber(r))
		if i > 0 && (!joins || !inWord) {
			result, start = append(result, text[start:i]), i
		}
		if inWord = joins; r == '<' {
			if n := strings.IndexAny(text[i+1:], "<> "); n > 0 && text[i+1+n] == '>' {
				addressEnd = i + n + 2
			}
		}
	}
	return append(result, text[start:])
}
