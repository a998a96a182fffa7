package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// A detour is a seed's temporary redirect to another site, which is in the crawl only while it lasts.

const (
	// fewDocuments is the size below which a site that a detour has brought in is no corpus.
	fewDocuments = 10
	// A seed that is only down for a while says little, and links to little more than an imprint.
	maxNoticeBytes, maxNoticeLinks = 600, 2
)

// mayMakeDetour reports whether a seed's temporary redirect takes another site into the crawl. One that
// has had content is parked or down, unless it only leads again to a site whose pages the crawl has kept.
func (t *tables) mayMakeDetour(seed *urlstate.Page, target string) bool {
	if seed.CheckedAt == 0 || t.detourOf(seed.ID) == weburl.Site(target) {
		return true
	}
	return t.db.Int(`SELECT 1 FROM _page WHERE url = ? AND via = ? AND hold = {hold.scope} AND state IN ({state.ok}, {state.redirect})`,
		target, seed.ID) != 0
}

// detourOf returns the site of a seed's detour, or "" if it makes none.
func (t *tables) detourOf(seed int64) string {
	var target string
	if !t.db.Get(`SELECT url FROM _seed_detour JOIN _page ON id = target WHERE page = ?`, sqlite.Args{seed}, &target) {
		return ""
	}
	return weburl.Site(target)
}

// noteDetour records whether a seed redirects to another site for now. When it
// has stopped, that site leaves the crawl. A failure or
// a notice says nothing of where the seed leads.
func (s *Seeds) noteDetour(p *urlstate.Page) {
	if !p.Found.Seed() || !p.Answered() {
		return
	}
	former := s.detourOf(p.ID)
	if former != "" && s.isNotice(p) {
		return
	}
	var site string
	makesDetour := false
	if p.State == urlstate.Redirect {
		target := s.pages.Load(p.RedirectTo).URL
		site, makesDetour = weburl.Site(target), isDetour(p, target) && s.mayMakeDetour(p, target)
	}
	if makesDetour {
		s.db.Exec(`REPLACE INTO _seed_detour VALUES (?, ?)`, p.ID, p.RedirectTo)
	} else if former != "" {
		s.db.Exec(`DELETE FROM _seed_detour WHERE page = ?`, p.ID)
	}
	if former != "" && site != former {
		s.endDetour(p.ID)
	}
}

// isNotice reports whether a page is brief and leads to few others of its host, as a maintenance page is.
func (s *Seeds) isNotice(p *urlstate.Page) bool {
	return p.State == urlstate.OK && p.Kind == urlstate.KindPage && s.db.Int(`
		SELECT ifnull((SELECT octet_length(text) FROM _text WHERE id = ?1), 0) <= ?2
			AND (SELECT count(*) FROM _link JOIN _page ON id = target WHERE source = ?3 AND target <> ?3 AND host = ?4) <= ?5`,
		p.Text, maxNoticeBytes, p.ID, p.Host, maxNoticeLinks) != 0
}

// forgetDetour ends the detour that a page makes, if any.
func (s *Seeds) forgetDetour(page int64) {
	if s.db.Exec(`DELETE FROM _seed_detour WHERE page = ?`, page) > 0 {
		s.endDetour(page)
	}
}

func isDetour(p *urlstate.Page, target string) bool {
	return !p.Forwards() && weburl.Site(target) != weburl.Site(p.URL)
}

// endDetour takes the site out of the crawl that a seed redirected to for a
// while. A parking site's few pages go. A real corpus keeps its data, as always
// when the scope narrows, since the seed may be the one that has a bad day.
func (s *Seeds) endDetour(seed int64) {
	var former []int64
	for id, page := range loadSeedPages(s.db) {
		if !page.given && page.via == seed {
			former = append(former, id)
		}
	}
	outside, documents := s.unseed(former), 0
	for _, id := range outside {
		documents += int(s.db.Int(`SELECT 1 FROM _document WHERE page = ?`, id))
	}
	for _, id := range outside {
		if documents < fewDocuments || s.pages.Load(id).Kind != urlstate.KindPage {
			s.admission.drop(id)
		} else {
			s.admission.Review(id)
		}
	}
	s.pages.MarkPathsStale()
}
