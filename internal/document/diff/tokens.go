package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/words"
)

// tokens cuts text into words and the single characters between them. An address
// in angle brackets is one word.
func tokens(text string) []string {
	result := make([]string, 0, len(text)/3+1) // a word and a space, or a Chinese character
	done := 0
	addCharactersUpTo := func(end int) {
		for done < end {
			_, size := utf8.DecodeRuneInString(text[done:])
			size = max(size, addressLength(text[done:]))
			result, done = append(result, text[done:done+size]), done+size
		}
	}
	for start, word := range words.All(text) {
		addCharactersUpTo(start)
		if done == start { // and not past it, at the end of an address
			result, done = append(result, word), done+len(word)
		}
	}
	addCharactersUpTo(len(text))
	return result
}

// addressLength returns the length of the address in angle brackets that starts a text, or 0.
func addressLength(text string) int {
	inside, isOpened := strings.CutPrefix(text, "<")
	if !isOpened {
		return 0
	}
	length := strings.IndexAny(inside, "<> ")
	if length <= 0 || inside[length] != '>' {
		return 0
	}
	return length + len("<>")
}
