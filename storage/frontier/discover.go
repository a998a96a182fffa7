package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// discovery is one way in which a URL was found.
type discovery struct {
	kind        urlstate.Kind
	found       urlstate.Found
	via         int64
	depth, hops int
	urgency     urlstate.Urgency
}

// foundOn describes the URLs that a page leads to.
func foundOn(p *urlstate.Page, how urlstate.Found) discovery {
	d := discovery{found: how, via: p.ID, depth: p.Depth + 1, urgency: urlstate.Normal}
	if p.Layer == scheduler.Realtime {
		d.urgency = urlstate.Immediate
	}
	return d
}

// improves reports whether this way to a known URL is better than those before.
func (d discovery) improves(known summary) bool {
	switch {
	case known.found == urlstate.FoundNoMore:
		return true
	case d.kind.Hidden():
		return false
	case known.found == urlstate.FoundCommentFeed: // a plain link to it does not make it anything else
		return d.found.Seed()
	case d.found == urlstate.FoundCommentFeed:
		return !known.found.Seed()
	case known.provisional && d.kind == urlstate.KindPage:
		return true
	case d.found.Strength() != known.found.Strength():
		return d.found.Strength() > known.found.Strength()
	}
	return d.depth < int(known.depth)
}

// DiscoverLinks adds the targets of a page's links. It returns the id of each
// target, and the URLs that the crawl had not seen.
func (f *Frontier) DiscoverLinks(p *urlstate.Page, doc *visit.Document) (targets []int64, newURLs []string) {
	followed, unfollowed := foundOn(p, urlstate.FoundLink), foundOn(p, urlstate.FoundNofollow)
	if isDeadEnd(f.db, p) {
		followed.found = urlstate.FoundDeadEnd
	}
	exhausted := f.noteCombination(p, doc)
	targets = make([]int64, len(doc.Links))
	for i, link := range doc.Links {
		d := followed
		if link.Nofollow {
			d = unfollowed
		} else if exhausted != nil && exhausted(link.URL) {
			d.found = urlstate.FoundCombination
		}
		var isNew bool
		if targets[i], isNew = f.discover(link.URL, d); isNew {
			newURLs = append(newURLs, link.URL)
		}
	}
	return targets, newURLs
}

// DiscoverDeclared adds the canonical and the feeds that a page declares.
func (f *Frontier) DiscoverDeclared(p *urlstate.Page, doc *visit.Document) {
	p.Declared = 0
	if doc.CanonicalValid {
		p.Declared, _ = f.discover(doc.Canonical, foundOn(p, urlstate.FoundCanonical))
	}
	if f.settings.Scope.Sitemaps {
		d := foundOn(p, urlstate.FoundLink)
		d.kind = urlstate.KindListing
		for _, feed := range doc.Feeds {
			f.discover(feed, d)
		}
		d.found = urlstate.FoundCommentFeed
		for _, feed := range doc.CommentFeeds {
			f.discover(feed, d)
		}
	}
}

// discover returns the id of a URL, adding it if it is new.
func (f *Frontier) discover(url string, d discovery) (id int64, isNew bool) {
	if known, ok := f.Pages.lookUp(url); ok {
		if d.improves(known) || d.kind == urlstate.KindListing && (known.provisional || known.neverAdmitted) {
			f.reviews = append(f.reviews, review{id: known.id, better: new(d)})
		}
		return known.id, false
	}

	p := &urlstate.Page{
		URL: url, Host: f.Hosts.originOf(url).host.id,
		Kind: d.kind, Found: d.found, Via: d.via, Depth: d.depth, Hops: d.hops,
	}
	if verdict, reason := f.judge(p); verdict == scope.Admitted {
		f.enqueue(p, d.urgency)
	} else {
		refuse(p, verdict, reason)
	}
	f.Pages.insert(p)
	if inserted := *p; p.State == urlstate.Queued && f.applyParamRules(p) {
		f.Pages.Save(p, &inserted)
	}
	return p.ID, true
}

// review asks for a known page to be judged again. That waits for Flush, since
// the page may be the one that is being stored.
type review struct {
	id        int64
	better    *discovery // nil if only the rules have changed
	exhausted bool       // it is a combination of filters that bring nothing new
}

// reviewWhere asks for a review of the pages that meet an SQL condition.
func (f *Frontier) reviewWhere(condition string, args ...any) {
	for _, id := range f.db.IDs(`SELECT id FROM _page WHERE `+condition, args...) {
		f.reviews = append(f.reviews, review{id: id})
	}
}

func (f *Frontier) review(r review) {
	f.Pages.Edit(r.id, func(p *urlstate.Page) {
		if r.exhausted && p.State == urlstate.Queued {
			p.Found = urlstate.FoundCombination
		}
		d := r.better
		if d == nil {
			f.rejudge(p, urlstate.Normal)
			return
		}
		if p.Kind == urlstate.KindGuess && d.kind == urlstate.KindListing {
			p.Kind = urlstate.KindListing
		}
		if summarise(p).neverAdmitted && d.kind == urlstate.KindListing {
			p.Kind = urlstate.KindListing
			f.rejudge(p, d.urgency)
		}
		if !d.improves(summarise(p)) {
			return
		}
		if summarise(p).provisional && d.kind == urlstate.KindPage {
			p.Kind = urlstate.KindPage
			f.enqueue(p, d.urgency)
		}
		closer := d.depth < p.Depth
		p.Found, p.Via, p.Depth, p.Hops = d.found, d.via, d.depth, d.hops
		f.rejudge(p, d.urgency)
		if closer || p.Found.Seed() {
			f.propagateDepth(p)
		}
	})
}

// propagateDepth lets the URLs that a page leads to share its shorter way from a seed.
func (f *Frontier) propagateDepth(p *urlstate.Page) {
	offer := func(d discovery, query string) {
		for _, id := range f.db.IDs(query, p.ID, d.depth) {
			f.reviews = append(f.reviews, review{id: id, better: &d})
		}
	}
	switch {
	case p.State == urlstate.Redirect:
		f.discoverRedirectTarget(p, f.Pages.Load(p.RedirectTo).URL)
	case p.State == urlstate.OK && p.Kind == urlstate.KindPage:
		offer(foundOn(p, urlstate.FoundLink),
			`SELECT id FROM _link JOIN _page ON id = target WHERE source = ? AND NOT nofollow AND depth > ?`)
	case p.State == urlstate.OK:
		offer(foundOn(p, urlstate.FoundListing), `SELECT id FROM _entry JOIN _page ON id = page WHERE listing = ? AND depth > ?`)
	}
}
