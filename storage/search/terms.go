package search

import (
	"slices"
	"strings"
	"unicode"
)

// maxQueryWords is how many of a query's words count.
const maxQueryWords = 256

// term is words that a page must have in a row.
type term struct {
	words  []string
	prefix bool // the last word may go on
}

// parseTerms reads any text as a query. What stands between double quotes is
// one term, and so is what stands between spaces elsewhere, such as foo-bar.
func parseTerms(query string) []term {
	var terms []term
	room, quoted := maxQueryWords, false
	add := func(text string) {
		t := term{prefix: strings.HasSuffix(text, "*")}
		for w := range words(text) {
			if room == 0 {
				break
			}
			t.words, room = append(t.words, w.folded), room-1
		}
		if len(t.words) > 0 {
			terms = append(terms, t)
		}
	}
	start := 0
	for i, r := range query {
		isQuote := strings.ContainsRune(`"“”„«»`, r)
		if isQuote || !quoted && (unicode.IsSpace(r) || strings.ContainsRune("、，。", r)) {
			add(query[start:i])
			start, quoted = i+len(string(r)), quoted != isQuote
		}
	}
	add(query[start:])
	return terms
}

// matchExpression returns the FTS5 query for pages that have all the terms.
// Folded words hold no quotes.
func matchExpression(terms []term) string {
	var phrases []string
	for _, t := range terms {
		phrase := `"` + strings.Join(t.words, " ") + `"`
		if t.prefix {
			phrase += "*"
		}
		if !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return strings.Join(phrases, " ")
}

// ends reports whether the term is the last words of seen.
func (t term) ends(seen []word) bool {
	if len(seen) < len(t.words) {
		return false
	}
	for i, got := range seen[len(seen)-len(t.words):] {
		want := t.words[i]
		if got.folded != want && (!t.prefix || i < len(t.words)-1 || !strings.HasPrefix(got.folded, want)) {
			return false
		}
	}
	return true
}
