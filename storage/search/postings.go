package search

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// postings says which pages have a term, and where.
type postings map[int64]occurrence

type occurrence struct {
	inTitle, inAnchors bool
	inText             int32 // how often, of a word
	// saturation takes the place of inText for a term that matches as
	// written. It is BM25's factor for the term's frequency, as FTS5 computes it.
	saturation float32
}

// merge returns the occurrences in two texts together.
func (o occurrence) merge(other occurrence) occurrence {
	return occurrence{
		o.inTitle || other.inTitle, o.inAnchors || other.inAnchors,
		max(o.inText, other.inText), max(o.saturation, other.saturation),
	}
}

// readStems returns the pages that have a word in any form. It takes the languages in which the word has each stem.
func readStems(db *sqlite.Conn, languagesOf map[string][]string) postings {
	found := postings{}
	for stem, languages := range languagesOf {
		// One row for each token, rather than for each page, is several times as fast.
		for scan := range db.Rows(`
			SELECT term, group_concat(doc) FROM _search_postings WHERE term BETWEEN ?1 || '.' AND ?1 || '/' GROUP BY term`, stem) {
			var token, pages string
			scan(&token, &pages)
			code, place, _ := strings.Cut(strings.TrimPrefix(token, stem+"."), ".")
			if slices.Contains(languages, code) {
				count, _ := strconv.Atoi(place) // 0 for the other places
				found.add(pages, occurrence{inTitle: place == inTitle, inAnchors: place == inAnchors, inText: int32(count)})
			}
		}
	}
	return found
}

// readAsWritten returns the pages that match an FTS5 query, of an index with a total of pages.
func readAsWritten(db *sqlite.Conn, expression string, total int) postings {
	found := postings{}
	for scan := range db.Rows(`SELECT rowid, -bm25(_search_words) FROM _search_words(?)`, expression) {
		var (
			page  int64
			score float64
		)
		scan(&page, &score)
		found[page] = occurrence{saturation: float32(score)}
	}
	if len(found) == 0 {
		return found
	}
	// FTS5's weight for the term is taken out again, since it is next to nothing from half of all pages up.
	others := float64(max(total-len(found), 0))
	weight := max(math.Log((others+0.5)/(float64(len(found))+0.5)), 1e-6)
	for page, o := range found {
		found[page] = occurrence{saturation: o.saturation / float32(weight)}
	}
	for column, place := range map[string]occurrence{"title": {inTitle: true}, "anchors": {inAnchors: true}} {
		var pages string
		db.Get(`SELECT group_concat(rowid) FROM _search_words(?)`, sqlite.Args{column + ": " + expression}, &pages)
		found.add(pages, place)
	}
	return found
}

// add takes the ids of pages with commas between.
func (p postings) add(pages string, o occurrence) {
	for id := range strings.SplitSeq(pages, ",") {
		if page, err := strconv.ParseInt(id, 10, 64); err == nil {
			p[page] = p[page].merge(o)
		}
	}
}
