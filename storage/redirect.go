package storage

import (
	"net/http"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

func (w *Writer) storeRedirect(p *page, v *visit.Visit) {
	worked, formerTarget := p.worthKeeping(), p.redirectTo
	w.withdraw(p, "the canonical now redirects")
	w.noteAnswer(p, v)
	p.state, p.reason = stateRedirect, ""
	p.redirectTo = w.discoverRedirectTarget(p, v.Location)

	circle := w.ids(`
		WITH RECURSIVE onward(id) AS (
			SELECT ?1 UNION SELECT redirect_to FROM onward JOIN page USING (id) WHERE state = ?3 AND id <> ?2)
		SELECT id FROM onward WHERE EXISTS (SELECT 1 FROM onward WHERE id = ?2)`, p.redirectTo, p.id, stateRedirect)
	// When a page moves, what is stored of its new address may be from before the move.
	moved := worked && p.redirectTo != formerTarget
	if len(circle) == 0 {
		if moved {
			w.recheckError(p.redirectTo)
		}
		return
	}
	if moved && p.redirectTo != p.id {
		for _, id := range slices.DeleteFunc(circle, func(id int64) bool { return id == p.id }) {
			w.edit(id, func(hop *page) { w.enqueue(hop, prompt) })
		}
		return
	}
	// A cookie gate sends the visitor back to where it came from.
	if (len(v.SetCookies) > 0 || v.SentCookie) && p.redirectTo != p.id && w.mayRetryCircle(circle) {
		w.edit(p.redirectTo, func(gate *page) { w.enqueue(gate, prompt) })
		return
	}
	// The view redirect_chains reads this reason.
	w.turnInto(p, stateError, "a redirect loop, through "+v.Location)
}

// recheckError makes a page due if it is an error.
func (w *Writer) recheckError(id int64) {
	if w.exec(`UPDATE page SET hurried = ? WHERE id = ? AND state = ? AND due IS NOT NULL`, hurriedForRecheck, id, stateError) > 0 {
		w.touch(id)
	}
}

// mayRetryCircle counts a try at a circle of redirects. Its pages share one
// count, which starts again when any of them gives a document.
func (w *Writer) mayRetryCircle(circle []int64) bool {
	const maxCircles = 10_000
	tries := w.circleTries[circle[0]]
	if tries == nil {
		if tries = new(int); w.circleTries == nil || len(w.circleTries) > maxCircles {
			w.circleTries = map[int64]*int{}
		}
	}
	for _, id := range circle {
		w.circleTries[id] = tries
	}
	*tries++
	return *tries <= 2*len(circle)
}

// discoverRedirectTarget treats the target as the page itself under another name.
func (w *Writer) discoverRedirectTarget(p *page, target string) int64 {
	s := sighting{kind: p.kind, found: foundRedirect, via: p.id, depth: p.depth, hops: p.hops + 1, urgency: early}
	if p.found.seed() {
		s.found = foundSeedRedirect
		w.widenArea(target)
	}
	id, _ := w.discover(target, s)
	return id
}

// forwards reports whether links to the page count for another. A meta refresh
// has the status 200, and is taken as permanent.
func (p *page) forwards() bool {
	if p.state == stateRedirect {
		return !isTemporaryRedirect(p.status)
	}
	return p.hold == holdParam
}

func isTemporaryRedirect(status int) bool {
	return status/100 == 3 && status != http.StatusMovedPermanently && status != http.StatusPermanentRedirect
}

// landingOf returns the page that links to a page count for, which is mostly itself.
func (w *Writer) landingOf(id int64) int64 {
	return w.number(`SELECT ifnull(lands_on, id) FROM page WHERE id = ?`, id)
}

// relink keeps lands_on true for a page that has been saved, and for those that forward to it.
func (w *Writer) relink(p *page) {
	var landsOn int64
	if p.forwards() {
		landsOn = w.landingOf(p.redirectTo)
	}
	if landsOn == p.landsOn {
		return
	}
	p.landsOn = landsOn
	w.exec(`UPDATE page SET lands_on = nullif(?, 0) WHERE id = ?`, landsOn, p.id)
	w.exec(`
		WITH RECURSIVE upstream(id) AS (
			SELECT ?1 UNION SELECT page.id FROM upstream JOIN page ON redirect_to = upstream.id WHERE lands_on IS NOT NULL)
		UPDATE page SET lands_on = ifnull(nullif(?2, 0), ?1) WHERE id IN upstream AND id <> ?1`, p.id, landsOn)
}
