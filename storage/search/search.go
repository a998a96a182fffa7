// Package search keeps the full-text index of a crawl's documents and variants, and queries it.
//
// A search passes through these files in order: query.go reads its terms, lookup.go and
// postings.go find the pages that have each, under.go keeps those under a prefix, rank.go
// orders them, and hits.go and snippet.go show where each result matches.
// index.go keeps the tables of tables.sql up to date.
//
// Its names are not promised to other programs.
package search

import (
	"cmp"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Request is a search.
type Request struct {
	Query string
	// Under keeps to the URLs that start with one of these, if there are any.
	Under []string
	// Limit is the most matches to return, after skipping the best Offset.
	// With a limit of 0, a search only brings the index up to date.
	Limit, Offset int
	// Sections, unless nil, returns the sections of the page at a URL. Matches then have anchors.
	Sections func(url string) []document.Section
}

// Results is what a search found.
type Results struct {
	Matches []Match
	// Total counts all pages that match, and Complete those of them that lack no word.
	Total, Complete int
}

// Match is a page that a search found.
type Match struct {
	URL, Title string
	// Anchor is the fragment of the section that matches best, or "".
	Anchor string
	// Snippet is a line of plain text from the page. Marks holds the start
	// and end, in bytes, of each part of it that matched, in order and apart.
	Snippet string
	Marks   [][2]int
	// Missing has the words of the query that the page lacks.
	Missing []string
	// Copies is the number of other pages in a document's class.
	// CopyOf is the canonical's URL if the page is a copy itself.
	Copies int
	CopyOf string
	// Score is higher for a better match. It compares only within one search, and
	// the matches that lack no word come first whatever theirs is.
	Score float64
}

// HasWords reports whether a query has anything to look for.
func HasWords(query string) bool { return len(parseTerms(query)) > 0 }

// Run searches the index as it is.
func Run(db *sqlite.Conn, request Request) Results {
	if request.Limit == 0 {
		return Results{}
	}
	l := lookUp(db, parseTerms(request.Query))
	var standIns map[int64]int64
	if len(request.Under) > 0 {
		standIns = l.keepUnder(request.Under)
	}
	candidates := l.candidates()
	results := Results{Total: len(candidates)}
	for _, c := range candidates {
		if c.hasAll {
			results.Complete++
		}
	}
	toSkip := request.Offset
	for c := range l.ranked(candidates) {
		standIn := standIns[c.page]
		if toSkip > 0 && standIn == 0 { // only a stand-in may turn out not to match
			toSkip--
			continue
		}
		found, matches := l.read(c, standIn)
		switch {
		case !matches:
		case toSkip > 0:
			toSkip--
		default:
			results.Matches = append(results.Matches, l.show(found, request.Sections))
		}
		if len(results.Matches) == request.Limit {
			break
		}
	}
	return results
}

// A foundPage is a match that has no anchor and no snippet yet.
type foundPage struct {
	Match
	text, language string
}

// resultSQL takes a page in the index and the page to show for it.
const resultSQL = `
	SELECT p.url, ifnull(p.title, ''), iif(k.canonical = p.id, k.size - 1, 0), iif(k.canonical = p.id, '', canonical.url),
		iif(p.id = e.page AND e.own_text IS NOT NULL, e.own_text, t.text), e.language, p.id <> e.page AND c.id <> k.content
	FROM _search_entry e JOIN _page p ON p.id = ?2 JOIN _text t ON t.id = p.text
	JOIN _content c ON c.id = p.content JOIN _class k ON k.id = c.class JOIN _page canonical ON canonical.id = k.canonical
	WHERE e.page = ?1`

// read returns a candidate's page, or the copy that stands in for it unless that is 0.
// It reports false if the page has just gone, or if the copy lacks what was found in its canonical.
func (l *lookup) read(c candidate, standIn int64) (found foundPage, matches bool) {
	var isNearCopy bool
	if !l.db.Get(resultSQL, sqlite.Args{c.page, cmp.Or(standIn, c.page)},
		&found.URL, &found.Title, &found.Copies, &found.CopyOf, &found.text, &found.language, &isNearCopy) {
		return found, false
	}
	found.Score = c.score
	var ownHits []hit
	if isNearCopy {
		ownHits = l.hits(found.Title+"\n"+found.text, found.language)
	}
	for _, t := range l.terms {
		_, has := t.pages[c.page]
		if isNearCopy {
			has = slices.ContainsFunc(ownHits, func(h hit) bool { return h.term == t })
		}
		if !has && t.quoted {
			return found, false
		}
		if !has {
			found.Missing = append(found.Missing, t.label)
		}
	}
	return found, len(found.Missing) < len(l.terms)
}

// show adds where a page matches.
func (l *lookup) show(found foundPage, sectionsOf func(url string) []document.Section) Match {
	text := found.text
	if sectionsOf != nil {
		best, ok := l.bestSection(sectionsOf(found.URL), found.language)
		if ok {
			found.Anchor, text = best.Anchor, best.Text
		}
	}
	found.Snippet, found.Marks = snippet(text, l.hits(text, found.language))
	return found.Match
}
