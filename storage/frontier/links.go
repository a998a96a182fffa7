package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/frontier/facets"
)

// Links finds URLs in pages, except in the traps that deadend.go and combinations.go know.
type Links struct {
	*tables
	admission *Admission
	facets    *facets.Tracker
}

// Discover adds the targets of a page's links. It returns the id of each
// target, and the URLs that the crawl had not seen.
func (l *Links) Discover(p *urlstate.Page, doc *visit.Document) (targets []int64, newURLs []string) {
	followed, unfollowed := foundOn(p, urlstate.FoundLink), foundOn(p, urlstate.FoundNofollow)
	if isDeadEnd(l.db, p) {
		followed.found = urlstate.FoundDeadEnd
	}
	exhausted := l.noteCombination(p, doc)
	targets = make([]int64, len(doc.Links))
	for i, link := range doc.Links {
		d := followed
		if link.Nofollow {
			d = unfollowed
		} else if exhausted != nil && exhausted(link.URL) {
			d.found = urlstate.FoundCombination
		}
		var isNew bool
		targets[i], isNew = l.admission.discover(link.URL, d)
		if isNew {
			newURLs = append(newURLs, link.URL)
		}
	}
	return targets, newURLs
}

// DiscoverDeclared adds the canonical and the feeds that a page declares.
func (l *Links) DiscoverDeclared(p *urlstate.Page, doc *visit.Document) {
	p.Declared = 0
	if doc.CanonicalValid {
		p.Declared, _ = l.admission.discover(doc.Canonical, foundOn(p, urlstate.FoundCanonical))
	}
	if l.settings.Scope.Sitemaps {
		d := foundOn(p, urlstate.FoundLink)
		d.kind = urlstate.KindListing
		for _, feed := range doc.Feeds {
			l.admission.discover(feed, d)
		}
		d.found = urlstate.FoundCommentFeed
		for _, feed := range doc.CommentFeeds {
			l.admission.discover(feed, d)
		}
	}
}
