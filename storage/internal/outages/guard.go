// Package outages applies the rules of package outage to a stored crawl: it
// keeps the holds and the held pages, and makes pages due as the rules ask.
//
// It works in a transaction that the caller has begun.
package outages

import (
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/outage"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

const (
	// quietAfter is how long after a site's last answer it may be down unnoticed.
	quietAfter = 5 * time.Minute
	// undecidedRetry is when a suspect is fetched again if nothing is decided before.
	undecidedRetry = 10 * time.Minute
	// maxKeptBytes bounds the visits that wait for controls. Any others are repeated.
	maxKeptBytes = 16 << 20
)

// Guard stands between the visits and their pages.
type Guard struct {
	db       *sqlite.Conn
	pages    *pagetable.Table
	settings *config.Config
	opened   int64 // a page that was due by then is sure to be fetched in this run

	sites    map[string]*site // those with something held or undecided, by origin
	answered []*site          // those that have answered since the last Plan

	pools map[string]pool // by origin

	kept      map[int64]*visit.Visit
	keptBytes int
	dropped   []*visit.Visit
	notices   []outage.Notice
}

// New returns the guard of a crawl.
func New(db *sqlite.Conn, pages *pagetable.Table, settings *config.Config) *Guard {
	g := &Guard{
		db: db, pages: pages, settings: settings, opened: time.Now().UnixMilli(),
		sites: map[string]*site{}, pools: map[string]pool{}, kept: map[int64]*visit.Visit{},
	}
	for _, origin := range sqlite.Column[string](db, `SELECT origin FROM _outage UNION SELECT origin FROM _held_page`) {
		g.sites[origin] = g.loadSite(origin)
	}
	return g
}

// Configure changes the settings for what is stored from now on.
func (g *Guard) Configure(settings *config.Config) { g.settings = settings }

// Judge says what to do with a visit that would cause the transition t, and what
// is wrong with it. Unless it is to be stored, the page gets a time for its next try.
// AnsweredAt is when the page's site last served a page before this visit.
func (g *Guard) Judge(before *urlstate.Page, t *urlstate.Transition, v *visit.Visit, answeredAt int64) (outage.Action, outage.Answer) {
	origin := weburl.Origin(v.URL)
	s := g.sites[origin]
	if s == nil && (g.settings.Outage.Hold == 0 || t.Outcome == visit.Unchanged) {
		return outage.Store, outage.Answer{}
	}
	// A first crawl has nothing to judge its pages by, as long as the site keeps answering.
	// A page that a rule skipped while its first request was under way is as new as a queued one.
	isNew := before.State == urlstate.Queued || before.VisitedAt == 0
	firstCrawl := isNew && v.Started.Sub(time.UnixMilli(answeredAt)) <= quietAfter && !g.isNews(before.ID)
	if s == nil && firstCrawl {
		return outage.Store, outage.Answer{}
	}
	stored := g.loadStored(before.ID)
	answer := outage.Diagnose(before, stored, t, v)
	if s == nil {
		if !answer.Suspicious() || !g.isProtected(origin) {
			return outage.Store, answer
		}
		s = g.loadSite(strings.Clone(origin))
		g.sites[s.origin] = s
	}
	if !s.answered {
		s.answered, g.answered = true, append(g.answered, s)
	}

	g.drop(before.ID)
	action := s.monitor.Judge(answer, firstCrawl, g.settings.Outage.Hold)
	switch action {
	case outage.Store, outage.Accept:
		g.db.Exec(`DELETE FROM _held_page WHERE page = ?`, before.ID)
	case outage.Keep:
		if g.keptBytes+v.Size() > maxKeptBytes {
			action = outage.Wait
		} else {
			g.kept[before.ID], g.keptBytes = v, g.keptBytes+v.Size()
		}
		g.hold(s, before.ID, stored.Tries+1, g.now().Add(undecidedRetry))
	case outage.Wait:
		g.hold(s, before.ID, stored.Tries+1, g.now().Add(undecidedRetry))
	case outage.Suspend:
		g.suspend(s, before.ID, stored.Tries+1)
	case outage.Discard:
	}
	return action, answer
}

// Plan carries out what the answers since the last call allow. It returns the
// kept visits that are to be stored now, and those that never will be.
func (g *Guard) Plan() (believed, dropped []*visit.Visit) {
	for _, s := range g.answered {
		s.answered = false
		plan := s.monitor.Plan(s, g.settings.Outage.Hold, g.now())
		g.ask(plan.Ask...)
		for _, page := range plan.Believe {
			if v := g.take(page); v != nil {
				believed = append(believed, v)
			} else {
				g.ask(page)
			}
		}
		for _, page := range plan.Confirm {
			g.drop(page)
			g.ask(page)
		}
		for _, page := range plan.Suspend {
			g.drop(page)
			g.suspend(s, page, max(g.loadStored(page).Tries, 1))
		}
		if plan.Event != outage.NoEvent {
			g.notices = append(g.notices, outage.Notice{Origin: s.origin, Event: plan.Event, Problem: s.monitor.Hold.Problem})
		}
		switch plan.Event {
		case outage.Began:
			g.begin(s)
		case outage.Ended:
			g.end(s)
		case outage.Lasted:
			g.accept(s)
		case outage.NoEvent:
			g.tidy(s) // it goes by due times, which an event has yet to change
		}
	}
	g.answered, dropped, g.dropped = nil, g.dropped, nil
	return believed, dropped
}

// TakeNotices returns the events since the last call.
func (g *Guard) TakeNotices() (notices []outage.Notice) {
	notices, g.notices = g.notices, nil
	return notices
}

func (g *Guard) take(page int64) *visit.Visit {
	v := g.kept[page]
	if v != nil {
		delete(g.kept, page)
		g.keptBytes -= v.Size()
	}
	return v
}

func (g *Guard) drop(page int64) {
	if v := g.take(page); v != nil {
		g.dropped = append(g.dropped, v)
	}
}

func (g *Guard) now() time.Time { return time.UnixMilli(g.db.Now()) }

// isNews reports whether a URL was found at a later visit to a page than its first.
func (g *Guard) isNews(page int64) bool {
	return g.db.Int(`
		SELECT via.fetch_count > 1 AND p.first_seen >= min(via.fetched_at, via.first_seen + ?2)
		FROM _page p JOIN _page via ON via.id = p.via WHERE p.id = ?1`, page, time.Minute.Milliseconds()) != 0
}

func (g *Guard) loadStored(page int64) (s outage.Stored) {
	var fingerprint int64
	g.db.Get(`
		SELECT EXISTS (SELECT 1 FROM _document WHERE page = p.id), c.class, c.fingerprint, c.sketch,
			(SELECT length(CAST(text AS BLOB)) FROM _text WHERE id = p.text),
			(SELECT url FROM _page WHERE id = ifnull(p.redirect_to, p.loops_to)), (SELECT tries FROM _held_page WHERE page = p.id)
		FROM _page p LEFT JOIN _content c ON c.id = p.content WHERE p.id = ?`, sqlite.Args{page},
		&s.Document, &s.Class, &fingerprint, (*[]byte)(&s.Sketch), &s.TextBytes, &s.Target, &s.Tries)
	s.Fingerprint = dedup.Fingerprint(fingerprint)
	return s
}
