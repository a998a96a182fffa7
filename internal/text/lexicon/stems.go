package lexicon

import (
	"bytes"
)

// Stems finds phrases anywhere in a text, also within longer words.
type Stems struct {
	// byStart has the phrases by their first two bytes, so that a search does not
	// slow down with each language that is added.
	byStart map[[2]byte][]string
}

// NewStems returns a finder for the phrases of some topics, in all languages.
func NewStems(topics ...Topic) Stems {
	s := Stems{byStart: map[[2]byte][]string{}}
	for _, phrase := range Phrases(topics...) {
		start := [2]byte{phrase[0], phrase[1]}
		s.byStart[start] = append(s.byStart[start], phrase)
	}
	return s
}

// FoundIn reports whether a text has one of the phrases, in any case.
func (s Stems) FoundIn(text []byte) bool {
	for rest := bytes.ToLower(text); len(rest) >= 2; rest = rest[1:] {
		for _, phrase := range s.byStart[[2]byte(rest)] {
			if len(rest) >= len(phrase) && string(rest[:len(phrase)]) == phrase {
				return true
			}
		}
	}
	return false
}
