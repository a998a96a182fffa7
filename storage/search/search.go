// Package search keeps the full-text index of a crawl's documents, and queries it.
package search

import "github.com/tiercel-crawler/tiercel/storage/internal/sqlite"

// Match is a document that a search found. storage.Match describes its fields.
type Match struct {
	URL, Title string
	Snippet    string
	Marks      [][2]int
	Copies     int
	Score      float64
}

// tierSize is how many matches are scored against each other. Scoring costs
// many times more than finding, so matches beyond these follow in further
// tiers, by whether title or anchors match and then by PageRank.
const tierSize = 3000

// tierQuery takes a match expression, a tier's size and offset, and a limit and offset within it.
const tierQuery = `
	WITH named AS (
		SELECT p.id FROM _search_words('{title anchors}: (' || ?1 || ')') w CROSS JOIN _page p ON p.id = w.rowid
		ORDER BY p.rank DESC, p.id LIMIT ?2 + ?3
	), others AS (
		SELECT p.id FROM _search_words('(' || ?1 || ') NOT {title anchors}: (' || ?1 || ')') w CROSS JOIN _page p ON p.id = w.rowid
		ORDER BY p.rank DESC, p.id LIMIT ?2 + ?3
	), tier AS MATERIALIZED (
		-- The others are not looked for if the named fill the tier.
		SELECT id FROM named UNION ALL SELECT id FROM others LIMIT ?2 OFFSET ?3
	), relevant AS MATERIALIZED (
		-- The + keeps FTS5 from running the query again for each page.
		SELECT rowid AS page, -bm25(_search_words, 4, 2, 1) AS relevance FROM _search_words(?1) WHERE +rowid IN tier
	), best AS (
		SELECT p.id, p.url, d.title, d.text, k.size - 1 AS copies,
			relevance * iif(p.id IN (SELECT rowid FROM _search_words('title: (' || ?1 || ')') WHERE +rowid IN tier), 1.5, 1)
			* (1 + 0.25 * ln(1 + ifnull(iif(k.size = 1, p.rank, (
				SELECT sum(m.rank) FROM _content mc JOIN _page m ON m.content = mc.id WHERE mc.class = k.id)), 0))) AS score
		FROM relevant CROSS JOIN _document d USING (page) CROSS JOIN _page p ON p.id = d.page
		CROSS JOIN _content c ON c.id = p.content CROSS JOIN _class k ON k.id = c.class
		ORDER BY score DESC, p.id LIMIT ?4 OFFSET ?5
	)
	SELECT url, title, t.text, copies, score FROM best CROSS JOIN _text t ON t.id = best.text ORDER BY score DESC, best.id`

// Query is the words and phrases that a document must have.
type Query struct{ terms []term }

// Parse reads a query. Any text is one.
func Parse(text string) Query { return Query{parseTerms(text)} }

// IsEmpty reports whether the query has no words.
func (q Query) IsEmpty() bool { return len(q.terms) == 0 }

// Run returns up to limit matches from the index as it is, skipping the best offset.
func (q Query) Run(db *sqlite.Conn, limit, offset int) []Match {
	var matches []Match
	for len(matches) < limit {
		skip := offset % tierSize
		want, had := min(limit-len(matches), tierSize-skip), len(matches)
		for scan := range db.Rows(tierQuery, matchExpression(q.terms), tierSize, offset-skip, want, skip) {
			var (
				match Match
				text  string
			)
			scan(&match.URL, &match.Title, &text, &match.Copies, &match.Score)
			match.Snippet, match.Marks = snippet(text, q.terms)
			matches = append(matches, match)
		}
		if len(matches)-had < want {
			break
		}
		offset += want
	}
	return matches
}

// Count returns the number of matches in the index as it is.
func (q Query) Count(db *sqlite.Conn) int {
	return int(db.Int(`SELECT count(*) FROM _search_words(?)`, matchExpression(q.terms)))
}
