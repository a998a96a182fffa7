package storage

import (
	"context"
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// judge applies the scope rules. The cap on a host's pages concerns only those
// that the crawl has not taken yet.
func (w *Writer) judge(p *page) (scope.Verdict, string) {
	candidate := scope.Candidate{
		URL:        p.url,
		InSeedArea: w.inSeedArea(p.url) || w.isSitemapOfASite(p),
		Seed:       p.found.seed() || p.kind == kindProbe,
		Auxiliary:  p.kind != kindPage,
		Nofollow:   p.found == foundNofollow,
		DeadEnd:    p.found == foundDeadEnd,
		Depth:      p.depth,
		Redirects:  p.hops,
	}
	if p.visitedAt == 0 && p.urgency == notQueued {
		candidate.HostPages = w.originOf(p.url).host.admitted
	}
	verdict, reason := scope.Judge(&w.settings.Scope, candidate)
	unwanted := p.kind == kindListing || p.kind == kindGuess
	if verdict == scope.Admitted && unwanted && !p.found.seed() && !w.settings.Scope.Sitemaps {
		return scope.Skipped, "sitemaps and feeds are off (scope.sitemaps)"
	}
	return verdict, reason
}

// isSitemapOfASite reports whether a robots.txt of the crawl leads to a listing,
// which the sitemap protocol lets it keep on any host.
func (w *Writer) isSitemapOfASite(p *page) bool {
	if p.kind != kindListing || p.depth < scope.Unlinked {
		return false
	}
	return p.found == foundByCrawler || p.found == foundRedirect ||
		p.found == foundListing && weburl.Origin(w.load(p.via).url) == weburl.Origin(p.url)
}

// enqueue puts a page, which has no content, in its host's backlog.
func (w *Writer) enqueue(p *page, u urgency) {
	h := w.editHost(p.url)
	h.crawled = true
	if p.kind == kindPage && p.visitedAt == 0 && p.urgency == notQueued {
		h.admitted++
	}
	p.state, p.hold, p.reason, p.redirectTo = stateQueued, holdNone, "", 0
	p.urgency = max(p.urgency, u)
	if p.layer, _ = w.settings.Layers.Pin(p.url); p.layer == scheduler.Realtime {
		p.urgency = prompt
	}
	w.wake(h.id)
}

// dequeue gives back the place that enqueue took.
func (w *Writer) dequeue(p *page) {
	if p.kind == kindPage && p.visitedAt == 0 && p.urgency != notQueued {
		w.editHost(p.url).admitted--
	}
	p.urgency = notQueued
}

func (p *page) refuse(verdict scope.Verdict, reason string) {
	p.state, p.hold, p.reason, p.redirectTo = stateSkipped, holdScope, reason, 0
	if verdict == scope.External {
		p.state = stateExternal
	}
}

// rejudge applies the scope rules to a known page. One that has been fetched
// and falls out of scope keeps its data, unless it is excluded by name: a
// forgotten flag must not empty a corpus.
func (w *Writer) rejudge(p *page, u urgency) {
	if p.kind == kindAbandoned {
		return
	}
	verdict, reason := w.judge(p)
	unfetched := p.state == stateQueued || p.hold.unscheduled() && (p.state == stateSkipped || p.state == stateExternal)
	switch {
	case verdict == scope.Admitted && unfetched:
		wasHeld := p.state != stateQueued
		w.enqueue(p, u)
		if wasHeld {
			w.applyParamRules(p)
		}
	case verdict == scope.Admitted && p.hold == holdScope:
		p.hold = holdNone
		if p.worthKeeping() {
			p.reason = p.note
		}
	case verdict == scope.Admitted:
	case unfetched || verdict == scope.Excluded:
		w.withdraw(p, "the canonical is excluded from the crawl")
		w.dequeue(p)
		p.refuse(verdict, reason)
	default:
		p.hold = holdScope
		if p.worthKeeping() {
			p.reason = "no longer fetched: " + reason
		}
	}
}

// Rescope judges all known URLs again if the settings that admit them have
// changed since it last ran, and reports whether they had.
func (w *Writer) Rescope(ctx context.Context) (changed bool, err error) {
	var current, stored string
	err = w.update(func() {
		w.reviveIfRobotsReadDifferently()
		current, stored = scopeSignature(w.settings), recall[string](w.session, memoScope)
		if current == stored {
			return
		}
		remember(w.session, memoScope, "unfinished")
		// Queued pages apply for their places again, oldest first.
		w.exec(`UPDATE host SET admitted = 0 WHERE admitted <> 0`)
		w.exec(`UPDATE host SET admitted = visited.pages
			FROM (SELECT host, count(*) AS pages FROM page WHERE kind = ? AND visited_at IS NOT NULL GROUP BY host) visited
			WHERE id = visited.host`, kindPage)
		w.places = newPlaces()
	})
	if err != nil || current == stored {
		return false, err
	}
	err = w.inChunks(ctx, "page", func(from, to int64) {
		for _, id := range w.ids(`SELECT id FROM page WHERE id > ? AND id <= ?`, from, to) {
			w.edit(id, func(p *page) {
				u := max(p.urgency, inTurn)
				p.urgency = notQueued
				w.rejudge(p, u)
			})
		}
	})
	if err != nil {
		return true, err
	}
	return stored != "", w.update(func() { remember(w.session, memoScope, current) })
}

func scopeSignature(c *config.Config) string {
	s := c.Scope
	s.DropParams = nil // it bears only on URLs that are found later
	return fmt.Sprint(s, c.Fetch.AllowPrivate, c.Dedup.LearnParams, pinsSignature(c))
}

func pinsSignature(c *config.Config) string {
	var pins []string
	for _, pin := range c.Layers.Pins {
		pins = append(pins, pin.Match.String(), pin.Layer.String())
	}
	return fmt.Sprintf("%q", pins)
}
