// Package language tells which language a text is in, and knows each language's
// stop words and the stems of its words. Languages go by their ISO 639-1 codes.
package language

import (
	"maps"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/lexicon"
	"github.com/tiercel-crawler/tiercel/internal/text/words"
)

// English is the code of English.
const English = "en"

// Code returns the language of a tag such as de-AT, or "" if the tag names none.
func Code(tag string) string {
	code := strings.ToLower(strings.TrimSpace(tag))
	end := strings.IndexAny(code, "-_,; ")
	if end >= 0 {
		code = code[:end]
	}
	isLetters := strings.TrimLeft(code, "abcdefghijklmnopqrstuvwxyz") == ""
	switch {
	case !isLetters, len(code) < 2, len(code) > 3, code == "und":
		return ""
	case code == "nb", code == "nn":
		return "no"
	}
	return code
}

// StopWords holds the commonest words of each language, which say little about a text's subject.
type StopWords struct{ languagesOf map[string][]string }

// NewStopWords reads the lists from the lexicon, so callers keep the result.
func NewStopWords() StopWords {
	s := StopWords{map[string][]string{}}
	for _, language := range lexicon.Languages() {
		for _, word := range lexicon.PhrasesIn(language, lexicon.StopWord) {
			folded := words.Fold(word)
			if !s.Has(language, folded) {
				s.languagesOf[folded] = append(s.languagesOf[folded], language)
			}
		}
	}
	return s
}

// Has reports whether a folded word is a stop word of a language.
func (s StopWords) Has(language, folded string) bool {
	return slices.Contains(s.languagesOf[folded], language)
}

// Guess returns the language that a text is in, going by its stop words. It keeps to the
// declared one, which may be "", unless the text is plainly in another.
func (s StopWords) Guess(text, declared string) string {
	const (
		sampleWords = 400
		minHits     = 3
		minShare    = 0.15 // prose has 0.25 to 0.5
	)
	hits, sampled := map[string]int{}, 0
	for _, word := range words.All(text) {
		for _, language := range s.languagesOf[words.Fold(word)] {
			hits[language]++
		}
		if sampled++; sampled == sampleWords {
			break
		}
	}
	best := English
	for _, language := range slices.Sorted(maps.Keys(hits)) {
		if hits[language] > hits[best] {
			best = language
		}
	}
	isProse := hits[best] >= minHits && float64(hits[best]) >= minShare*float64(sampled)
	if isProse && hits[best] > 2*hits[declared] {
		return best
	}
	return declared
}
