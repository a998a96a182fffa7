package outage

import (
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// healthChecks is how many held pages of a site keep being tried often, to notice its
// recovery. The others back off as after failures, which spares a large site.
const healthChecks = 3

// Event is the beginning or the end of a hold.
type Event struct {
	Origin  string
	Turn    Turn
	Problem string // that most documents have, if it begins
}

// Turn is what happens to a hold.
type Turn uint8

// The turns.
const (
	Began     Turn = iota
	Recovered      // most documents have their content again
	Accepted       // the change has lasted, or the user has accepted it
)

// hold is a row of _outage. Its zero value is none.
type hold struct {
	since int64
	// From acceptedAt on the site's answers are believed, until each of its pages has been fetched once more.
	acceptedAt int64
}

func (h hold) isActive() bool   { return h.since != 0 && h.acceptedAt == 0 }
func (h hold) isAccepted() bool { return h.acceptedAt != 0 }

func (g *Guard) loadHold(origin string) (h hold) {
	g.db.Get(`SELECT since, accepted_at FROM _outage WHERE origin = ?`, sqlite.Args{origin}, &h.since, &h.acceptedAt)
	return h
}

func (g *Guard) endOf(h hold) time.Time { return time.UnixMilli(h.since).Add(g.settings.Outage.Hold) }

// isHeld reports whether a site has a hold that has not run out.
func (g *Guard) isHeld(origin string) bool {
	s := g.sites[origin]
	return s != nil && s.hold.isActive() && g.now().Before(g.endOf(s.hold))
}

// trusts reports whether all of a site's answers are believed.
func (g *Guard) trusts(origin string) bool {
	s := g.sites[origin]
	return g.settings.Outage.Hold == 0 || (s != nil && s.hold.isAccepted())
}

// holdAll takes a sample that has found an outage, and holds the sites of the pages in doubt.
func (g *Guard) holdAll(q *inquiry, s *sample) {
	losses := slices.DeleteFunc(slices.Concat(s.doubts, s.testimony()), func(a *answer) bool { return a.fate != Lost })
	typical := losses[len(losses)/2] // the first may be a front page with a notice of its own
	for _, d := range q.doubts {
		if d.in != q || !d.needsSample() {
			continue
		}
		site := g.site(d.origin)
		if !site.hold.isActive() {
			g.beginHold(site, typical.problem)
		}
		if g.isHeld(d.origin) {
			g.suspend(d)
		} else {
			g.accept(site)
		}
	}
	for _, witness := range losses {
		if witness.early && g.isHeld(witness.origin) {
			g.holdPage(witness, g.nextTry(witness))
		}
	}
}

func (g *Guard) beginHold(s *inquiry, problem string) {
	s.hold = hold{since: g.db.Now()}
	g.db.Exec(`REPLACE INTO _outage VALUES (?, ?, ?, NULL)`, s.origin, s.hold.since, problem)
	g.announce(Event{s.origin, Began, problem})
}

// endHold has the held pages of a site fetched again, if it is held.
func (g *Guard) endHold(s *inquiry) {
	if !s.hold.isActive() {
		return
	}
	for _, page := range g.db.IDs(`SELECT page FROM _held_page WHERE origin = ?`, s.origin) {
		if g.doubts[page] == nil && g.cleared[page] == nil {
			g.pages.RecheckWhere(urlstate.RecheckReleased, `id = ?`, page)
			g.db.Exec(`DELETE FROM _held_page WHERE page = ?`, page)
		}
	}
	g.deleteHold(s)
	g.announce(Event{Origin: s.origin, Turn: Recovered})
}

// accept ends a hold, and has all stored pages of the site fetched and believed.
// If some were left for later, they would look like a new outage.
func (g *Guard) accept(s *inquiry) {
	for _, d := range g.doubts {
		if d.origin == s.origin {
			g.close(d)
		}
	}
	g.pages.RecheckWhere(urlstate.RecheckReleased,
		inRange+` AND (state IN ({state.ok}, {state.redirect}) OR id IN (SELECT page FROM _held_page))`, s.urls()...)
	g.db.Exec(`DELETE FROM _held_page WHERE origin = ?`, s.origin)
	s.hold.acceptedAt, s.sample, s.recovering = g.db.Now(), nil, false
	g.db.Exec(`UPDATE _outage SET accepted_at = ? WHERE origin = ?`, s.hold.acceptedAt, s.origin)
	g.announce(Event{Origin: s.origin, Turn: Accepted})
}

func (g *Guard) deleteHold(s *inquiry) {
	s.hold = hold{}
	g.db.Exec(`DELETE FROM _outage WHERE origin = ?`, s.origin)
}

// AcceptAll ends every hold as if it had run out.
func (g *Guard) AcceptAll() {
	for _, s := range g.sites {
		if s.hold.isActive() {
			g.accept(s)
		}
	}
}

// Retry makes a few pages due of each site on hold, to see whether it has recovered,
// and those that an earlier crawl left undecided. It is for the start of a run.
func (g *Guard) Retry() {
	for _, s := range g.sites {
		limit := -1
		if s.hold.isActive() {
			limit = healthChecks
		}
		g.pages.RecheckWhere(urlstate.RecheckReleased, `id IN (SELECT page`+heldPages+` ORDER BY random() LIMIT ?2)`, s.origin, limit)
		g.tidy(s)
	}
}

// heldPages are the pages of the origin ?1 that are in doubt or held, and still in scope.
const heldPages = ` FROM _held_page JOIN _page ON id = page WHERE origin = ?1 AND due IS NOT NULL`

// tidy ends a hold that has no pages left to decide on, and forgets a site that needs no more attention.
func (g *Guard) tidy(s *inquiry) {
	if s.hold.isAccepted() && !g.hasDueBy(s, s.hold.acceptedAt) {
		g.deleteHold(s)
	}
	if len(s.doubts) > 0 || g.db.Int(`SELECT 1`+heldPages+` LIMIT 1`, s.origin) != 0 {
		return
	}
	if s.hold.isActive() && g.countDocuments(s.origin) == 0 {
		g.deleteHold(s) // the site has left the crawl, which is no recovery
	}
	g.endHold(s)
	s.sample, s.recovering = nil, false
	if !s.hold.isAccepted() {
		g.db.Exec(`DELETE FROM _held_page WHERE origin = ?`, s.origin)
		delete(g.sites, s.origin)
	}
}

// suspend leaves a doubted page to its site's hold.
func (g *Guard) suspend(d *answer) {
	g.close(d)
	g.holdPage(d, g.nextTry(d))
}

// nextTry returns when to ask again for a held page. None waits beyond the end of the hold.
func (g *Guard) nextTry(a *answer) time.Time {
	tries := a.had.tries + 1
	earlier := g.db.Int(`SELECT count(*) FROM (SELECT 1`+heldPages+` AND page < ?2 LIMIT ?3)`, a.origin, a.page.ID, healthChecks)
	if earlier < healthChecks {
		tries = min(tries, 2)
	}
	left := g.endOf(g.site(a.origin).hold).Sub(g.now())
	return g.now().Add(min(g.settings.Layers.Policy().Backoff(tries), left))
}

func (g *Guard) holdPage(a *answer, retry time.Time) {
	g.db.Exec(`REPLACE INTO _held_page VALUES (?, ?, ?, ?)`, a.page.ID, a.origin, a.had.tries+1, retry.UnixMilli())
	g.pages.MarkChanged(a.page.ID)
}
