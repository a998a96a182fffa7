// Package frontier keeps which URLs are known, which of them belong to the
// crawl, and when each is due. That takes in redirects, sitemaps, traps and the
// rules that are learned about query parameters.
//
// Except for [Reader], its types work in a transaction that the caller has begun.
package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/frontier/facets"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Frontier discovers URLs and admits them to the crawl.
type Frontier struct {
	Pages   *Pages
	Hosts   *Hosts
	Planner *Planner

	db       *sqlite.Conn
	settings *config.Config
	params   *paramRules
	facets   *facets.Tracker
	lastmods lastmods
	loops    loopTries

	// Work that waits for Flush.
	reviews      []review
	endedDetours []int64 // seeds; see noteDetour
	excluded     []urlstate.Page
}

// New returns the frontier of a crawl.
func New(db *sqlite.Conn, settings *config.Config) *Frontier {
	pages := newPages(db)
	hosts := newHosts(db, settings.Scope.Hosts)
	return &Frontier{
		Pages: pages, Hosts: hosts, Planner: newPlanner(db, &settings.Layers),
		facets: facets.NewTracker(), lastmods: lastmods{db, pages, hosts}, loops: loopTries{},
		db: db, settings: settings, params: &paramRules{db: db, pages: pages, cache: map[string]*pathParams{}},
	}
}

// Configure changes the settings for what is stored from now on.
func (f *Frontier) Configure(settings *config.Config) {
	f.settings = settings
	f.Hosts.configure(settings.Scope.Hosts)
	f.Planner.configure(&settings.Layers)
}

// Flush judges again the known URLs that discoveries have called into question.
// It may edit any page, so the caller must hold none that it has yet to save.
//
// It returns the pages that have lost their content to an exclusion since the
// last call, as they were before that. The caller must drop that content.
func (f *Frontier) Flush() (excluded []urlstate.Page) {
	for len(f.reviews)+len(f.endedDetours) > 0 { // a review may ask for more
		if len(f.reviews) == 0 {
			f.endDetours()
			continue
		}
		next := f.reviews[0]
		f.reviews = f.reviews[1:]
		f.review(next)
	}
	excluded, f.reviews, f.excluded = f.excluded, nil, nil
	return excluded
}

// Finish stores what is only cached so far. It is the last step of a transaction.
func (f *Frontier) Finish() {
	f.Hosts.flush()
	f.Pages.flush()
	f.params.trimCache()
}

// NoteFailure takes what is of use from a failed visit: the entries that a
// listing gave before it broke off, and that a seed's scheme may be the wrong one.
func (f *Frontier) NoteFailure(p *urlstate.Page, v *visit.Visit) {
	if p.CheckedAt == 0 && v.Status == 0 && !p.Answered() {
		f.tryOtherScheme(p)
	}
	if v.Listing != nil {
		for _, entry := range v.Listing.Entries {
			f.discoverEntry(p, entry, false)
		}
	}
}

// Learn draws the conclusions of a visit for other URLs, once its page has been
// saved and classified. NewURLs are the page's links that the crawl had not seen.
func (f *Frontier) Learn(p, before *urlstate.Page, newURLs []string) {
	f.learnParams(p, before, newURLs)
	f.lastmods.score(p, before)
	f.noteDetour(p)
}
