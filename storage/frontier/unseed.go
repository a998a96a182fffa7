package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// seedPage is a seed, or a page that a seed redirects to.
type seedPage struct {
	url             string
	given           bool
	via, redirectTo int64
}

// Remove makes ordinary pages of some seeds, and forgets the pages of the
// sites that only they kept in the crawl. The caller must then walk from the seeds again.
func (s *Seeds) Remove(urls []string) {
	var ids []int64
	for _, url := range urls {
		// A seed that was given without a scheme may have left its https form behind.
		ids = append(ids, s.db.IDs(`
			DELETE FROM _seed WHERE page IN (
				SELECT id FROM _page WHERE url = ?1 OR url = 'https' || substr(?1, length('http') + 1) AND kind = {kind.abandoned})
			RETURNING page`, url)...)
	}
	for _, id := range s.unseed(ids) {
		s.admission.drop(id)
	}
}

func loadSeedPages(db *sqlite.Conn) map[int64]seedPage {
	pages := map[int64]seedPage{}
	for scan := range db.Rows(`
		SELECT id, url, found <> {found.seed_redirect}, via, iif(state = {state.redirect}, redirect_to, 0) FROM _page
		WHERE found BETWEEN {found.seeds}`) {
		var (
			id int64
			s  seedPage
		)
		scan(&id, &s.url, &s.given, &s.via, &s.redirectTo)
		pages[id] = s
	}
	return pages
}

// unseed takes the standing of a seed from some pages, and from those that had it
// through them. It returns the pages of the sites that leave the crawl by that.
func (s *Seeds) unseed(ids []int64) (outside []int64) {
	kept := loadSeedPages(s.db)
	lost := takeWithTargets(kept, ids)
	// Another seed may redirect to the same page.
	for restored := true; restored; {
		restored = false
		for id, page := range kept {
			if target, ok := lost[page.redirectTo]; ok {
				s.pages.Edit(page.redirectTo, func(p *urlstate.Page) { p.Found, p.Via = urlstate.FoundSeedRedirect, id })
				kept[page.redirectTo], restored = target, true
				delete(lost, page.redirectTo)
			}
		}
	}
	var lostURLs, keptURLs []string
	for id, page := range lost {
		s.db.Exec(`DELETE FROM _seed_detour WHERE page = ?`, id)
		s.pages.Edit(id, func(p *urlstate.Page) { p.Found = urlstate.FoundLink })
		lostURLs = append(lostURLs, page.url)
	}
	for _, page := range kept {
		keptURLs = append(keptURLs, page.url)
	}
	outside = s.hosts.narrowSeedArea(lostURLs, keptURLs)
	if s.hosts.reach == config.SeedFolders {
		for _, url := range lostURLs {
			s.admission.reviewFolder(weburl.Site(url), scope.FolderOf(url))
		}
	}
	return outside
}

// takeWithTargets removes some pages, and those that were found through their redirects.
func takeWithTargets(pages map[int64]seedPage, ids []int64) map[int64]seedPage {
	taken := map[int64]seedPage{}
	for len(ids) > 0 {
		for _, id := range ids {
			if s, ok := pages[id]; ok {
				taken[id] = s
				delete(pages, id)
			}
		}
		ids = nil
		for id, page := range pages {
			if _, ok := taken[page.via]; ok && !page.given {
				ids = append(ids, id)
			}
		}
	}
	return taken
}
