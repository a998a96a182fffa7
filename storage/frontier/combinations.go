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
func (l *Links) noteCombination(p *urlstate.Page, doc *visit.Document) (exhausted func(url string) bool) {
	if p.Found == urlstate.FoundCombination { // it was dropped while it was being fetched, and what is stored must stay fresh
		p.Found = urlstate.FoundLink
	}
	family, ok := l.facets.FamilyOf(p.URL, l.isKnown)
	if !ok {
		return nil
	}
	isVariant := facets.Variants(family, p.URL)
	hasNewLink := slices.ContainsFunc(doc.Links, func(link visit.Link) bool { return !l.isKnown(link.URL) && !isVariant(link.URL) })
	switch l.facets.Note(family, p.ID, doc.Text, hasNewLink) {
	case facets.Follow:
		for _, link := range doc.Links {
			if isVariant(link.URL) {
				l.facets.AddVariant(family, link.URL)
			}
		}
		return nil
	case facets.Exhausted:
		l.dropCombinations(family)
	case facets.Stop:
	}
	return isVariant
}

// dropCombinations takes a family's combinations out of the backlog at the next
// ReviewAll. Those that a useful page, a sitemap or a redirect names stay.
func (l *Links) dropCombinations(family string) {
	promising := map[int64]bool{}
	for _, page := range l.facets.Useful(family) {
		for _, target := range l.db.IDs(`SELECT target FROM _link WHERE source = ?`, page) {
			promising[target] = true
		}
	}
	for scan := range l.db.Rows(`
		SELECT id, url FROM _page WHERE url > ?1 AND url < ?1 || char(127) AND state = {state.queued} AND found = {found.link}`, family) {
		var (
			id  int64
			url string
		)
		scan(&id, &url)
		if its, ok := l.facets.FamilyOf(url, l.isKnown); ok && its == family && !promising[id] {
			l.admission.reviews = append(l.admission.reviews, review{id: id, exhausted: true})
		}
	}
}

func (l *Links) isKnown(url string) bool {
	_, known := l.pages.LookUp(url)
	return known
}
