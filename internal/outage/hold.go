package outage

import (
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

// HealthChecks is how many held pages of a site keep being tried often, to notice its
// recovery. The others back off as after failures, which spares a large site.
const HealthChecks = 3

// Hold is an outage of a site. Its zero value is none.
type Hold struct {
	Since   time.Time
	Problem string
	// Accepted means that the outage has lasted, so the site's answers are
	// believed until each of its documents has been fetched once more.
	Accepted bool
}

// Notice tells of an event at a site.
type Notice struct {
	Origin  string
	Event   Event
	Problem string
}

// Active reports whether the site's pages are being kept as they are.
func (h Hold) Active() bool { return !h.Since.IsZero() && !h.Accepted }

// End returns when a hold of the given length runs out.
func (h Hold) End(length time.Duration) time.Time { return h.Since.Add(length) }

// Retry returns when to ask again for a held page whose last tries were not
// believed. No page waits beyond the end of the hold.
func (h Hold) Retry(policy scheduler.Policy, length time.Duration, tries int, isHealthCheck bool, now time.Time) time.Time {
	if isHealthCheck {
		tries = min(tries, 2)
	}
	at := now.Add(policy.Backoff(tries))
	if end := h.End(length); end.After(now) && end.Before(at) {
		return end
	}
	return at
}
