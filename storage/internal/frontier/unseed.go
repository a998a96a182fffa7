package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/outage"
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

// RemoveSeeds makes ordinary pages of some seeds, and forgets the pages of the
// sites that only they kept in the crawl. The caller must then walk from the seeds again.
func (f *Frontier) RemoveSeeds(urls []string) {
	var ids []int64
	for _, url := range urls {
		// A seed that was given without a scheme may have left its https form behind.
		ids = append(ids, f.db.IDs(`
			DELETE FROM seed WHERE page IN (
				SELECT id FROM page WHERE url = ?1 OR url = 'https' || substr(?1, length('http') + 1) AND kind = {kind.abandoned})
			RETURNING page`, url)...)
	}
	for _, id := range f.unseed(ids) {
		f.Forget(id)
	}
}

// noteDetour records whether a seed redirects to another site for now. When it
// has stopped, that site leaves the crawl at the next Flush. A failure says
// nothing of where the seed leads.
func (f *Frontier) noteDetour(p *urlstate.Page) {
	if !p.Found.Seed() || !p.Answered() {
		return
	}
	var (
		former         int64
		site, nextSite string
	)
	if f.db.Get(`DELETE FROM seed_detour WHERE page = ? RETURNING target`, sqlite.Args{p.ID}, &former) {
		site = weburl.Site(f.Pages.Load(former).URL)
	}
	if p.State == urlstate.Redirect {
		target := f.Pages.Load(p.RedirectTo)
		if nextSite = weburl.Site(target.URL); isDetour(p, target.URL) && p.CheckedAt == 0 {
			f.db.Exec(`INSERT INTO seed_detour VALUES (?, ?)`, p.ID, target.ID)
		}
	}
	if former != 0 && site != nextSite {
		f.endedDetours = append(f.endedDetours, p.ID)
	}
}

func isDetour(p *urlstate.Page, target string) bool {
	return !p.Forwards() && weburl.Site(target) != weburl.Site(p.URL)
}

// endDetours takes the sites out of the crawl that seeds redirected to for a
// while. A parking site's few pages go. A real corpus keeps its data, as always
// when the scope narrows, since the seed may be the one that has a bad day.
func (f *Frontier) endDetours() {
	if len(f.endedDetours) == 0 {
		return
	}
	var former []int64
	for id, s := range f.loadSeedPages() {
		if !s.given && slices.Contains(f.endedDetours, s.via) {
			former = append(former, id)
		}
	}
	f.endedDetours = nil
	outside, documents := f.unseed(former), 0
	for _, id := range outside {
		documents += int(f.db.Int(`SELECT 1 FROM document WHERE page = ?`, id))
	}
	for _, id := range outside {
		if p := f.Pages.Load(id); documents < outage.MinDocuments || p.Kind != urlstate.KindPage {
			f.Forget(id)
		} else {
			f.Review(id)
		}
	}
	f.Pages.Paths.MarkStale()
}

func (f *Frontier) loadSeedPages() map[int64]seedPage {
	pages := map[int64]seedPage{}
	for scan := range f.db.Rows(`
		SELECT id, url, found <> {found.seed_redirect}, via, iif(state = {state.redirect}, redirect_to, 0) FROM page
		WHERE found IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect})`) {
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
func (f *Frontier) unseed(ids []int64) (outside []int64) {
	kept := f.loadSeedPages()
	lost := takeWithTargets(kept, ids)
	// Another seed may redirect to the same page.
	for restored := true; restored; {
		restored = false
		for id, s := range kept {
			if target, ok := lost[s.redirectTo]; ok {
				f.Pages.Edit(s.redirectTo, func(p *urlstate.Page) { p.Found, p.Via = urlstate.FoundSeedRedirect, id })
				kept[s.redirectTo], restored = target, true
				delete(lost, s.redirectTo)
			}
		}
	}
	var lostURLs, keptURLs []string
	for id, s := range lost {
		f.db.Exec(`DELETE FROM seed_detour WHERE page = ?`, id)
		f.Pages.Edit(id, func(p *urlstate.Page) { p.Found = urlstate.FoundLink })
		lostURLs = append(lostURLs, s.url)
	}
	for _, s := range kept {
		keptURLs = append(keptURLs, s.url)
	}
	return f.Hosts.narrowSeedArea(lostURLs, keptURLs)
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
		for id, s := range pages {
			if _, ok := taken[s.via]; ok && !s.given {
				ids = append(ids, id)
			}
		}
	}
	return taken
}

// narrowSeedArea takes the sites and domains of the lost seeds out of the seeds'
// area, unless a kept seed has them too. It returns the pages that were inside and no longer are.
func (hs *Hosts) narrowSeedArea(lost, kept []string) (outside []int64) {
	namesOf := func(urls []string, name func(string) string) map[string]bool {
		names := map[string]bool{}
		for _, url := range urls {
			names[name(url)] = true
		}
		return names
	}
	hosts, sites, domains := namesOf(kept, weburl.Host), namesOf(kept, weburl.Site), namesOf(kept, weburl.Domain)
	area, left := weburl.Site, map[string]bool{}
	if hs.reach == config.SeedDomains {
		area = weburl.Domain
	}
	for _, url := range lost {
		const remove = `DELETE FROM seed_area WHERE is_domain = ? AND name = ?`
		if !hosts[weburl.Host(url)] {
			hs.edit(url).seeded = false
		}
		if !sites[weburl.Site(url)] {
			hs.db.Exec(remove, false, weburl.Site(url))
			hs.db.Exec(`UPDATE origin SET expires = 0 WHERE url = ?`, weburl.Origin(url)) // so its sitemaps are found if it comes back
		}
		if !domains[weburl.Domain(url)] {
			hs.db.Exec(remove, true, weburl.Domain(url))
		}
		hs.areaVersion++
		if !hs.inSeedArea(url) {
			left[area(url)] = true
		}
	}
	if len(left) == 0 {
		return nil
	}
	for scan := range hs.db.Rows(`SELECT id, url FROM page WHERE state <> {state.external}`) {
		var (
			id  int64
			url string
		)
		if scan(&id, &url); left[area(url)] {
			outside = append(outside, id)
		}
	}
	return outside
}
