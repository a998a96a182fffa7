package storage

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const (
	// lastingFailures is how many visits in a row must fail before a page is
	// given up, or steps aside as a canonical.
	lastingFailures = 3

	// longestOutage is how long a page outlives a site that answers nothing.
	longestOutage = 30 * 24 * time.Hour
)

// storeFailure records a failed visit. A page that has content or redirects
// stays as it is until it is gone or the failure lasts.
func (w *Writer) storeFailure(p *page, v *visit.Visit, outcome visit.Outcome, reason string, previousTurn int64) {
	// A page that once worked may come back soon even from a 404.
	if final := outcome == visit.Gone || outcome == visit.Unusable; final && p.checkedAt == 0 && p.state != stateRedirect {
		p.forgetFailures()
	} else if p.failures++; p.failures == 1 {
		p.failingFrom = p.visitedAt
	}
	if outcome == visit.Postponed {
		p.hold = holdOutage
	} else if w.originOf(p.url).answeredAt >= previousTurn && p.failures > 0 {
		p.strikes++
	}
	if p.worthKeeping() && outcome != visit.Gone && !p.failureLasts() {
		p.reason = "its last visit failed: " + reason
		return
	}

	if outcome == visit.Postponed && v.Status != 0 {
		w.turnInto(p, stateBlocked, reason)
	} else {
		w.turnInto(p, stateError, reason)
	}
	if outcome != visit.Postponed {
		p.describe(v)
	}
	if p.checkedAt == 0 && v.Status == 0 {
		w.tryOtherScheme(p)
	}
}

func (p *page) worthKeeping() bool { return p.state == stateOK || p.state == stateRedirect }

// failureLasts tells a broken page from an outage of its site or of our own network.
func (p *page) failureLasts() bool {
	return p.strikes >= lastingFailures || p.failures >= lastingFailures && p.visitedAt-p.failingFrom >= longestOutage.Milliseconds()
}

func (p *page) forgetFailures() { p.failures, p.strikes, p.failingFrom = 0, 0, 0 }
