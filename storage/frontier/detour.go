package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/outage"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// A detour is a seed's temporary redirect to another site, which is in the crawl only while it lasts.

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
	if f.db.Get(`DELETE FROM _seed_detour WHERE page = ? RETURNING target`, sqlite.Args{p.ID}, &former) {
		site = weburl.Site(f.Pages.Load(former).URL)
	}
	if p.State == urlstate.Redirect {
		target := f.Pages.Load(p.RedirectTo)
		if nextSite = weburl.Site(target.URL); isDetour(p, target.URL) && p.CheckedAt == 0 {
			f.db.Exec(`INSERT INTO _seed_detour VALUES (?, ?)`, p.ID, target.ID)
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
	for id, s := range loadSeedPages(f.db) {
		if !s.given && slices.Contains(f.endedDetours, s.via) {
			former = append(former, id)
		}
	}
	f.endedDetours = nil
	outside, documents := f.unseed(former), 0
	for _, id := range outside {
		documents += int(f.db.Int(`SELECT 1 FROM _document WHERE page = ?`, id))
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
