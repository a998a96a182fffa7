package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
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
func (d discovery) improves(known pagetable.Summary) bool {
	switch {
	case known.Found == urlstate.FoundNoMore:
		return true
	case d.kind.Hidden():
		return false
	case known.Found == urlstate.FoundCommentFeed: // a plain link to it does not make it anything else
		return d.found.Seed()
	case d.found == urlstate.FoundCommentFeed:
		return !known.Found.Seed()
	case known.Provisional && d.kind == urlstate.KindPage:
		return true
	case d.found.Strength() != known.Found.Strength():
		return d.found.Strength() > known.Found.Strength()
	}
	return d.depth < int(known.Depth)
}

// discover returns the id of a URL, adding it if it is new.
func (a *Admission) discover(url string, d discovery) (id int64, isNew bool) {
	if known, ok := a.pages.LookUp(url); ok {
		mayBecomeListing := d.kind == urlstate.KindListing && (known.Provisional || known.NeverAdmitted)
		if d.improves(known) || mayBecomeListing {
			a.reviews = append(a.reviews, review{id: known.ID, better: new(d)})
		}
		return known.ID, false
	}

	p := &urlstate.Page{
		URL: url, Host: a.hosts.originOf(url).host.id,
		Kind: d.kind, Found: d.found, Via: d.via, Depth: d.depth, Hops: d.hops,
	}
	verdict, reason := a.judge(p)
	if verdict == scope.Admitted {
		a.enqueue(p, d.urgency)
	} else {
		refuse(p, verdict, reason)
	}
	a.pages.Insert(p)
	inserted := *p
	if p.State == urlstate.Queued && a.applyParamRules(p) {
		a.pages.Save(p, &inserted)
	}
	return p.ID, true
}

// review asks for a known page to be judged again. That waits for ReviewAll, since
// the page may be the one that is being stored.
type review struct {
	id        int64
	better    *discovery // nil if only the rules have changed
	exhausted bool       // it is a combination of filters that bring nothing new
}

// reviewWhere asks for a review of the pages that meet an SQL condition.
func (a *Admission) reviewWhere(condition string, args ...any) {
	for _, id := range a.db.IDs(`SELECT id FROM _page WHERE `+condition, args...) {
		a.reviews = append(a.reviews, review{id: id})
	}
}

func (a *Admission) review(r review) {
	a.pages.Edit(r.id, func(p *urlstate.Page) {
		if r.exhausted && p.State == urlstate.Queued {
			p.Found = urlstate.FoundCombination
		}
		d := r.better
		if d == nil {
			a.rejudge(p, urlstate.Normal)
			return
		}
		if p.Found == urlstate.FoundNoMore && p.VisitedAt == 0 { // it is whatever it is found as now
			p.Kind = d.kind
		}
		if p.Kind == urlstate.KindGuess && d.kind == urlstate.KindListing {
			p.Kind = urlstate.KindListing
		}
		if pagetable.Summarise(p).NeverAdmitted && d.kind == urlstate.KindListing {
			p.Kind = urlstate.KindListing
			a.rejudge(p, d.urgency)
		}
		if !d.improves(pagetable.Summarise(p)) {
			return
		}
		if pagetable.Summarise(p).Provisional && d.kind == urlstate.KindPage {
			p.Kind = urlstate.KindPage
			a.enqueue(p, d.urgency)
		}
		closer := d.depth < p.Depth
		p.Found, p.Via, p.Depth, p.Hops = d.found, d.via, d.depth, d.hops
		a.rejudge(p, d.urgency)
		if closer || p.Found.Seed() {
			a.propagateDepth(p)
		}
	})
}

// propagateDepth lets the URLs that a page leads to share its shorter way from a seed.
func (a *Admission) propagateDepth(p *urlstate.Page) {
	offer := func(d discovery, query string) {
		for _, id := range a.db.IDs(query, p.ID, d.depth) {
			a.reviews = append(a.reviews, review{id: id, better: &d})
		}
	}
	switch {
	case p.State == urlstate.Redirect:
		a.discoverRedirectTarget(p, a.pages.Load(p.RedirectTo).URL)
	case p.State == urlstate.OK && p.Kind == urlstate.KindPage:
		offer(foundOn(p, urlstate.FoundLink),
			`SELECT id FROM _link JOIN _page ON id = target WHERE source = ? AND NOT nofollow AND depth > ?`)
	case p.State == urlstate.OK:
		offer(foundOn(p, urlstate.FoundListing), `SELECT id FROM _entry JOIN _page ON id = page WHERE listing = ? AND depth > ?`)
	}
}

// discoverRedirectTarget treats the target as the page itself under another name.
func (a *Admission) discoverRedirectTarget(p *urlstate.Page, target string) int64 {
	d := discovery{kind: p.Kind, found: urlstate.FoundRedirect, via: p.ID, depth: p.Depth, hops: p.Hops + 1, urgency: urlstate.Early}
	if p.Found.Seed() && (!isDetour(p, target) || a.mayMakeDetour(p, target)) {
		d.found = urlstate.FoundSeedRedirect
		a.widenSeedArea(target)
		a.widenFolders(p.URL, target)
	}
	id, _ := a.discover(target, d)
	return id
}

// ReviewAll judges again the known URLs that discoveries have called into question.
// It may edit any page, so the caller must hold none that it has yet to save.
//
// It returns the pages that have lost their content to an exclusion since the
// last call, as they were before that. The caller must drop that content.
func (a *Admission) ReviewAll() (excluded []urlstate.Page) {
	for len(a.reviews) > 0 { // a review may ask for more
		next := a.reviews[0]
		a.reviews = a.reviews[1:]
		a.review(next)
	}
	excluded, a.reviews, a.excluded = a.excluded, nil, nil
	return excluded
}
