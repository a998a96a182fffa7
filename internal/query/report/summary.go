package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Summary is what a crawl holds and what it has left out.
type Summary struct {
	Content
	Queued int `json:"queued"`
	// Reasons are why pages failed or were not fetched, commonest first.
	Reasons []Reason `json:"reasons"`
	// NeedRendering counts the pages that show little or nothing without JavaScript.
	NeedRendering int `json:"need_rendering"`
	Renderings
	Paused []Pause `json:"paused_hosts"`
	// Unreachable are the sites whose robots.txt, and so all else, is out of reach.
	Unreachable []UnreachableSite `json:"outages"`
	// Held are the sites whose documents are kept through a host-wide change.
	Held []Hold `json:"held_sites"`
}

// Content counts what has been stored.
type Content struct {
	Documents   int `json:"documents"`
	Classes     int `json:"classes"`
	Shared      int `json:"classes_with_copies"`
	ExactCopies int `json:"exact_copies"`
	NearCopies  int `json:"near_copies"`
}

// Copies counts the pages that have another as their canonical.
func (c Content) Copies() int { return c.ExactCopies + c.NearCopies }

// Reason is one cause of a state.
type Reason struct {
	State   urlstate.State `json:"state"`
	Reason  string         `json:"reason"`
	Pages   int            `json:"pages"`
	Example string         `json:"example"`
}

// Pause is a host that asked for a rest with Retry-After.
type Pause struct {
	Host  string `json:"host"`
	Until Time   `json:"until"`
}

// UnreachableSite is a site that cannot be crawled for now.
type UnreachableSite struct {
	Origin  string `json:"origin"`
	Problem string `json:"problem"`
}

// maxReasons bounds Summary.Reasons, as some reasons name a URL.
const maxReasons = 10

// ReadSummary costs one pass over the pages.
func ReadSummary(ctx context.Context, db *storage.DB) (Summary, error) {
	r := newReader(ctx, db)
	summary := r.summary()
	return summary, r.err
}

func (r *reader) summary() Summary {
	s := Summary{
		Content:    r.content(),
		Renderings: r.renderings(),
		Queued:     r.count(`SELECT count(*) FROM _pages WHERE queued`),
		Reasons:    []Reason{},
		Held:       r.holds(),
		Paused: list(r, func(p *Pause) []any { return []any{&p.Host, &p.Until} },
			`SELECT name, paused_until FROM _hosts WHERE crawled AND paused_until > ? ORDER BY 2 DESC`, r.now.UnixMilli()),
		Unreachable: list(r, func(o *UnreachableSite) []any { return []any{&o.Origin, &o.Problem} }, `
			SELECT url, problem FROM _origins o WHERE unreachable AND EXISTS (
				SELECT 1 FROM _pages p WHERE p.url >= o.url || '/' AND p.url < o.url || '0')`),
	}
	var reason Reason
	r.each(`
		SELECT state, reason, count(*), min(url) FROM _pages
		WHERE reason IS NOT NULL AND (state IN (?, ?, ?) OR needs_rendering)
		GROUP BY state, reason ORDER BY count(*) DESC, state, reason`,
		args{urlstate.Error, urlstate.Blocked, urlstate.Skipped}, []any{&reason.State, &reason.Reason, &reason.Pages, &reason.Example}, func() {
			if reason.State == urlstate.OK {
				s.NeedRendering += reason.Pages
			} else if len(s.Reasons) < maxReasons {
				s.Reasons = append(s.Reasons, reason)
			}
		})
	return s
}

func (r *reader) content() (c Content) {
	var copies int
	r.get(`
		SELECT (SELECT count(*) FROM _documents), (SELECT count(*) FROM _classes), count(*), ifnull(sum(size - 1), 0),
			ifnull(sum(exact_copies), 0)
		FROM _classes WHERE size > 1`, nil, &c.Documents, &c.Classes, &c.Shared, &copies, &c.ExactCopies)
	c.NearCopies = copies - c.ExactCopies
	return c
}
