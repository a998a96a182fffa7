package inspector

import (
	"net/http"
	"strings"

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

func (in *inspector) search(r *http.Request) (screen, error) {
	const matchesPerScreen = 20
	found := results{Query: strings.TrimSpace(r.URL.Query().Get("q")), Pager: newPager(r, "from", matchesPerScreen)}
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
