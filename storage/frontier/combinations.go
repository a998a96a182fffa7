package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/frontier/facets"
)

// noteCombination takes what a page shows about its listing's filters, if it is a
// combination of those. It returns a test for the links that are not to be
// followed because the filters are exhausted, or nil.
func (f *Frontier) noteCombination(p *urlstate.Page, doc *visit.Document) (exhausted func(url string) bool) {
	if p.Found == urlstate.FoundCombination { // it was dropped while it was being fetched, and what is stored must stay fresh
		p.Found = urlstate.FoundLink
	}
	family, ok := f.facets.FamilyOf(p.URL, f.isKnown)
	if !ok {
		return nil
	}
	isVariant := facets.Variants(family, p.URL)
	hasNewLink := slices.ContainsFunc(doc.Links, func(link visit.Link) bool { return !f.isKnown(link.URL) && !isVariant(link.URL) })
	switch f.facets.Note(family, p.ID, doc.Text, hasNewLink) {
	case facets.Follow:
		for _, link := range doc.Links {
			if isVariant(link.URL) {
				f.facets.AddVariant(family, link.URL)
			}
		}
		return nil
	case facets.Exhausted:
		f.dropCombinations(family)
	case facets.Stop:
	}
	return isVariant
}

// dropCombinations takes a family's combinations out of the backlog at the next
// Flush. Those that a useful page, a sitemap or a redirect names stay.
func (f *Frontier) dropCombinations(family string) {
	promising := map[int64]bool{}
	for _, page := range f.facets.Useful(family) {
		for _, target := range f.db.IDs(`SELECT target FROM _link WHERE source = ?`, page) {
			promising[target] = true
		}
	}
	for scan := range f.db.Rows(`
		SELECT id, url FROM _page WHERE url > ?1 AND url < ?1 || char(127) AND state = {state.queued} AND found = {found.link}`, family) {
		var (
			id  int64
			url string
		)
		scan(&id, &url)
		if its, ok := f.facets.FamilyOf(url, f.isKnown); ok && its == family && !promising[id] {
			f.reviews = append(f.reviews, review{id: id, exhausted: true})
		}
	}
}

func (f *Frontier) isKnown(url string) bool {
	_, known := f.Pages.lookUp(url)
	return known
}
