package outages

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/outage"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const (
	// onOrigin is an SQL condition for the URLs of the origin ?1. In ASCII, '0' follows '/'.
	onOrigin = `url >= ?1 || '/' AND url < ?1 || '0'`
	// fetchedDocuments are the documents of the origin ?1 that are still in scope.
	fetchedDocuments = ` FROM _page CROSS JOIN _document ON page = id WHERE ` + onOrigin + ` AND due IS NOT NULL`

	// Drawing documents at random takes a pass over a site's pages. So a site with
	// more than poolSize draws that many at once, and samples those for poolLife.
	poolSize = 2000
	poolLife = time.Hour
)

// site is an origin with its monitor. It implements [outage.Site].
type site struct {
	guard      *Guard
	origin     string
	host       int64
	monitor    *outage.Monitor
	acceptedAt int64
	answered   bool
}

// pool is a random choice of a large site's documents, from which its samples are taken.
type pool struct {
	documents int
	pages     []int64
	drawn     time.Time
}

func (g *Guard) loadSite(origin string) *site {
	s := &site{guard: g, origin: origin, host: g.db.Int(`SELECT id FROM _host WHERE name = ?`, weburl.Host(origin+"/"))}
	var (
		hold  outage.Hold
		since int64
	)
	if g.db.Get(`SELECT since, problem, accepted_at FROM _outage WHERE origin = ?`, sqlite.Args{origin}, &since, &hold.Problem, &s.acceptedAt) {
		hold.Since, hold.Accepted = time.UnixMilli(since), s.acceptedAt != 0
	}
	s.monitor = outage.NewMonitor(hold)
	return s
}

func (g *Guard) isProtected(origin string) bool {
	return g.db.Int(`SELECT count(*) FROM (SELECT 1`+fetchedDocuments+` LIMIT ?2)`, origin, outage.MinDocuments) == outage.MinDocuments
}

func (s *site) Busy() bool { return s.hasDueBy(s.guard.opened) }

func (s *site) hasDueBy(at int64) bool {
	return s.guard.db.Int(`
		SELECT 1 FROM _page INDEXED BY _page_due
		WHERE host = ?2 AND layer IN ({layer.base}, {layer.daily}, {layer.realtime}) AND due <= ?3 AND `+onOrigin+` LIMIT 1`,
		s.origin, s.host, at) != 0
}

func (s *site) NextDue(n int) []int64 {
	const first = `SELECT * FROM (
		SELECT id, due FROM _page INDEXED BY _page_due CROSS JOIN _document ON page = id
		WHERE host = ?2 AND due IS NOT NULL AND ` + onOrigin + ` AND layer = `
	const inOrder = ` ORDER BY due LIMIT ?3)`
	return s.guard.db.IDs(`SELECT id FROM (`+
		first+`{layer.base}`+inOrder+` UNION ALL `+first+`{layer.daily}`+inOrder+` UNION ALL `+first+`{layer.realtime}`+inOrder+
		`) ORDER BY due LIMIT ?3`, s.origin, s.host, n)
}

func (s *site) Random(n int) (documents int, some []int64) {
	g := s.guard
	p, ok := g.pools[s.origin]
	if !ok || g.now().Sub(p.drawn) > poolLife {
		p = pool{drawn: g.now()}
		for scan := range g.db.Rows(`SELECT id`+fetchedDocuments, s.origin) { // reservoir sampling
			var id int64
			scan(&id)
			if p.documents++; len(p.pages) < poolSize {
				p.pages = append(p.pages, id)
			} else if i := rand.IntN(p.documents); i < poolSize {
				p.pages[i] = id
			}
		}
		if delete(g.pools, s.origin); p.documents > poolSize {
			g.pools[s.origin] = p
		}
	}
	rand.Shuffle(len(p.pages), func(i, j int) { p.pages[i], p.pages[j] = p.pages[j], p.pages[i] })
	return p.documents, slices.Clone(p.pages[:min(len(p.pages), n)])
}

func (s *site) Timing(page int64) outage.Timing {
	var (
		due     int64
		recheck urlstate.Recheck
	)
	s.guard.db.Get(`SELECT due, recheck FROM _page WHERE id = ?`, sqlite.Args{page}, &due, &recheck)
	switch {
	case due == 0:
		return outage.Never
	case recheck == urlstate.RecheckEvidence:
		return outage.Asked
	case due <= s.guard.db.Now():
		return outage.Due
	}
	return outage.Later
}
