package storage

import (
	"context"
	"fmt"
)

// Match is a document that a search found.
type Match struct {
	URL, Title string
	// Snippet is a line of plain text from the document. Marks holds the start
	// and end, in bytes, of each part of it that matched, in order and apart.
	Snippet string
	Marks   [][2]int
	// Copies is the number of other pages in the document's class.
	Copies int
	// Score is higher for a better match. It compares only within one search.
	Score float64
}

// searchTier is how many matches are scored against each other. Scoring costs
// many times more than finding, so matches beyond these follow in further
// tiers, by whether title or anchors match and then by PageRank.
const searchTier = 3000

// searchQuery takes a match expression, a tier's size and offset, and a limit and offset within it.
const searchQuery = `
	WITH named AS (
		SELECT p.id FROM search_words('{title anchors}: (' || ?1 || ')') w CROSS JOIN page p ON p.id = w.rowid
		ORDER BY p.rank DESC, p.id LIMIT ?2 + ?3
	), others AS (
		SELECT p.id FROM search_words('(' || ?1 || ') NOT {title anchors}: (' || ?1 || ')') w CROSS JOIN page p ON p.id = w.rowid
		ORDER BY p.rank DESC, p.id LIMIT ?2 + ?3
	), tier AS MATERIALIZED (
		-- The others are not looked for if the named fill the tier.
		SELECT id FROM named UNION ALL SELECT id FROM others LIMIT ?2 OFFSET ?3
	), relevant AS MATERIALIZED (
		-- The + keeps FTS5 from running the query again for each page.
		SELECT rowid AS page, -bm25(search_words, 4, 2, 1) AS relevance FROM search_words(?1) WHERE +rowid IN tier
	), best AS (
		SELECT p.id, p.url, d.title, d.text, k.size - 1 AS copies,
			relevance * iif(p.id IN (SELECT rowid FROM search_words('title: (' || ?1 || ')') WHERE +rowid IN tier), 1.5, 1)
			* (1 + 0.25 * ln(1 + ifnull(iif(k.size = 1, p.rank, (
				SELECT sum(m.rank) FROM content mc JOIN page m ON m.content = mc.id WHERE mc.class = k.id)), 0))) AS score
		FROM relevant CROSS JOIN document d USING (page) CROSS JOIN page p ON p.id = d.page
		CROSS JOIN content c ON c.id = p.content CROSS JOIN class k ON k.id = c.class
		ORDER BY score DESC, p.id LIMIT ?4 OFFSET ?5
	)
	SELECT url, title, t.text, copies, score FROM best CROSS JOIN text t ON t.id = best.text ORDER BY score DESC, best.id`

// Search returns up to limit documents that have all the words of a query in
// their title, their text or the anchors of links to them, skipping the best
// offset. Any text is a query: case and accents do not matter, double quotes
// make a phrase, and a final * lets a word go on.
//
// The results cover all that was stored before the call. For that, Search keeps
// an index in the file: the first call builds it, and later ones add what has
// changed. A cancelled call keeps the work that it has done.
func (db *DB) Search(ctx context.Context, query string, limit, offset int) ([]Match, error) {
	if limit < 0 || offset < 0 {
		return nil, fmt.Errorf("search: the limit (%d) and the offset (%d) must not be negative", limit, offset)
	}
	terms := parseTerms(query)
	if len(terms) == 0 {
		return nil, nil
	}
	if err := db.updateIndex(ctx); err != nil {
		return nil, err
	}
	var matches []Match
	for len(matches) < limit {
		skip := offset % searchTier
		want, had := min(limit-len(matches), searchTier-skip), len(matches)
		for row, err := range db.Query(ctx, searchQuery, matchExpression(terms), searchTier, offset-skip, want, skip) {
			if err != nil {
				return nil, err
			}
			var (
				match Match
				text  string
			)
			if err := row.Scan(&match.URL, &match.Title, &text, &match.Copies, &match.Score); err != nil {
				return nil, explain(db.path, err)
			}
			match.Snippet, match.Marks = snippet(text, terms)
			matches = append(matches, match)
		}
		if len(matches)-had < want {
			break
		}
		offset += want
	}
	return matches, nil
}
