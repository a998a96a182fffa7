package urlstate

import (
	"net/http"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// isEmpty reports whether a success came without content. Overloaded servers and
// bot filters answer so, and a 202 never has the page itself.
func isEmpty(v *visit.Visit) bool {
	switch {
	case v.Outcome != visit.Fetched && v.Outcome != visit.Declined:
		return false
	case v.Status == http.StatusAccepted, v.Status == http.StatusNoContent, v.Status == http.StatusResetContent:
		return true
	}
	return v.Document != nil && v.Document.Symptom == visit.Fetched && (v.Document.Fingerprint == 0 || v.Document.Text == "")
}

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

// GiveUp takes a failed visit as final, since an outage has shown that the failure lasts.
func (t *Transition) GiveUp(v *visit.Visit) {
	t.become(Error, t.Cause)
	t.Page.describe(v)
}
