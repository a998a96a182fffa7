package storage

import (
	"reflect"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

// The numbers of all these enumerations are stored, and views depend on them.

type kind uint8

const (
	kindPage      kind = iota
	kindListing        // a sitemap or feed
	kindGuess          // /sitemap.xml, until it proves to be one
	kindProbe          // a made-up path, to learn what the site's error page looks like
	kindAbandoned      // the https form of a seed without a scheme, on a host without https
)

// hidden reports whether the URL is the crawler's own idea, which views leave out.
func (k kind) hidden() bool { return k >= kindGuess }

type state uint8

const (
	stateQueued state = iota
	stateOK
	stateRedirect
	stateError
	stateBlocked
	stateSkipped
	stateExternal
)

// hold is what keeps a page from being fetched, and so what would release it.
type hold uint8

const (
	holdNone    hold = iota
	holdScope        // the scope rules
	holdPrivate      // its address is private
	holdParam        // a learned parameter rule
	holdOutage       // its robots.txt is out of reach; it keeps a due time
)

// unscheduled reports whether the hold leaves a page without a due time.
func (h hold) unscheduled() bool { return h != holdNone && h != holdOutage }

// found is how a URL came to be known.
type found uint8

const (
	foundSeed         found = iota
	foundGuessedSeed        // given without a scheme
	foundSeedRedirect       // a seed redirects to it
	foundLink
	foundRedirect
	foundCanonical
	foundListing
	foundByCrawler // named in robots.txt, or made up
	foundNofollow
	foundDeadEnd // linked from a chain that brings nothing new
)

func (f found) seed() bool { return f <= foundSeedRedirect }

// strength orders the ways of being found by how much they entitle a URL to.
func (f found) strength() int {
	switch f {
	case foundSeed, foundGuessedSeed:
		return 3
	case foundSeedRedirect:
		return 2
	case foundNofollow, foundDeadEnd:
		return 0
	default:
		return 1
	}
}

// urgency orders a host's backlog, ahead of rank.
type urgency uint8

const (
	notQueued urgency = iota
	inTurn
	early
	prompt
)

// hurry is why a page is due ahead of its plan.
type hurry uint8

const (
	unhurried hurry = iota
	hurriedForRecheck
	hurriedByLastmod
)

// page is the facts about a URL, with zero for NULL. The rest of its row has
// other owners: the DupServer writes content, the redirect code lands_on, the
// planner layer and due, and the rank job rank.
type page struct {
	id, host int64
	url      string
	kind     kind
	state    state
	hold     hold
	reason   string
	note     string

	found       found
	via         int64
	depth, hops int

	urgency     urgency
	hurried     hurry
	history     scheduler.History
	failures    int
	strikes     int
	failingFrom int64

	arrival, visitedAt, fetchedAt, checkedAt, changedAt int64
	fetchCount, changeCount                             int

	status      int
	contentType string
	redirectTo  int64

	title, declaredURL string
	noindex            bool
	declared           int64
	text, oldText      int64
	shape, linksHash   int64

	// Read but not saved.
	layer   scheduler.Layer
	landsOn int64
}

// load returns a page, which is blank if the session has failed.
func (w *Writer) load(id int64) *page {
	p := &page{id: id}
	w.get(`
		SELECT url, host, kind, state, hold, reason, note, found, via, depth, hops,
			urgency, hurried, history, failures, strikes, failing_from,
			arrival, visited_at, fetched_at, checked_at,
			changed_at, fetch_count, change_count,
			status, content_type, redirect_to,
			title, declared_url, noindex, declared,
			text, old_text, shape, links_hash,
			layer, lands_on
		FROM page WHERE id = ?`, args{id},
		&p.url, &p.host, &p.kind, &p.state, &p.hold, &p.reason, &p.note, &p.found, &p.via, &p.depth, &p.hops,
		&p.urgency, &p.hurried, &p.history, &p.failures, &p.strikes, &p.failingFrom,
		&p.arrival, &p.visitedAt, &p.fetchedAt, &p.checkedAt,
		&p.changedAt, &p.fetchCount, &p.changeCount,
		&p.status, &p.contentType, &p.redirectTo,
		&p.title, &p.declaredURL, &p.noindex, &p.declared,
		&p.text, &p.oldText, &p.shape, &p.linksHash,
		&p.layer, &p.landsOn)
	return p
}

// save stores a page's facts. What follows from them is done by settle.
func (w *Writer) save(p *page) {
	w.exec(`
		UPDATE OR FAIL page SET kind = ?, state = ?, hold = ?, reason = nullif(?, ''), note = nullif(?, ''),
			found = ?, via = nullif(?, 0), depth = ?, hops = ?,
			urgency = nullif(?, 0), hurried = ?, history = ?, failures = ?, strikes = ?, failing_from = nullif(?, 0),
			arrival = nullif(?, 0), visited_at = nullif(?, 0), fetched_at = nullif(?, 0), checked_at = nullif(?, 0),
			changed_at = nullif(?, 0), fetch_count = ?, change_count = ?,
			status = nullif(?, 0), content_type = nullif(?, ''), redirect_to = nullif(?, 0),
			title = nullif(?, ''), declared_url = nullif(?, ''), noindex = ?, declared = nullif(?, 0),
			text = nullif(?, 0), old_text = nullif(?, 0), shape = nullif(?, 0), links_hash = nullif(?, 0)
		WHERE id = ?`,
		p.kind, p.state, p.hold, p.reason, p.note,
		p.found, p.via, p.depth, p.hops,
		p.urgency, p.hurried, []byte(p.history), p.failures, p.strikes, p.failingFrom,
		p.arrival, p.visitedAt, p.fetchedAt, p.checkedAt,
		p.changedAt, p.fetchCount, p.changeCount,
		p.status, p.contentType, p.redirectTo,
		p.title, p.declaredURL, p.noindex, p.declared,
		p.text, p.oldText, p.shape, p.linksHash,
		p.id)
	w.known.put(p.url, p.summary())
	w.relink(p)
	w.touch(p.id)
}

// edit loads a page, changes it and, if that made a difference, saves it.
func (w *Writer) edit(id int64, change func(*page)) {
	p := w.load(id)
	if w.err != nil {
		return
	}
	before := *p
	if change(p); reflect.DeepEqual(*p, before) {
		return
	}
	w.save(p)
	if p.graphRole() != before.graphRole() {
		w.graphChanged()
	}
}

// graphRole is all that the link graph takes from a page, but for its links.
type graphRole struct {
	node      bool
	forwards  bool
	continues int64
}

func (p *page) graphRole() graphRole {
	live := p.state == stateQueued || p.state == stateOK || p.state == stateRedirect && !p.forwards()
	return graphRole{node: live && p.kind == kindPage, forwards: p.forwards(), continues: p.redirectTo}
}
