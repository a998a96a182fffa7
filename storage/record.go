package storage

import (
	"mime"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Batch is what one transaction stores.
type Batch struct {
	Robots []Robots
	Visits []*visit.Visit
	// Attempts are requests that settle no page: failures that will be tried
	// again, and requests for robots.txt.
	Attempts []*visit.Visit
}

// Tally counts what the visits to pages found.
type Tally struct {
	Fetched, Changed, NewCopies, Errors int
}

// Record stores a batch: for each visit its response, class, links,
// discoveries and next due time, all together.
func (w *Writer) Record(batch Batch) (Tally, error) {
	var tally Tally
	err := w.update(func() {
		for _, v := range batch.Attempts {
			w.recordAttempt(v)
		}
		for _, robots := range batch.Robots {
			w.recordRobots(robots)
		}
		w.recordVisits(batch.Visits, &tally)
		remember(w.session, memoArrivals, w.arrivals)
	})
	return tally, err
}

// recordVisits leaves the pages that have just inherited a class for last. When all
// the copies of a class go, each heir would otherwise be the next to leave.
func (w *Writer) recordVisits(visits []*visit.Visit, tally *Tally) {
	clear(w.heirs)
	var last []*visit.Visit
	for _, v := range visits {
		w.settle()
		if w.heirs[v.URL] {
			last = append(last, v)
		} else {
			w.recordVisit(v, tally)
		}
	}
	for _, v := range last {
		w.settle()
		w.recordVisit(v, tally)
	}
}

func (w *Writer) recordAttempt(v *visit.Visit) {
	w.recordPause(v)
	if known, ok := w.lookUp(v.URL); ok {
		w.logFetch(known.id, v, false)
	}
}

func (w *Writer) recordPause(v *visit.Visit) {
	if v.RetryAfter > 0 {
		until := v.Started.Add(v.Elapsed + v.RetryAfter).UnixMilli()
		w.exec(`UPDATE host SET paused_until = max(paused_until, ?) WHERE id = ?`, until, w.hostOf(v.URL).id)
	}
}

func (w *Writer) logFetch(id int64, v *visit.Visit, changed bool) {
	w.exec(`INSERT OR FAIL INTO fetch_log (at, page, status, changed, layer, elapsed)
		VALUES (?1, ?2, nullif(?3, 0), ?4, (SELECT layer FROM page WHERE id = ?2), ?5)`,
		v.Started.UnixMilli(), id, v.Status, changed, v.Elapsed.Milliseconds())
}

func (w *Writer) recordVisit(v *visit.Visit, tally *Tally) {
	known, ok := w.lookUp(v.URL)
	if !ok {
		return
	}
	w.recordPause(v)
	var before, after page
	var reading reading
	w.edit(known.id, func(p *page) {
		before = *p
		reading = w.apply(p, v)
		if before.hold == holdScope { // it fell out of scope while it was being fetched
			w.rejudge(p, inTurn)
		}
		after = *p
	})
	p := &after
	changed := p.changeCount > before.changeCount
	if v.Outcome.Requested() {
		w.logFetch(p.id, v, changed)
	}

	isCopy := false
	if p.state == stateOK && reading.document != nil {
		isCopy = w.classify(p, &before, reading.document)
	} else if p.failures == lastingFailures {
		w.reconsiderMember(p.id)
	}
	w.learnParams(p, &before, reading.newURLs)
	w.watchForSoftErrors(p, reading)
	w.weighLastmod(p, &before)

	if p.kind == kindPage && v.Outcome.Requested() {
		tally.Fetched++
		tally.Changed += count(changed)
		tally.NewCopies += count(isCopy)
		tally.Errors += count(p.state == stateError || p.failures > 0)
	}
}

// reading is what a visit gave that is used once its page has been saved.
type reading struct {
	document *visit.Document
	newURLs  []string
}

// apply changes a page's facts to what a visit found.
func (w *Writer) apply(p *page, v *visit.Visit) reading {
	previousTurn := p.visitedAt
	p.visitedAt = v.Started.UnixMilli()
	p.urgency, p.hurried, p.hold = notQueued, unhurried, holdNone
	if p.state != stateRedirect {
		p.redirectTo = 0
	}
	if v.Outcome.Requested() {
		p.fetchedAt = p.visitedAt
		p.fetchCount++
	}

	var r reading
	switch outcome, reason := w.interpret(p, v); outcome {
	case visit.Fetched:
		w.noteAnswer(p, v)
		if v.Listing != nil {
			w.storeListing(p, v)
		} else {
			r = w.storeDocument(p, v)
		}
	case visit.Unchanged:
		w.noteSuccess(p)
		w.refreshResponse(p, v)
		w.observe(p, false)
	case visit.Redirected:
		w.storeRedirect(p, v)
	case visit.Declined:
		w.noteAnswer(p, v)
		w.turnInto(p, stateSkipped, reason)
	case visit.Private:
		if p.worthKeeping() { // a VPN or a forgotten setting must not cost it its content
			w.storeFailure(p, v, visit.Postponed, reason, previousTurn)
		} else {
			w.turnInto(p, stateSkipped, reason)
			p.hold = holdPrivate
		}
	case visit.Disallowed:
		w.turnInto(p, stateBlocked, reason)
		p.forgetFailures()
	default:
		w.storeFailure(p, v, outcome, reason, previousTurn)
		if v.Listing != nil {
			for _, entry := range v.Listing.Entries {
				w.discoverEntry(p, entry, false)
			}
		}
	}
	return r
}

// interpret returns what a visit means for this page, which may be less than it seemed.
func (w *Writer) interpret(p *page, v *visit.Visit) (visit.Outcome, string) {
	switch {
	case v.Outcome == visit.Unchanged && p.state != stateOK:
		return visit.Failed, "the server said that it is unchanged, but no copy is stored"
	case p.kind == kindProbe && v.Outcome.Requested() && !v.Outcome.Passing():
		w.editOrigin(p.url).errorShape = probeShape(v)
		return visit.Declined, "a probe for soft 404s"
	case v.Document == nil:
		return v.Outcome, v.Reason
	case p.kind != kindPage && p.found != foundSeed && p.found != foundGuessedSeed:
		return visit.Gone, "it is not a sitemap or feed"
	}
	return w.symptom(p, v.Document)
}

// noteAnswer records the status and type of an answer that is no failure.
func (w *Writer) noteAnswer(p *page, v *visit.Visit) {
	p.describe(v)
	w.noteSuccess(p)
}

func (p *page) describe(v *visit.Visit) {
	p.status = v.Status
	p.contentType, _, _ = mime.ParseMediaType(v.Header.Get("Content-Type")) // a malformed type is no type
}

func (w *Writer) noteSuccess(p *page) {
	if p.failures > 0 && p.state == stateOK {
		p.reason = p.note
	}
	p.forgetFailures()
	if p.kind != kindPage && !p.found.seed() {
		return
	}
	o := w.editOrigin(p.url)
	o.answeredAt = max(o.answeredAt, p.visitedAt)
}

// observe adds to what is known of how often a page changes.
func (w *Writer) observe(p *page, changed bool) {
	if p.checkedAt != 0 {
		p.history = w.planner.policy.Observe(p.history, time.Duration(p.visitedAt-p.checkedAt)*time.Millisecond, changed)
	}
	p.checkedAt = p.visitedAt
	if changed {
		p.changedAt = p.visitedAt
		p.changeCount++
	}
}

// turnInto gives a page a state in which it has no content.
func (w *Writer) turnInto(p *page, s state, reason string) {
	w.withdraw(p, "the canonical is gone: "+reason)
	p.state, p.reason, p.redirectTo = s, reason, 0
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
