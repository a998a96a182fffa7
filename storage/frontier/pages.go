package frontier

import (
	"reflect"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// metaArrivals is the last Page.Arrival that was given out.
const metaArrivals sqlite.Meta[int64] = "arrivals"

// Pages loads and saves the facts about URLs. Other columns of a page's row
// have other writers: the DupServer its content, the Planner its layer and due
// time, and the rank job its rank.
type Pages struct {
	Paths *PathTracker

	db    *sqlite.Conn
	cache urlCache

	arrivals     int64 // 0 until it is first needed
	changed      []int64
	graphChanged bool
}

func newPages(db *sqlite.Conn) *Pages {
	isEmpty := db.Int(`SELECT max(id) FROM _page`) == 0
	return &Pages{db: db, Paths: &PathTracker{db: db}, cache: newURLCache(isEmpty)}
}

// Find returns the id of a known URL.
func (ps *Pages) Find(url string) (id int64, ok bool) {
	s, ok := ps.lookUp(url)
	return s.id, ok
}

// Visited returns the id of a visit's page.
func (ps *Pages) Visited(v *visit.Visit) (id int64, ok bool) {
	if v.Page != 0 {
		return v.Page, true
	}
	return ps.Find(v.URL)
}

func (ps *Pages) lookUp(url string) (summary, bool) {
	if s, ok := ps.cache.get(url); ok || ps.cache.isNew(url) {
		return s, ok
	}
	var p urlstate.Page
	if !ps.db.Get(`SELECT id, depth, found, kind, state, hold, visited_at FROM _page WHERE url = ?`, sqlite.Args{url},
		&p.ID, &p.Depth, &p.Found, &p.Kind, &p.State, &p.Hold, &p.VisitedAt) {
		return summary{}, false
	}
	ps.cache.put(url, summarise(&p))
	return summarise(&p), true
}

// Load returns a page, which is blank after an error.
func (ps *Pages) Load(id int64) *urlstate.Page {
	p := &urlstate.Page{ID: id}
	ps.db.Get(`
		SELECT url, host, kind, state, hold, reason, note, found, via, depth, hops,
			urgency, recheck, history, failures, own_failures, failing_from,
			arrival, visited_at, fetched_at, checked_at,
			changed_at, fetch_count, change_count,
			status, content_type, redirect_to, loops_to,
			title, declared_url, noindex, declared,
			text, old_text, shape, links_hash, read_with, is_file,
			layer, lands_on
		FROM _page WHERE id = ?`, sqlite.Args{id},
		&p.URL, &p.Host, &p.Kind, &p.State, &p.Hold, &p.Reason, &p.Note, &p.Found, &p.Via, &p.Depth, &p.Hops,
		&p.Urgency, &p.Recheck, &p.History, &p.Failures, &p.OwnFailures, &p.FailingSince,
		&p.Arrival, &p.VisitedAt, &p.FetchedAt, &p.CheckedAt,
		&p.ChangedAt, &p.FetchCount, &p.ChangeCount,
		&p.Status, &p.ContentType, &p.RedirectTo, &p.LoopsTo,
		&p.Title, &p.DeclaredURL, &p.NoIndex, &p.Declared,
		&p.Text, &p.OldText, &p.Shape, &p.LinksHash, &p.ReadWith, &p.File,
		&p.Layer, &p.LandsOn)
	return p
}

// Save stores a page, if it differs from what was loaded.
func (ps *Pages) Save(p, before *urlstate.Page) {
	if reflect.DeepEqual(p, before) {
		return
	}
	ps.db.Exec(`
		UPDATE OR FAIL _page SET kind = ?, state = ?, hold = ?, reason = nullif(?, ''), note = nullif(?, ''),
			found = ?, via = nullif(?, 0), depth = ?, hops = ?,
			urgency = nullif(?, 0), recheck = ?, history = ?, failures = ?, own_failures = ?, failing_from = nullif(?, 0),
			arrival = nullif(?, 0), visited_at = nullif(?, 0), fetched_at = nullif(?, 0), checked_at = nullif(?, 0),
			changed_at = nullif(?, 0), fetch_count = ?, change_count = ?,
			status = nullif(?, 0), content_type = nullif(?, ''), redirect_to = nullif(?, 0), loops_to = nullif(?, 0),
			title = nullif(?, ''), declared_url = nullif(?, ''), noindex = ?, declared = nullif(?, 0),
			text = nullif(?, 0), old_text = nullif(?, 0), shape = nullif(?, 0), links_hash = nullif(?, 0), read_with = nullif(?, 0), is_file = ?
		WHERE id = ?`,
		p.Kind, p.State, p.Hold, p.Reason, p.Note,
		p.Found, p.Via, p.Depth, p.Hops,
		p.Urgency, p.Recheck, []byte(p.History), p.Failures, p.OwnFailures, p.FailingSince,
		p.Arrival, p.VisitedAt, p.FetchedAt, p.CheckedAt,
		p.ChangedAt, p.FetchCount, p.ChangeCount,
		p.Status, p.ContentType, p.RedirectTo, p.LoopsTo,
		p.Title, p.DeclaredURL, p.NoIndex, p.Declared,
		p.Text, p.OldText, p.Shape, p.LinksHash, p.ReadWith, p.File,
		p.ID)
	ps.cache.put(p.URL, summarise(p))
	ps.updateLanding(p)
	ps.Paths.note(p, before)
	ps.MarkChanged(p.ID)
	ps.graphChanged = ps.graphChanged || graphRoleOf(p) != graphRoleOf(before)
}

// Edit loads a page, changes it and saves it.
func (ps *Pages) Edit(id int64, change func(*urlstate.Page)) {
	p := ps.Load(id)
	if ps.db.Err() != nil {
		return
	}
	before := *p
	change(p)
	ps.Save(p, &before)
}

// insert stores a new URL and sets its id.
func (ps *Pages) insert(p *urlstate.Page) {
	p.ID = ps.db.Insert(`
		INSERT OR FAIL INTO _page (url, host, kind, state, hold, reason, found, via, depth, hops, first_seen, urgency, layer)
		VALUES (?, ?, ?, ?, ?, nullif(?, ''), ?, nullif(?, 0), ?, ?, ?, nullif(?, 0), ?)`,
		p.URL, p.Host, p.Kind, p.State, p.Hold, p.Reason, p.Found, p.Via, p.Depth, p.Hops, ps.db.Now(), p.Urgency, p.Layer)
	ps.cache.put(p.URL, summarise(p))
	ps.graphChanged = ps.graphChanged || p.State == urlstate.Queued
}

// Arrivals returns how many pages have ever had content.
func (ps *Pages) Arrivals() int64 {
	if ps.arrivals == 0 {
		ps.arrivals = metaArrivals.Load(ps.db)
	}
	return ps.arrivals
}

// NumberArrival gives a page its place in the order of first fetches, unless it has one.
func (ps *Pages) NumberArrival(p *urlstate.Page) {
	if p.Arrival == 0 {
		ps.arrivals = ps.Arrivals() + 1
		p.Arrival = ps.arrivals
	}
}

func (ps *Pages) flush() {
	if ps.arrivals != 0 {
		metaArrivals.Store(ps.db, ps.arrivals)
	}
}

// MarkChanged adds pages to those that TakeChanged returns.
func (ps *Pages) MarkChanged(ids ...int64) {
	for _, id := range ids {
		if n := len(ps.changed); n == 0 || ps.changed[n-1] != id {
			ps.changed = append(ps.changed, id)
		}
	}
}

// TakeChanged returns the pages that have changed since the last call. Their
// due times and their rows in the documents may be out of date.
func (ps *Pages) TakeChanged() (ids []int64) {
	ids, ps.changed = ps.changed, nil
	return ids
}

// TakeGraphChange reports whether a page has entered or left the link graph, or
// been redirected within it, since the last call.
func (ps *Pages) TakeGraphChange() (changed bool) {
	changed, ps.graphChanged = ps.graphChanged, false
	return changed
}

// graphRole is all that the link graph takes from a page, except its links.
type graphRole struct {
	isNode     bool
	forwards   bool
	redirectTo int64
}

func graphRoleOf(p *urlstate.Page) graphRole {
	live := p.State == urlstate.Queued || p.State == urlstate.OK || p.State == urlstate.Redirect && !p.Forwards()
	return graphRole{isNode: live && p.Kind == urlstate.KindPage, forwards: p.Forwards(), redirectTo: p.RedirectTo}
}

// landingOf returns the page that links to a page count for, which is mostly itself.
func (ps *Pages) landingOf(id int64) int64 {
	return ps.db.Int(`SELECT ifnull(lands_on, id) FROM _page WHERE id = ?`, id)
}

// updateLanding keeps lands_on true for a page that has been saved, and for those that forward to it.
func (ps *Pages) updateLanding(p *urlstate.Page) {
	var landsOn int64
	if p.Forwards() {
		landsOn = ps.landingOf(p.RedirectTo)
	}
	if landsOn == p.LandsOn {
		return
	}
	p.LandsOn = landsOn
	ps.db.Exec(`UPDATE _page SET lands_on = nullif(?, 0) WHERE id = ?`, landsOn, p.ID)
	ps.db.Exec(`
		WITH RECURSIVE upstream(id) AS (
			SELECT ?1 UNION SELECT _page.id FROM upstream JOIN _page ON redirect_to = upstream.id WHERE lands_on IS NOT NULL)
		UPDATE _page SET lands_on = ifnull(nullif(?2, 0), ?1) WHERE id IN upstream AND id <> ?1`, p.ID, landsOn)
}

// recheck makes the scheduled pages that meet an SQL condition due at once, and returns how many there were.
func (ps *Pages) recheck(condition string, args ...any) int {
	ids := ps.db.IDs(`UPDATE _page SET recheck = {recheck.requested} WHERE due IS NOT NULL AND `+condition+` RETURNING id`, args...)
	ps.MarkChanged(ids...)
	return len(ids)
}

// recheckError makes a page due if it is an error.
func (ps *Pages) recheckError(id int64) { ps.recheck(`id = ? AND state = {state.error}`, id) }

// Recheck makes pages due ahead of their plans.
func (ps *Pages) Recheck(ids ...int64) {
	for _, id := range ids {
		ps.recheck(`id = ? AND recheck = {recheck.none}`, id)
	}
}
