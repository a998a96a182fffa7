package storage

import (
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// sighting is one way of coming upon a URL.
type sighting struct {
	kind        kind
	found       found
	via         int64
	depth, hops int
	urgency     urgency
}

// sighting describes the URLs that a page leads to.
func (p *page) sighting(how found) sighting {
	s := sighting{found: how, via: p.id, depth: p.depth + 1, urgency: inTurn}
	if p.layer == scheduler.Realtime {
		s.urgency = prompt
	}
	return s
}

// improves reports whether a sighting of a known URL is better than those before.
func (s sighting) improves(known summary) bool {
	switch {
	case s.kind.hidden():
		return false
	case known.provisional && s.kind == kindPage:
		return true
	case s.found.strength() != known.found.strength():
		return s.found.strength() > known.found.strength()
	}
	return s.depth < int(known.depth)
}

// rediscovery is a known page to judge again, by a better sighting if there is one.
type rediscovery struct {
	id     int64
	better *sighting
}

// discover returns the id of a URL, adding it if it is new.
func (w *Writer) discover(url string, s sighting) (id int64, isNew bool) {
	if known, ok := w.lookUp(url); ok {
		if s.improves(known) || s.kind == kindListing && (known.provisional || known.passedOver) {
			better := s
			w.rediscovered = append(w.rediscovered, rediscovery{known.id, &better})
		}
		return known.id, false
	}

	p := &page{
		url: url, host: w.originOf(url).host.id,
		kind: s.kind, found: s.found, via: s.via, depth: s.depth, hops: s.hops,
	}
	if verdict, reason := w.judge(p); verdict == scope.Admitted {
		w.enqueue(p, s.urgency)
	} else {
		p.refuse(verdict, reason)
	}
	p.id = w.insert(`
		INSERT OR FAIL INTO page (url, host, kind, state, hold, reason, found, via, depth, hops, first_seen, urgency, layer)
		VALUES (?, ?, ?, ?, ?, nullif(?, ''), ?, nullif(?, 0), ?, ?, ?, nullif(?, 0), ?)`,
		p.url, p.host, p.kind, p.state, p.hold, p.reason, p.found, p.via, p.depth, p.hops, w.now, p.urgency, p.layer)
	w.known.put(url, p.summary())
	if p.state == stateQueued {
		w.graphChanged()
		if w.applyParamRules(p) {
			w.save(p)
		}
	}
	return p.id, true
}

func (w *Writer) rediscover(r rediscovery) {
	w.edit(r.id, func(p *page) {
		s := r.better
		if s == nil {
			w.rejudge(p, inTurn)
			return
		}
		if p.kind == kindGuess && s.kind == kindListing {
			p.kind = kindListing
		}
		if p.passedOver() && s.kind == kindListing {
			p.kind = kindListing
			w.rejudge(p, s.urgency)
		}
		if !s.improves(p.summary()) {
			return
		}
		if p.summary().provisional && s.kind == kindPage {
			p.kind = kindPage
			w.enqueue(p, s.urgency)
		}
		closer := s.depth < p.depth
		p.found, p.via, p.depth, p.hops = s.found, s.via, s.depth, s.hops
		w.rejudge(p, s.urgency)
		if closer || p.found.seed() {
			w.passOnDepth(p)
		}
	})
}

// passOnDepth lets the URLs that a page leads to share its shorter way from a seed.
func (w *Writer) passOnDepth(p *page) {
	offer := func(s sighting, query string) {
		for _, id := range w.ids(query, p.id, s.depth) {
			w.rediscovered = append(w.rediscovered, rediscovery{id, &s})
		}
	}
	switch {
	case p.state == stateRedirect:
		w.discoverRedirectTarget(p, w.load(p.redirectTo).url)
	case p.state == stateOK && p.kind == kindPage:
		offer(p.sighting(foundLink),
			`SELECT id FROM link JOIN page ON id = target WHERE source = ? AND NOT nofollow AND depth > ?`)
	case p.state == stateOK:
		offer(p.sighting(foundListing), `SELECT id FROM entry JOIN page ON id = page WHERE listing = ? AND depth > ?`)
	}
}
