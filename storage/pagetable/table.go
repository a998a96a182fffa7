// Package pagetable is the one writer of the table _page, which has a row for each known URL.
// The other parts of the storage read that table freely, and write it through a [Table], which
// notes in [Changes] what has to follow. Its names are not promised to other programs.
//
// It works in a transaction that the caller has begun.
package pagetable

import (
	"reflect"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// metaArrivals is the last Page.Arrival that was given out.
const metaArrivals sqlite.Meta[int64] = "arrivals"

// Table loads and saves pages.
type Table struct {
	db         *sqlite.Conn
	cache      urlCache
	arrivals   int64 // 0 until it is first needed
	changes    Changes
	hasDeleted bool // so the page of a visit may be gone
}

// New returns the pages of a crawl.
func New(db *sqlite.Conn) *Table {
	isEmpty := db.Int(`SELECT max(id) FROM _page`) == 0
	return &Table{db: db, cache: newURLCache(isEmpty)}
}

// Find returns the id of a known URL.
func (t *Table) Find(url string) (id int64, ok bool) {
	s, ok := t.LookUp(url)
	return s.ID, ok
}

// Visited returns the id of a visit's page.
func (t *Table) Visited(v *visit.Visit) (id int64, ok bool) {
	isStillThere := func() bool { return t.db.Int(`SELECT 1 FROM _page WHERE id = ? AND url = ?`, v.Page, v.URL) != 0 }
	if v.Page != 0 && (!t.hasDeleted || isStillThere()) {
		return v.Page, true
	}
	return t.Find(v.URL)
}

// LookUp returns the summary of a known URL.
func (t *Table) LookUp(url string) (Summary, bool) {
	if s, ok := t.cache.get(url); ok || t.cache.isNew(url) {
		return s, ok
	}
	var p urlstate.Page
	if !t.db.Get(`SELECT id, depth, found, kind, state, hold, visited_at FROM _page WHERE url = ?`, sqlite.Args{url},
		&p.ID, &p.Depth, &p.Found, &p.Kind, &p.State, &p.Hold, &p.VisitedAt) {
		return Summary{}, false
	}
	t.cache.put(url, Summarise(&p))
	return Summarise(&p), true
}

// Load returns a page, which is blank after an error.
func (t *Table) Load(id int64) *urlstate.Page {
	p := &urlstate.Page{ID: id}
	t.db.Get(`
		SELECT url, host, kind, state, hold, reason, note, found, via, depth, hops,
			urgency, recheck, history, failures, own_failures, failing_from, unclear, lost_at,
			arrival, visited_at, fetched_at, checked_at,
			changed_at, fetch_count, change_count,
			status, content_type, redirect_to, loops_to,
			title, declared_url, noindex, declared,
			text, old_text, shape, links_hash, read_with, is_file, obstacle,
			layer, lands_on
		FROM _page WHERE id = ?`, sqlite.Args{id},
		&p.URL, &p.Host, &p.Kind, &p.State, &p.Hold, &p.Reason, &p.Note, &p.Found, &p.Via, &p.Depth, &p.Hops,
		&p.Urgency, &p.Recheck, &p.History, &p.Failures, &p.OwnFailures, &p.FailingSince, &p.Unclear, &p.LostAt,
		&p.Arrival, &p.VisitedAt, &p.FetchedAt, &p.CheckedAt,
		&p.ChangedAt, &p.FetchCount, &p.ChangeCount,
		&p.Status, &p.ContentType, &p.RedirectTo, &p.LoopsTo,
		&p.Title, &p.DeclaredURL, &p.NoIndex, &p.Declared,
		&p.Text, &p.OldText, &p.Shape, &p.LinksHash, &p.ReadWith, &p.File, &p.Obstacle,
		&p.Layer, &p.LandsOn)
	return p
}

// Save stores a page, if it differs from what was loaded.
func (t *Table) Save(p, before *urlstate.Page) {
	if reflect.DeepEqual(p, before) {
		return
	}
	t.db.Exec(`
		UPDATE OR FAIL _page SET kind = ?, state = ?, hold = ?, reason = nullif(?, ''), note = nullif(?, ''),
			found = ?, via = nullif(?, 0), depth = ?, hops = ?,
			urgency = nullif(?, 0), recheck = ?, history = ?, failures = ?, own_failures = ?, failing_from = nullif(?, 0),
			unclear = ?, lost_at = nullif(?, 0),
			arrival = nullif(?, 0), visited_at = nullif(?, 0), fetched_at = nullif(?, 0), checked_at = nullif(?, 0),
			changed_at = nullif(?, 0), fetch_count = ?, change_count = ?,
			status = nullif(?, 0), content_type = nullif(?, ''), redirect_to = nullif(?, 0), loops_to = nullif(?, 0),
			title = nullif(?, ''), declared_url = nullif(?, ''), noindex = ?, declared = nullif(?, 0),
			text = nullif(?, 0), old_text = nullif(?, 0), shape = nullif(?, 0), links_hash = nullif(?, 0), read_with = nullif(?, 0), is_file = ?,
			obstacle = ?,
			first_fetched = ifnull(first_fetched, nullif(?, 0))
		WHERE id = ?`,
		p.Kind, p.State, p.Hold, p.Reason, p.Note,
		p.Found, p.Via, p.Depth, p.Hops,
		p.Urgency, p.Recheck, []byte(p.History), p.Failures, p.OwnFailures, p.FailingSince,
		p.Unclear, p.LostAt,
		p.Arrival, p.VisitedAt, p.FetchedAt, p.CheckedAt,
		p.ChangedAt, p.FetchCount, p.ChangeCount,
		p.Status, p.ContentType, p.RedirectTo, p.LoopsTo,
		p.Title, p.DeclaredURL, p.NoIndex, p.Declared,
		p.Text, p.OldText, p.Shape, p.LinksHash, p.ReadWith, p.File,
		p.Obstacle,
		p.FetchedAt,
		p.ID)
	t.cache.put(p.URL, Summarise(p))
	t.updateLanding(p)
	t.noteSaved(p, before)
}

// Edit loads a page, changes it and saves it.
func (t *Table) Edit(id int64, change func(*urlstate.Page)) {
	p := t.Load(id)
	if t.db.Err() != nil {
		return
	}
	before := *p
	change(p)
	t.Save(p, &before)
}

// Insert stores a new URL and sets its id.
func (t *Table) Insert(p *urlstate.Page) {
	p.ID = t.db.Insert(`
		INSERT OR FAIL INTO _page (url, host, kind, state, hold, reason, found, via, depth, hops, first_seen, urgency, layer)
		VALUES (?, ?, ?, ?, ?, nullif(?, ''), ?, nullif(?, 0), ?, ?, ?, nullif(?, 0), ?)`,
		p.URL, p.Host, p.Kind, p.State, p.Hold, p.Reason, p.Found, p.Via, p.Depth, p.Hops, t.db.Now(), p.Urgency, p.Layer)
	t.cache.put(p.URL, Summarise(p))
	if p.State == urlstate.Queued {
		t.changes.Graph = true
	}
}

// Delete removes pages. Others no longer name them as where they were found, or where they loop.
func (t *Table) Delete(ids []int64) {
	const deleted = ` IN (SELECT value FROM json_each(?1))`
	list := sqlite.List(ids)
	for _, url := range sqlite.Column[string](t.db, `DELETE FROM _page WHERE id`+deleted+` RETURNING url`, list) {
		t.cache.remove(url)
	}
	t.db.Exec(`UPDATE _page SET via = iif(via`+deleted+`, NULL, via), loops_to = iif(loops_to`+deleted+`, NULL, loops_to)
		WHERE via`+deleted+` OR loops_to`+deleted, list)
	t.hasDeleted = true
	t.changes.Graph = true
}

// Arrivals returns how many pages have ever had content.
func (t *Table) Arrivals() int64 {
	if t.arrivals == 0 {
		t.arrivals = metaArrivals.Load(t.db)
	}
	return t.arrivals
}

// NumberArrival gives a page its place in the order of first fetches, unless it has one.
func (t *Table) NumberArrival(p *urlstate.Page) {
	if p.Arrival == 0 {
		t.arrivals = t.Arrivals() + 1
		p.Arrival = t.arrivals
	}
}

// Finish stores what is only cached so far. It is the last step of a transaction.
func (t *Table) Finish() {
	if t.arrivals != 0 {
		metaArrivals.Store(t.db, t.arrivals)
	}
}

// LandingOf returns the page that links to a page count for, which is mostly itself.
func (t *Table) LandingOf(id int64) int64 {
	return t.db.Int(`SELECT ifnull(lands_on, id) FROM _page WHERE id = ?`, id)
}

// EndOf returns the first page on the way from a page that does not redirect, which is mostly itself.
// Unlike [Table.LandingOf] it follows temporary redirects too. It returns 0 for a loop.
func (t *Table) EndOf(id int64) int64 {
	return t.db.Int(`
		WITH RECURSIVE onward(id) AS (
			SELECT ?1 UNION SELECT redirect_to FROM onward JOIN _page USING (id) WHERE state = {state.redirect})
		SELECT id FROM onward CROSS JOIN _page USING (id) WHERE state <> {state.redirect}`, id)
}

// updateLanding keeps lands_on true for a page that has been saved, and for those that forward to it.
func (t *Table) updateLanding(p *urlstate.Page) {
	var landsOn int64
	if p.Forwards() {
		landsOn = t.LandingOf(p.RedirectTo)
	}
	if landsOn == p.LandsOn {
		return
	}
	p.LandsOn = landsOn
	t.db.Exec(`UPDATE _page SET lands_on = nullif(?, 0) WHERE id = ?`, landsOn, p.ID)
	t.db.Exec(`
		WITH RECURSIVE upstream(id) AS (
			SELECT ?1 UNION SELECT _page.id FROM upstream JOIN _page ON redirect_to = upstream.id WHERE lands_on IS NOT NULL)
		UPDATE _page SET lands_on = ifnull(nullif(?2, 0), ?1) WHERE id IN upstream AND id <> ?1`, p.ID, landsOn)
}
