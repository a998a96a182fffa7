package frontier

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// Seeds adds and removes seeds, and with them their sites.
type Seeds struct {
	*tables
	admission *Admission
}

// Add adds a seed, and takes its site into the crawl.
func (s *Seeds) Add(seed seeds.Seed) {
	id := s.addSeed(seed)
	if strings.HasPrefix(seed.URL, "http:") {
		s.db.Exec(`UPDATE _seed SET plain_host = ? WHERE page = ?`, s.hosts.hostOf(seed.URL).id, id)
	}
}

// addSeed is Add for a URL whose scheme may not be the user's choice.
func (s *Seeds) addSeed(seed seeds.Seed) int64 {
	d := discovery{found: urlstate.FoundSeed, urgency: urlstate.Early}
	if seed.GuessedScheme {
		d.found = urlstate.FoundGuessedSeed
	}
	s.admission.widenSeedArea(seed.URL)
	s.admission.widenFolders("", seed.URL)
	h := s.hosts.hostOf(seed.URL)
	if !h.seeded {
		s.hosts.edit(seed.URL).seeded = true
		if h.crawled {
			s.admission.reviewHost(weburl.Host(seed.URL))
		}
	}
	id, isNew := s.admission.discover(seed.URL, d)
	s.db.Exec(`INSERT INTO _seed (page, added) VALUES (?, ?) ON CONFLICT DO UPDATE SET list = NULL`, id, s.db.Now())
	// Whoever gives a seed again after a failure expects another try. Data is skipped until it is a seed.
	if !isNew &&
		s.recheck(`id = ? AND state IN ({state.error}, {state.blocked}, {state.skipped}) AND kind = {kind.page}`, id) > 0 {
		s.db.Exec(`UPDATE _origin SET expires = 0 WHERE url = ?`, weburl.Origin(seed.URL))
	}
	return id
}

// NoteFailure takes a failed visit, which may show that a seed's scheme is the wrong one.
func (s *Seeds) NoteFailure(p *urlstate.Page, v *visit.Visit) {
	if p.CheckedAt == 0 && v.Status == 0 && !p.Answered() {
		s.tryOtherScheme(p)
	}
}

// tryOtherScheme is for a page that has never been answered. A seed whose
// scheme was guessed falls back from https to http. If that gets no answer
// either, the fault may have been the network's, so https is tried again later.
func (s *Seeds) tryOtherScheme(p *urlstate.Page) {
	if p.Found == urlstate.FoundGuessedSeed {
		p.Kind, p.Hold = urlstate.KindAbandoned, urlstate.HoldScope
		s.addSeed(seeds.Seed{URL: "http" + strings.TrimPrefix(p.URL, "https")})
		return
	}
	rest, isHTTP := strings.CutPrefix(p.URL, "http://")
	if !isHTTP || p.Found != urlstate.FoundSeed {
		return
	}
	id := s.db.Int(`SELECT id FROM _page WHERE url = ? AND kind = {kind.abandoned}`, "https://"+rest)
	if id != 0 {
		s.pages.Edit(id, func(secure *urlstate.Page) { secure.Kind, secure.Hold = urlstate.KindPage, urlstate.HoldRobots })
	}
}
