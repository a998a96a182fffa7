package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tiercel-crawler/tiercel/internal/text/writing"
)

// wordRules names the way in which text becomes words. An index that was made
// under other rules is made again, so raise the number with any change here or
// in tables.sql.
const wordRules = "1 " + unicode.Version + " " + norm.Version

// word is a word of a text, in the form that the index knows.
type word struct {
	folded     string
	start, end int // in the text
}

// words splits a text into runs of letters and digits. In the scripts that put
// no spaces between words each character counts as a word, so that a real word
// is found as a phrase. FTS5's own tokenizers can do only one or the other.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		start, single := -1, false
		finish := func(end int) bool {
			if start < 0 {
				return true
			}
			found := word{fold(text[start:end]), start, end}
			start = -1
			return found.folded == "" || yield(found)
		}
		for i, r := range text {
			role := roleOf(r)
			if role == attaches || role == joins && start >= 0 && !single {
				continue
			}
			if !finish(i) {
				return
			}
			if role != separates {
				start, single = i, role == standsAlone
			}
		}
		finish(len(text))
	}
}

// runeRole is what a character does in a word.
type runeRole uint8

const (
	separates runeRole = iota
	joins
	standsAlone
	attaches // to the character before it
)

func roleOf(r rune) runeRole {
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
	case isHangulOnset(r): // Korean has spaces, but joins particles to its words
		return standsAlone
	case unicode.Is(unicode.Hangul, r):
		return attaches
	}
	return joins
}

// isHangulOnset reports whether r is a Korean syllable, or starts a decomposed one.
func isHangulOnset(r rune) bool { return 0xac00 <= r && r <= 0xd7a3 || 0x1100 <= r && r <= 0x115f }

// fold removes case, accents and differences of Unicode form from a word.
func fold(raw string) string {
	if !strings.ContainsFunc(raw, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(raw)
	}
	var folded strings.Builder
	for _, r := range norm.NFKD.String(raw) {
		r = unicode.ToLower(unicode.ToUpper(r))
		if plain := plainLetters(r); plain != "" {
			folded.WriteString(plain)
		} else if roleOf(r) != separates && !isOptional(r) {
			folded.WriteRune(r)
		}
	}
	return folded.String()
}

// isOptional reports whether people leave a character out when they type: an
// accent, a Hebrew or Arabic vowel sign, or something invisible. The marks of
// other scripts tell words apart.
func isOptional(r rune) bool {
	const arabicTatweel = 0x0640
	if r < 0x0700 {
		return unicode.In(r, unicode.Mn, unicode.Cf) || r == arabicTatweel
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// plainLetters spells the Latin letters that Unicode does not take apart.
func plainLetters(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ', 'ð':
		return "d"
	case 'ħ':
		return "h"
	}
	return ""
}

// indexed returns a text as the index takes it: its words, with spaces between.
func indexed(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for w := range words(text) {
		out.WriteString(w.folded)
		out.WriteByte(' ')
	}
	return out.String()
}

// indexedLines keeps a phrase from spanning two lines, by a word that no query has.
func indexedLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(indexed(line) + "¦ ")
	}
	return out.String()
}
