package report

import (
	"context"
	"time"

	"github.com/tiercel-crawler/tiercel/storage"
)

// Status is the overview of a crawl.
type Status struct {
	At      time.Time     `json:"at"`
	Running bool          `json:"running"`
	Pages   map[State]int `json:"pages"`
	Summary
	Schedule
	Rules   []Rule   `json:"url_rules"`
	Workers []Worker `json:"workers"`

	// Requests counts those for pages, sitemaps and probes. It starts again if all history is pruned.
	Requests  int  `json:"requests"`
	LastFetch Time `json:"last_fetch,omitzero"`
	RankedAt  Time `json:"ranked_at,omitzero"`
	// RanksStale says that links have changed since the last rank job.
	RanksStale bool `json:"ranks_stale"`
}

// Rule is a query parameter that was learned to change nothing under a path.
type Rule struct {
	Path      string `json:"path"`
	Parameter string `json:"parameter"`
	State     string `json:"state"` // active or withdrawn
	Skipped   int    `json:"skipped"`
}

// Worker is a remote worker that the crawl has heard from.
type Worker struct {
	Name     string `json:"name"`
	State    string `json:"state"` // active, refused or gone
	Reason   string `json:"reason,omitzero"`
	LastSeen Time   `json:"last_seen"`
	Visits   int    `json:"visits"`
}

// Known counts the URLs in all states.
func (s *Status) Known() (n int) {
	for _, pages := range s.Pages {
		n += pages
	}
	return n
}

// ReadStatus costs three passes over the pages.
func ReadStatus(ctx context.Context, db *storage.DB) (*Status, error) {
	r := newReader(ctx, db)
	s := &Status{At: r.now.UTC(), Running: db.Running(), Pages: r.pagesByState(), Summary: r.summary()}
	s.Schedule = r.schedule(s)
	s.Rules = list(r, func(u *Rule) []any { return []any{&u.Path, &u.Parameter, &u.State, &u.Skipped} },
		`SELECT path, parameter, state, skipped FROM url_rules ORDER BY skipped DESC, path, parameter`)
	s.Workers = list(r, func(w *Worker) []any { return []any{&w.Name, &w.State, &w.Reason, &w.LastSeen, &w.Visits} },
		`SELECT name, state, ifnull(reason, ''), 1000 * unixepoch(last_seen), visits FROM workers ORDER BY state, name`)
	r.get(`SELECT id, at FROM fetch_log ORDER BY id DESC LIMIT 1`, nil, &s.Requests, &s.LastFetch)
	r.get(`SELECT CAST(value AS INTEGER) FROM memo WHERE name = 'ranked_at'`, nil, &s.RankedAt)
	r.get(`SELECT value = 'null' FROM memo WHERE name = 'ranked'`, nil, &s.RanksStale)
	return s, r.err
}

// pagesByState has a sum for each state, since GROUP BY would sort every row.
func (r *reader) pagesByState() map[State]int {
	var n [External + 1]int
	r.get(`
		SELECT count(*) FILTER (WHERE state = 0), count(*) FILTER (WHERE state = 1), count(*) FILTER (WHERE state = 2),
			count(*) FILTER (WHERE state = 3), count(*) FILTER (WHERE state = 4), count(*) FILTER (WHERE state = 5),
			count(*) FILTER (WHERE state = 6)
		FROM page p WHERE`+visible, nil, &n[Queued], &n[OK], &n[Redirect], &n[Error], &n[Blocked], &n[Skipped], &n[External])
	pages := map[State]int{}
	for _, state := range States() {
		pages[state] = n[state]
	}
	return pages
}
