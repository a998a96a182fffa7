// Package words splits text into words, and folds away the differences between
// their spellings that people do not type.
package words

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/writing"
)

// All yields each word of a text with its offset. A word is a run of letters and
// digits with their marks. In scripts without spaces, each character is one.
func All(text string) iter.Seq2[int, string] { return split(text, false) }

// Searchable is like All, but also yields each Korean syllable alone. Korean
// joins particles to its words, so a word must be found inside a longer one.
func Searchable(text string) iter.Seq2[int, string] { return split(text, true) }

func split(text string, splitsKorean bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, first := 0, separates // of the word so far
		for i, r := range text {
			role := roleOf(r)
			if splitsKorean && role == joins && r >= firstJamo {
				role = koreanRoleOf(r)
			}
			goesOn := role == joins && first == joins
			if goesOn || role == attaches {
				continue
			}
			if first != separates && !yield(start, text[start:i]) {
				return
			}
			start, first = i, role
		}
		if first != separates {
			yield(start, text[start:])
		}
	}
}

// A role is what a character does in a word.
type role uint8

const (
	separates role = iota
	joins
	standsAlone
	attaches // to the character before it
)

func roleOf(r rune) role {
	const zeroWidthSpace = 0x200b
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return joins
	case r < utf8.RuneSelf, r == zeroWidthSpace:
		return separates
	case unicode.In(r, unicode.M, unicode.Cf), r == 'ﾞ', r == 'ﾟ':
		return attaches
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return separates
	case writing.IsUnspaced(r):
		return standsAlone
	}
	return joins
}

// A Korean syllable is one character, or a sequence of jamo that starts with a consonant.
const (
	firstJamo, lastLeadingJamo  = 0x1100, 0x115f
	firstSyllable, lastSyllable = 0xac00, 0xd7a3
)

func koreanRoleOf(letter rune) role {
	switch {
	case firstSyllable <= letter && letter <= lastSyllable, firstJamo <= letter && letter <= lastLeadingJamo:
		return standsAlone
	case unicode.Is(unicode.Hangul, letter):
		return attaches
	}
	return joins
}
