package urlstate

import "github.com/tiercel-crawler/tiercel/internal/visit"

// Postpone records a visit whose answer may be part of an outage, and so is not
// believed for now. The page keeps what it has.
func (p *Page) Postpone(v *visit.Visit, problem string) {
	if p.Hold.Unscheduled() && !p.Answered() {
		return // a rule has skipped it meanwhile, and stays its reason
	}
	p.VisitedAt, p.Urgency, p.Recheck = v.Started.UnixMilli(), NotQueued, RecheckNone
	if p.State == Queued {
		p.State = Error
	}
	p.Reason = "its last answer is not believed yet, as its site may have an outage: " + problem
}

// GiveUp takes a failed visit as final, since the failure has proved to last.
func (t *Transition) GiveUp(v *visit.Visit) {
	t.become(Error, t.Cause)
	t.Page.describe(v)
}
