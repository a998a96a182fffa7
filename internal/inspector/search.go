package inspector

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/report"
	"github.com/tiercel-crawler/tiercel/storage"
)

type results struct {
	Query   string
	Page    report.Page // the one at the query, if that is a URL
	Matches []match
	Pager   pager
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

// updateIndex brings the search index up to date, as any search does, and asks for no matches.
func updateIndex(ctx context.Context, db *storage.DB) ([]storage.Match, error) {
	return db.Search(ctx, "any", 0, 0)
}

// indexing reports whether the index is too far behind to wait for. It then catches up in the background.
func (in *inspector) indexing(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return in.index.get(ctx).Busy
}

func (in *inspector) search(r *http.Request) (screen, error) {
	const matchesPerScreen = 20
	found := results{Query: strings.TrimSpace(r.URL.Query().Get("q")), Pager: newPager(r, "from", matchesPerScreen)}
	if found.Query != "" && in.indexing(r.Context()) {
		const wait = "The search index is catching up with the crawl. The results will appear by themselves."
		return screen{template: "message", Title: "Search", Data: wait, Query: found.Query, Reload: 1}, nil
	}
	if strings.ContainsAny(found.Query, "./") {
		found.Page, _ = report.Find(r.Context(), in.db, found.Query) // most queries are no URL
	}
	// One more than is shown tells whether there is a next screen.
	matches, err := in.db.Search(r.Context(), found.Query, matchesPerScreen+1, found.Pager.Offset)
	found.Pager.Total = found.Pager.Offset + len(matches)
	for _, m := range first(matches, matchesPerScreen) {
		found.Matches = append(found.Matches, match{m, pieces(m)})
	}
	return screen{template: "search", Title: "Search", Data: found, Query: found.Query}, err
}

func pieces(m storage.Match) (all []piece) {
	done := 0
	for _, mark := range m.Marks {
		all = append(all, piece{m.Snippet[done:mark[0]], false}, piece{m.Snippet[mark[0]:mark[1]], true})
		done = mark[1]
	}
	return append(all, piece{m.Snippet[done:], false})
}
