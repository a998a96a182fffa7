package report

import (
	"errors"
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// ErrNotFound is matched by the errors for what a crawl does not hold.
var ErrNotFound = errors.New("not in the crawl")

// Page is a URL as lists show it.
type Page struct {
	ID          int64           `json:"-"`
	URL         string          `json:"url"`
	Title       string          `json:"title,omitzero"`
	State       urlstate.State  `json:"state"`
	Reason      string          `json:"reason,omitzero"`
	Status      int             `json:"status,omitzero"`
	Layer       scheduler.Layer `json:"layer"`
	Rank        Rank            `json:"pagerank,omitzero"`
	Duplicate   string          `json:"duplicate,omitzero"`  // "exact" or "near" for a copy
	Similarity  Share           `json:"similarity,omitzero"` // of a copy to its canonical
	NoIndex     bool            `json:"noindex,omitzero"`
	Failing     bool            `json:"failing,omitzero"` // it is kept as it was, although its last visit failed
	Held        bool            `json:"held,omitzero"`    // it is kept as it was through an outage of its site
	FileType    string          `json:"-"`                // the media type of a page that is no HTML
	IsRendered  bool            `json:"-"`
	ClassSize   int             `json:"-"` // 0 without a class
	LastFetched Time            `json:"last_fetched,omitzero"`
}

// LastVisitFailed reports whether the page is an error, or is kept through a failure.
func (p Page) LastVisitFailed() bool { return p.Failing || p.State == urlstate.Error }

// Likeness is a copy's similarity as it is shown. A near copy differs somewhere, even if its sketch does not.
func (p Page) Likeness() Share {
	if p.Duplicate == "near" {
		return min(p.Similarity, 0.99)
	}
	return p.Similarity
}

// pageColumns selects a Page from _pages p.
const pageColumns = ` p.id, p.url, ifnull(p.title, ''), p.state, ifnull(p.reason, ''), ifnull(p.status, 0), p.layer,
	ifnull(p.rank, 0), ifnull(p.duplicate, ''), ifnull(p.similarity, 0), p.noindex, p.failing, ifnull(p.class_size, 0), p.fetched_at,
	` + isHeld + `, iif(p.is_file, ifnull(p.content_type, ''), ''), p.rendered `

// isHeld is the condition that _pages p has been read, and its site is held.
const isHeld = `(p.origin IN (SELECT origin FROM _outages) AND p.class_id IS NOT NULL)`

func (p *Page) fields() []any {
	return []any{
		&p.ID, &p.URL, &p.Title, &p.State, &p.Reason, &p.Status, &p.Layer,
		&p.Rank, &p.Duplicate, &p.Similarity, &p.NoIndex, &p.Failing, &p.ClassSize, &p.LastFetched,
		&p.Held, &p.FileType, &p.IsRendered,
	}
}

// page fails the report if there is no such page.
func (r *reader) page(id int64) (p Page) {
	found := r.get(`SELECT`+pageColumns+`FROM _pages p WHERE p.id = ?`, args{id}, p.fields()...)
	if !found && r.err == nil {
		r.err = fmt.Errorf("page %d is %w", id, ErrNotFound)
	}
	return p
}
