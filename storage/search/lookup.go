package search

import (
	"maps"
	"math"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/text/language"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// A lookup is a query's terms, with the pages that have each.
type lookup struct {
	db         *sqlite.Conn
	vocabulary vocabulary

	languages     []string // of the indexed pages, the commonest first
	total         int      // indexed pages
	averageLength float64

	terms []*foundTerm
	// pairs are neighbours in the query. They find no page, but raise one that has them in a row.
	pairs []*foundTerm
}

type foundTerm struct {
	term
	pages postings
	// weight is higher for a rare term, and for one that the query repeats.
	weight float64
	// languagesOf has a word's stems, and the languages in which it has each.
	languagesOf map[string][]string
}

func lookUp(db *sqlite.Conn, terms []term) *lookup {
	l := &lookup{db: db}
	totalLength := 0
	for scan := range db.Rows(`SELECT language, pages, length FROM _search_language WHERE pages > 0 ORDER BY pages DESC, language`) {
		var (
			code          string
			pages, length int
		)
		scan(&code, &pages, &length)
		l.languages, l.total, totalLength = append(l.languages, code), l.total+pages, totalLength+length
	}
	l.averageLength = max(float64(totalLength)/float64(max(l.total, 1)), 1)

	isStopWord := stopWordTest(terms, l.languages, language.NewStopWords())
	found := make([]*foundTerm, len(terms)) // nil for a stop word
	for i, t := range terms {
		if isStopWord(t) {
			continue
		}
		found[i] = l.find(t)
		pieces := slices.DeleteFunc(t.pieces(), isStopWord)
		if len(found[i].pages) > 0 || len(pieces) == 0 {
			l.add(found[i])
			continue
		}
		for _, piece := range pieces {
			l.add(l.find(piece))
		}
	}
	l.addPairs(terms, found)
	return l
}

// find returns the pages that have a term. A repeated term is read once.
func (l *lookup) find(t term) *foundTerm {
	found := &foundTerm{term: t, languagesOf: l.stemsOf(t)}
	earlier := slices.IndexFunc(l.terms, found.isSame)
	switch {
	case earlier >= 0:
		return l.terms[earlier]
	case t.isWord():
		found.pages = readStems(l.db, found.languagesOf)
	default:
		found.pages = readAsWritten(l.db, t.expression(), l.total)
	}
	return found
}

// stemsOf returns a word's stems, with the languages in which it has each. Other terms have none.
func (l *lookup) stemsOf(t term) map[string][]string {
	if !t.isWord() {
		return nil
	}
	languagesOf := map[string][]string{}
	for _, code := range l.languages {
		for _, stem := range l.vocabulary.stems(code, t.typed[0]) {
			languagesOf[stem] = append(languagesOf[stem], code)
		}
	}
	return languagesOf
}

func (t *foundTerm) isSame(other *foundTerm) bool {
	if t.isWord() && other.isWord() {
		return maps.EqualFunc(t.languagesOf, other.languagesOf, slices.Equal)
	}
	return t.quoted == other.quoted && t.expression() == other.expression()
}

func (l *lookup) add(t *foundTerm) {
	t.weight += rarity(len(t.pages), l.total)
	if !slices.Contains(l.terms, t) {
		l.terms = append(l.terms, t)
	}
}

// addPairs takes a query's terms and what was found for each.
func (l *lookup) addPairs(terms []term, found []*foundTerm) {
	const (
		pairWeight = 0.2
		// Two words that are each on more pages than this take long to find in a row.
		maxPages = 5000
	)
	for i := 1; i < len(terms); i++ {
		if !terms[i-1].isWord() || !terms[i].isWord() {
			continue
		}
		first, second, weight := found[i-1], found[i], pairWeight
		hasStopWord := first == nil || second == nil
		if hasStopWord && len(terms) > 2 {
			continue
		}
		if hasStopWord { // In a query as short as "for loop", it is meant.
			weight = 1
		} else if min(len(first.pages), len(second.pages)) > maxPages {
			continue
		}
		pair := term{folded: slices.Concat(terms[i-1].folded, terms[i].folded)}
		pages := readAsWritten(l.db, pair.expression(), l.total)
		l.pairs = append(l.pairs, &foundTerm{term: pair, pages: pages, weight: weight * rarity(len(pages), l.total)})
	}
}

// rarity is BM25's inverse document frequency, in the form that stays above 0.
func rarity(having, total int) float64 {
	others := float64(max(total-having, 0))
	return math.Log(1 + (others+0.5)/(float64(having)+0.5))
}
