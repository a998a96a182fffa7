package outages

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/outage"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

// Retry makes a few pages due of each site on hold, to see whether it has recovered,
// and the suspects that an earlier crawl left undecided. It is for the start of a run.
func (g *Guard) Retry() {
	for _, s := range g.sites {
		limit := -1
		if s.monitor.Hold.Active() {
			limit = outage.HealthChecks
			g.db.Exec(`UPDATE _origin SET expires = 0 WHERE url = ?`, s.origin)
		}
		g.release(`id IN (SELECT page FROM _held_page JOIN _page ON id = page WHERE origin = ? AND due IS NOT NULL ORDER BY random() LIMIT ?)`,
			s.origin, limit)
		g.tidy(s)
	}
}

// AcceptAll ends every hold as if it had run out.
func (g *Guard) AcceptAll() {
	for _, s := range g.sites {
		if s.monitor.Hold.Active() {
			s.monitor = outage.NewMonitor(outage.Hold{Since: s.monitor.Hold.Since, Accepted: true})
			g.accept(s)
		}
	}
}

func (g *Guard) begin(s *site) {
	g.db.Exec(`REPLACE INTO _outage VALUES (?, ?, ?, NULL)`, s.origin, s.monitor.Hold.Since.UnixMilli(), s.monitor.Hold.Problem)
}

// end has the held pages of a site fetched again.
func (g *Guard) end(s *site) {
	g.release(`id IN (SELECT page FROM _held_page WHERE origin = ?)`, s.origin)
	g.db.Exec(`DELETE FROM _held_page WHERE origin = ?`, s.origin)
	g.db.Exec(`DELETE FROM _outage WHERE origin = ?`, s.origin)
}

// accept has all stored pages of a site fetched again. If some were left for
// later, they would look like a new outage.
func (g *Guard) accept(s *site) {
	g.release(onOrigin+` AND (state IN ({state.ok}, {state.redirect}) OR id IN (SELECT page FROM _held_page))`, s.origin)
	g.db.Exec(`DELETE FROM _held_page WHERE origin = ?`, s.origin)
	s.acceptedAt = g.db.Now()
	g.db.Exec(`UPDATE _outage SET accepted_at = ? WHERE origin = ?`, s.acceptedAt, s.origin)
}

// tidy ends a hold that has no pages left to decide on, and forgets a site that needs no more attention.
func (g *Guard) tidy(s *site) {
	holdsPages := g.db.Int(`SELECT 1 FROM _held_page JOIN _page ON id = page WHERE origin = ? AND due IS NOT NULL LIMIT 1`, s.origin) != 0
	if hold := &s.monitor.Hold; hold.Active() && !holdsPages || hold.Accepted && !s.hasDueBy(s.acceptedAt) {
		*hold = outage.Hold{}
		g.end(s)
	}
	if s.monitor.Idle() && !holdsPages {
		g.db.Exec(`DELETE FROM _held_page WHERE origin = ?`, s.origin)
		delete(g.sites, s.origin)
	}
}

func (g *Guard) suspend(s *site, page int64, tries int) {
	earlier := g.db.Int(`SELECT count(*) FROM (SELECT 1 FROM _held_page WHERE origin = ? AND page < ? LIMIT ?)`, s.origin, page, outage.HealthChecks)
	g.hold(s, page, tries, s.monitor.Hold.Retry(g.settings.Layers.Policy(), g.settings.Outage.Hold, tries, earlier < outage.HealthChecks, g.now()))
}

func (g *Guard) hold(s *site, page int64, tries int, retry time.Time) {
	g.db.Exec(`REPLACE INTO _held_page VALUES (?, ?, ?, ?)`, page, s.origin, tries, retry.UnixMilli())
	g.pages.MarkChanged(page)
}

// ask puts pages ahead of all others of their layers.
func (g *Guard) ask(pages ...int64) {
	for _, page := range pages {
		g.pages.RecheckWhere(urlstate.RecheckEvidence, `id = ?`, page)
	}
}

// release makes the pages that meet an SQL condition due within this run.
func (g *Guard) release(condition string, args ...any) {
	g.pages.RecheckWhere(urlstate.RecheckReleased, condition, args...)
}
