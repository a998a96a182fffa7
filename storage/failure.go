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
// stays as it is until the failure is final or lasts.
func (w *Writer) storeFailure(p *page, v *visit.Visit, outcome visit.Outcome, reason string, previousTurn int64) {
	// A page that once worked may come back soon even from a 404.
	if outcome != visit.Gone || p.checkedAt != 0 {
		if p.failures++; p.failures == 1 {
			p.failingFrom = p.visitedAt
		}
	} else {
		p.failures, p.failingFrom = 0, 0
	}
	if outcome == visit.Postponed {
		p.hold = holdOutage
	}
	worthKeeping := p.state == stateOK || p.state == stateRedirect
	if worthKeeping && outcome != visit.Gone && !w.failureLasts(p, outcome, previousTurn) {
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
	if p.found == foundGuessedSeed && p.checkedAt == 0 && v.Status == 0 {
		w.fallBackToHTTP(p)
	}
}

// failureLasts tells a broken page from an outage of its site or of our own
// network: the site must have served something else since the page last failed.
func (w *Writer) failureLasts(p *page, outcome visit.Outcome, previousTurn int64) bool {
	if p.failures < lastingFailures {
		return false
	}
	siteIsUp := outcome != visit.Postponed && w.originOf(p.url).answeredAt >= previousTurn
	return siteIsUp || p.visitedAt-p.failingFrom >= longestOutage.Milliseconds()
}
