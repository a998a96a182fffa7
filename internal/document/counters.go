package document

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/lexicon"
)

// StartCounter opens text that the markup calls a counter of views.
func (b *Builder) StartCounter() {
	b.startStyle(timed)
	b.scope.date = counterDate
}

// counterRules find the counters of views in plain text. The crawler's own visit raises
// those. Other numbers, such as units in stock, likes and downloads, are changes.
type counterRules struct {
	counter, number *regexp.Regexp
	// sentence is a counter that is plainly one, such as "viewed 12 times".
	sentence *regexp.Regexp
}

const numberPattern = `\d+(?:[.,'\x{a0}\x{202f}]\d{3})*(?:[.,]\d+)?(?: ?(?:[km]\b|[万萬]))?`

func newCounterRules() counterRules {
	label := anyOf(lexicon.ViewCount)
	sentence := strings.ReplaceAll(anyOf(lexicon.ViewCountSentence), "#", numberPattern)
	return counterRules{
		counter:  regexp.MustCompile(`(?i)` + numberPattern + `\s?` + label + `|` + label + ` ?[:：]?\s?\(?` + numberPattern + `\)?`),
		number:   regexp.MustCompile(`(?i)` + numberPattern),
		sentence: regexp.MustCompile(`(?i)` + sentence),
	}
}

// skip returns the ends of the counters at two places, if there is one at both.
func (r counterRules) skip(a, b place) (endA, endB int, found bool) {
	before, foundBefore := a.find(r.sentence)
	after, foundAfter := b.find(r.sentence)
	if foundBefore && foundAfter {
		return before.end, after.end, true
	}
	before, foundBefore = a.find(r.counter)
	after, foundAfter = b.find(r.counter)
	if !foundBefore || !foundAfter {
		return 0, 0, false
	}
	from, to := r.number.FindString(before.text), r.number.FindString(after.text)
	isSmallAmongWords := len(to) < 3 && followsAWord(after) // as in "includes 3 visits"
	isCounter := mayBeCounted(from, to) && !isSmallAmongWords
	return before.end, after.end, isCounter && standsAlone(before) && standsAlone(after)
}

// mayBeCounted reports whether one number can have been counted up to another, and neither was chosen.
func mayBeCounted(from, to string) bool {
	hasFallen := !isAbbreviated(from) && !isAbbreviated(to) && digitsOf(to) < digitsOf(from)
	return !hasFallen && (!isRound(from) || !isRound(to))
}

// followsAWord reports whether a counter starts with its number, right after a word.
func followsAWord(counter phrase) bool {
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(counter.before, " "))
	first, _ := utf8.DecodeRuneInString(counter.text)
	return unicode.IsLetter(previous) && unicode.IsDigit(first)
}

// standsAlone tells a counter from "10,000 views a month", "€450 Views of the sea" and "Sea views 450 €".
func standsAlone(counter phrase) bool {
	before, after := counter.line()
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " "))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	isAmount := unicode.Is(unicode.Sc, previous) || unicode.Is(unicode.Sc, next)
	goesOn := unicode.IsLower(next) || strings.ContainsRune("/%", next)
	first, _ := utf8.DecodeRuneInString(counter.text)
	hasOwnLabel := strings.ContainsAny(counter.text, ":：") && strings.HasSuffix(before, " ") // unlike "Reviews: 12"
	endsOtherWords := !unicode.IsDigit(first) && unicode.IsLetter(previous) && !hasOwnLabel
	joinsTwoLines := strings.Contains(counter.text, "\n") && (before != "" || after != "")
	isPartOfMore := goesOn || endsOtherWords || joinsTwoLines
	return !isAmount && !isPartOfMore
}

// isRound reports whether a number is one that people choose, as for the limits of a plan: 250, 10,000 or 50K.
func isRound(number string) bool {
	value := digitsOf(number)
	if isAbbreviated(number) {
		return !strings.ContainsAny(number, ".,") && (value%5 == 0 || value <= 2)
	}
	return value%50 == 0
}

func isAbbreviated(number string) bool { return strings.ContainsFunc(number, unicode.IsLetter) }

// digitsOf reads a number without its separators.
func digitsOf(number string) int {
	value, _ := strconv.Atoi(strings.Join(strings.FieldsFunc(number, func(r rune) bool { return !unicode.IsDigit(r) }), ""))
	return value
}
