package report

import (
	"context"

	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Direction says which of a page's links are meant.
type Direction uint8

// The directions.
const (
	Inbound Direction = iota
	Outbound
)

// Link is the page at the other end of a link.
type Link struct {
	Page
	Anchor string
}

// Fetch is one request for a page.
type Fetch struct {
	At      Time
	Status  int // 0 if there was no answer
	Changed bool
	Layer   scheduler.Layer
	Elapsed Duration
}

// MaxLinks is how many of a page's links are listed or tallied: those to or
// from the pages that were found first. A page that a menu links to has as many as the site has pages.
const MaxLinks = 10_000

// Links returns some of the other pages that a page links to or is linked
// from, highest rank first, and how many of them can be listed.
func Links(ctx context.Context, db *storage.DB, id int64, d Direction, w Window) (links []Link, total int, err error) {
	near, far := "target", "source"
	if d == Outbound {
		near, far = far, near
	}
	others := `(SELECT ` + far + ` FROM _linked WHERE ` + near + ` = ?1 ORDER BY 1 LIMIT ?2)`
	r := newReader(ctx, db)
	links = list(r, func(l *Link) []any { return append(l.fields(), &l.Anchor) }, `
		SELECT`+pageColumns+`, (SELECT anchor FROM _linked WHERE `+near+` = ?1 AND `+far+` = p.id)
		FROM _pages p
		WHERE p.id IN (SELECT id FROM _pages WHERE id IN `+others+` ORDER BY rank DESC, id`+w.sql()+`)
		ORDER BY p.rank DESC, p.id`, id, MaxLinks)
	return links, r.total(w, len(links), `SELECT count(*) FROM `+others, id, MaxLinks), r.err
}

// Fetches returns some of the requests for a page, latest first, and how many are on record.
func Fetches(ctx context.Context, db *storage.DB, id int64, w Window) (fetches []Fetch, total int, err error) {
	r := newReader(ctx, db)
	fetches = list(r, func(f *Fetch) []any { return []any{&f.At, &f.Status, &f.Changed, &f.Layer, &f.Elapsed} },
		`SELECT at, ifnull(status, 0), changed, layer, elapsed * 1000000 FROM _fetches WHERE page = ? ORDER BY id DESC`+w.sql(), id)
	return fetches, r.total(w, len(fetches), `SELECT count(*) FROM _fetches WHERE page = ?`, id), r.err
}

// OutlivesHistory reports whether a page has been known for longer than history.keep, so that its logs may have lost entries.
func OutlivesHistory(ctx context.Context, db *storage.DB, id int64) (bool, error) {
	r := newReader(ctx, db)
	var firstSeen Time
	r.get(`SELECT first_seen FROM _pages WHERE id = ?`, args{id}, &firstSeen)
	keep := r.settings().History.Keep
	return keep > 0 && r.now.Sub(firstSeen.Time) > keep, r.err
}

// Text returns a page's main text, which may be empty.
func Text(ctx context.Context, db *storage.DB, id int64) (text string, err error) {
	r := newReader(ctx, db)
	text = r.text(id)
	return text, r.err
}

func (r *reader) text(id int64) (text string) {
	r.get(`SELECT text FROM _texts WHERE page = ? AND text IS NOT NULL`, args{id}, &text)
	return text
}
