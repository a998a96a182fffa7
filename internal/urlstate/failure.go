package urlstate

import (
	"cmp"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const (
	// LastingFailures is how many visits in a row must fail before a page is
	// given up, or steps aside as a canonical.
	LastingFailures = 3

	// longestSilence is how long a page is kept while its whole site answers nothing.
	longestSilence = 30 * 24 * time.Hour
)

// failed records a failed visit. A page that has content or redirects stays as
// it is until it is gone or the failure lasts.
func (t *Transition) failed(v *visit.Visit, outcome visit.Outcome, reason string, previousVisit int64) {
	p := &t.Page
	t.Effect = StoreFailure

	// Failures are counted to retry soon. That is worth it even after a 404, unless we made the URL up.
	p.Failures++
	p.FailingSince = cmp.Or(p.FailingSince, p.VisitedAt)
	if p.Kind.Hidden() && (outcome == visit.Gone || outcome == visit.Unusable) {
		p.forgetFailures()
	}
	if outcome == visit.Postponed {
		p.Hold = HoldRobots
	} else if t.Site.AnsweredAt >= previousVisit && p.Failures > 0 && !onlyRenderingFailed(v) {
		p.OwnFailures++
	}
	if p.Answered() && outcome != visit.Gone && !p.failureLasts() {
		p.Reason = "its last visit failed: " + reason
		return
	}

	if outcome == visit.Postponed && v.Status != 0 {
		t.become(Blocked, reason)
	} else {
		t.become(Error, reason)
	}
	if outcome != visit.Postponed {
		p.describe(v)
	}
}

// FailInHindsight takes the page's last visit for a failed one, since what it brought has proved
// to be an error page. That may be a holding page, so it is tried again as soon as after any failure.
func (p *Page) FailInHindsight(reason string) {
	p.Become(Error, reason)
	p.Failures = max(p.Failures, 1)
	p.FailingSince = cmp.Or(p.FailingSince, p.VisitedAt)
}

// onlyRenderingFailed reports whether a page was served, and nothing says that its
// content has gone. The fault may well be our browser's, or that of another host.
func onlyRenderingFailed(v *visit.Visit) bool {
	return v.Rendering != nil && v.Document == nil && !v.Rendering.DataGone
}

// failureLasts tells a broken page from an outage of its site or of our own network.
func (p *Page) failureLasts() bool {
	silentForLong := p.Failures >= LastingFailures && p.VisitedAt-p.FailingSince >= longestSilence.Milliseconds()
	return p.OwnFailures >= LastingFailures || silentForLong
}

func (p *Page) forgetFailures() {
	p.Failures, p.OwnFailures, p.FailingSince, p.Unclear = 0, 0, 0, false
}
