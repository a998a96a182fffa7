package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/language"
	"github.com/tiercel-crawler/tiercel/internal/text/words"
	"github.com/tiercel-crawler/tiercel/internal/text/writing"
)

// maxQueryWords is how many of a query's words count.
const maxQueryWords = 256

// A term is a word of a query, or words that a page must have in a row.
type term struct {
	typed  []string // its words, as the query has them
	folded []string
	label  string // by which a result says that it lacks the term
	prefix bool   // the last word may go on
	quoted bool   // no page is found without it
}

// parseTerms reads any text as a query. What stands between double quotes is
// one term, and so is what stands between spaces elsewhere, such as foo-bar.
func parseTerms(query string) []term {
	const quotes = `"“”„«»`
	var terms []term
	room, quoted := maxQueryWords, false
	add := func(text string) {
		t := newTerm(text, room)
		if len(t.folded) > 0 {
			t.quoted = quoted
			terms, room = append(terms, t), room-len(t.folded)
		}
	}
	start := 0
	for i, r := range query {
		isQuote := strings.ContainsRune(quotes, r)
		isGap := unicode.IsSpace(r) || strings.ContainsRune("'’、，。？", r)
		if isQuote || (isGap && !quoted) {
			add(query[start:i])
			start = i + utf8.RuneLen(r)
			// A quote that nothing closes, as in 5" disks, starts no phrase.
			quoted = isQuote && !quoted && strings.ContainsAny(query[start:], quotes)
		}
	}
	add(query[start:])
	return terms
}

func newTerm(text string, maxWords int) term {
	var (
		t          term
		start, end int
	)
	for offset, word := range words.Searchable(text) {
		folded := words.Fold(word)
		if folded == "" || len(t.folded) == maxWords {
			continue
		}
		if len(t.folded) == 0 {
			start = offset
		}
		t.typed, t.folded, end = append(t.typed, word), append(t.folded, folded), offset+len(word)
	}
	t.label = text[start:end]
	if strings.HasPrefix(text[end:], "*") {
		t.prefix, t.label = true, t.label+"*"
	}
	return t
}

// isWord reports whether the term also matches its other forms. The rest match as written.
func (t term) isWord() bool { return len(t.folded) == 1 && !t.prefix && !t.quoted }

// expression returns the FTS5 query for the term as it is written. Folded words hold no quotes.
func (t term) expression() string {
	phrase := `"` + strings.Join(t.folded, " ") + `"`
	if t.prefix {
		return phrase + "*"
	}
	return phrase
}

// pieces returns what to look for if no page has the term whole: the words of a
// name such as foo-bar, and each pair of neighbours in a script without spaces.
// It returns nothing for a term that means nothing in pieces.
func (t term) pieces() []term {
	const longestWord = 4 // in a script without spaces
	isOneWord := len(t.folded) == 1 || (len(t.folded) <= longestWord && !slices.ContainsFunc(t.typed, isSpaced))
	if isOneWord || t.quoted || t.prefix {
		return nil
	}
	var pieces []term
	for i, word := range t.typed {
		switch {
		case isSpaced(word):
			pieces = append(pieces, newTerm(word, 1))
		case i > 0 && !isSpaced(t.typed[i-1]):
			pieces = append(pieces, newTerm(t.typed[i-1]+word, 2))
		}
	}
	return pieces
}

// isSpaced reports whether a word is one that spaces set apart, rather than a character of a longer one.
func isSpaced(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return !writing.IsUnspaced(first) && !unicode.Is(unicode.Hangul, first)
}

// stopWordTest returns a test for the stop words of a query. Its language is the first of the
// crawl's, unless it has more of them in another or in English.
func stopWordTest(terms []term, languages []string, stopWords language.StopWords) func(term) bool {
	isShouted := !slices.ContainsFunc(terms, func(t term) bool { return t.label != strings.ToUpper(t.label) })
	isStopWordIn := func(code string, t term) bool {
		isKeyword := len(t.label) > 1 && t.label == strings.ToUpper(t.label) && t.label != strings.ToLower(t.label) // as in SQL
		isMeant := isKeyword && !isShouted
		return t.isWord() && stopWords.Has(code, t.folded[0]) && !isMeant
	}
	countIn := func(code string) (count int) {
		for _, t := range terms {
			if isStopWordIn(code, t) {
				count++
			}
		}
		return count
	}
	likeliest := language.English
	if len(languages) > 0 {
		likeliest = languages[0]
	}
	for _, code := range append(slices.Clip(languages), language.English) {
		if countIn(code) > max(countIn(likeliest), 1) { // a single one may be a word of the main language, as "man" is
			likeliest = code
		}
	}
	if countIn(likeliest) == len(terms) {
		return func(term) bool { return false } // there is nothing else to look for
	}
	return func(t term) bool { return isStopWordIn(likeliest, t) }
}
