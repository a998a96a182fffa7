package frontier

import (
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// judge applies the scope rules. The cap on a host's pages concerns only those
// that the crawl has not taken yet.
func (f *Frontier) judge(p *urlstate.Page) (scope.Verdict, string) {
	candidate := scope.Candidate{
		URL:         p.URL,
		InSeedArea:  f.Hosts.inSeedArea(p.URL) || f.isSitemapOfASite(p),
		Seed:        p.Found.Seed() || p.Kind == urlstate.KindProbe,
		Auxiliary:   p.Kind != urlstate.KindPage,
		Nofollow:    p.Found == urlstate.FoundNofollow,
		DeadEnd:     p.Found == urlstate.FoundDeadEnd,
		CommentFeed: p.Found == urlstate.FoundCommentFeed,
		Combination: p.Found == urlstate.FoundCombination,
		Forgotten:   p.Found == urlstate.FoundNoMore,
		Depth:       p.Depth,
		Redirects:   p.Hops,
	}
	if p.VisitedAt == 0 && p.Urgency == urlstate.NotQueued {
		candidate.HostPages = f.Hosts.originOf(p.URL).host.admitted
	}
	verdict, reason := scope.Judge(&f.settings.Scope, candidate)
	isListing := p.Kind == urlstate.KindListing || p.Kind == urlstate.KindGuess
	if verdict == scope.Admitted && isListing && !p.Found.Seed() && !f.settings.Scope.Sitemaps {
		return scope.Skipped, "sitemaps and feeds are off (scope.sitemaps)"
	}
	return verdict, reason
}

// isSitemapOfASite reports whether a robots.txt of the crawl leads to a listing.
// The sitemap protocol lets such a listing be on any host.
func (f *Frontier) isSitemapOfASite(p *urlstate.Page) bool {
	if p.Kind != urlstate.KindListing || p.Depth < scope.Unlinked {
		return false
	}
	return p.Found == urlstate.FoundByCrawler || p.Found == urlstate.FoundRedirect ||
		p.Found == urlstate.FoundListing && weburl.Origin(f.Pages.Load(p.Via).URL) == weburl.Origin(p.URL)
}

// enqueue puts a page, which has no content, in its host's backlog.
func (f *Frontier) enqueue(p *urlstate.Page, urgency urlstate.Urgency) {
	h := f.Hosts.edit(p.URL)
	h.crawled = true
	if p.Kind == urlstate.KindPage && p.VisitedAt == 0 && p.Urgency == urlstate.NotQueued {
		h.admitted++
	}
	p.State, p.Hold, p.Reason, p.RedirectTo = urlstate.Queued, urlstate.HoldNone, "", 0
	p.Urgency = max(p.Urgency, urgency)
	if p.Layer, _ = f.settings.Layers.Pin(p.URL); p.Layer == scheduler.Realtime {
		p.Urgency = urlstate.Immediate
	}
	f.Planner.wake(h.id)
}

// dequeue takes a page out of the backlog, and out of its host's count if it was never visited.
func (f *Frontier) dequeue(p *urlstate.Page) {
	if p.Kind == urlstate.KindPage && p.VisitedAt == 0 && p.Urgency != urlstate.NotQueued {
		f.Hosts.edit(p.URL).admitted--
	}
	p.Urgency = urlstate.NotQueued
}

// refuse keeps a page out of the crawl until the scope changes.
func refuse(p *urlstate.Page, verdict scope.Verdict, reason string) {
	state := urlstate.Skipped
	if verdict == scope.External {
		state = urlstate.External
	}
	p.Become(state, reason)
	p.Hold = urlstate.HoldScope
}

// rejudge applies the scope rules to a known page. One that has been fetched
// and falls out of scope keeps its data, unless it is excluded by name: a
// forgotten flag must not empty a corpus.
func (f *Frontier) rejudge(p *urlstate.Page, urgency urlstate.Urgency) {
	if p.Kind == urlstate.KindAbandoned {
		return
	}
	verdict, reason := f.judge(p)
	unfetched := p.State == urlstate.Queued ||
		p.Hold.Unscheduled() && (p.State == urlstate.Skipped || p.State == urlstate.External)
	switch {
	case verdict == scope.Admitted && unfetched:
		wasHeld := p.State != urlstate.Queued
		f.enqueue(p, urgency)
		if wasHeld {
			f.applyParamRules(p)
		}
	case verdict == scope.Admitted && p.Hold == urlstate.HoldScope:
		p.Hold = urlstate.HoldNone
		if p.Answered() {
			p.Reason = p.Note
		}
	case verdict == scope.Admitted:
	case unfetched || verdict == scope.Excluded:
		if p.State == urlstate.OK {
			f.excluded = append(f.excluded, *p)
		}
		f.dequeue(p)
		refuse(p, verdict, reason)
	default:
		p.Hold = urlstate.HoldScope
		if p.Answered() {
			p.Reason = "no longer fetched: " + reason
		}
	}
}

// Review asks for the scope rules to be applied to a page again, at the next Flush.
func (f *Frontier) Review(id int64) { f.reviews = append(f.reviews, review{id: id}) }

// widenSeedArea takes a URL's site into the crawl, with the known URLs that were kept out of it.
func (f *Frontier) widenSeedArea(url string) {
	for _, name := range f.Hosts.widenSeedArea(url) {
		f.reviewHost(name)
	}
}

// reviewHost asks for a review of the URLs of a host name that are out of scope or private.
func (f *Frontier) reviewHost(name string) {
	if f.db.Int(`SELECT 1 FROM _host WHERE name = ?`, name) == 0 {
		return
	}
	if strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	for _, scheme := range []string{"http://", "https://"} {
		// The name is followed by a slash or a colon, and in ASCII only digits lie between those two.
		f.reviewWhere(`url >= ?1 || '/' AND url < ?1 || ';' AND hold IN ({hold.scope}, {hold.private})`, scheme+name)
	}
}
