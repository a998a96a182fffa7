package inspector

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/storage"
)

type searchResults struct {
	Query   string
	Page    report.Page // the one at the query, if that is a URL
	Matches []match
	Pager   pager
	// Complete counts the matches that lack no word.
	Complete int
}

type match struct {
	storage.Match
	Pieces []piece
}

// piece is a stretch of a snippet.
type piece struct {
	Text   string
	Marked bool
}

type indexProgress struct {
	Step        string
	Done, Total int
}

// updateIndex brings the search index up to date, as any search does, and asks for no matches.
func updateIndex(ctx context.Context, db *storage.DB) ([]storage.Match, error) {
	return db.Search(ctx, "any", 0, 0)
}

// indexing reports whether the index is too far behind to wait for. It then catches up in the background.
func (c *openCrawl) indexing(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return c.index.get(ctx).Busy
}

func (c *openCrawl) search(r *http.Request) (screen, error) {
	const matchesPerScreen = 20
	found := searchResults{Query: strings.TrimSpace(r.URL.Query().Get("q")), Pager: newPager(r, "from", matchesPerScreen)}
	if found.Query != "" && c.indexing(r.Context()) {
		var p indexProgress
		p.Step, p.Done, p.Total = c.db.IndexProgress()
		return screen{template: "indexing", Title: "Search", Data: p, Query: found.Query, freshness: freshness{Reload: 1}}, nil
	}
	if strings.ContainsAny(found.Query, "./") {
		found.Page, _ = report.Find(r.Context(), c.db, found.Query) // most queries are no URL
	}
	results, err := c.db.RunSearch(r.Context(), storage.SearchRequest{Query: found.Query, Limit: matchesPerScreen, Offset: found.Pager.Offset})
	found.Pager.Total, found.Complete = results.Total, results.Complete
	for _, m := range results.Matches {
		found.Matches = append(found.Matches, match{m, pieces(m)})
	}
	return screen{template: "search", Title: "Search", Data: found, Query: found.Query, pagers: []pager{found.Pager}}, err
}

func pieces(m storage.Match) (all []piece) {
	done := 0
	for _, mark := range m.Marks {
		all = append(all, piece{m.Snippet[done:mark[0]], false}, piece{m.Snippet[mark[0]:mark[1]], true})
		done = mark[1]
	}
	return append(all, piece{m.Snippet[done:], false})
}
