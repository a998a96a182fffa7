package crawler

import (
	"net/http"
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

const (
	firstRetryWait   = 250 * time.Millisecond
	longestRetryWait = 30 * time.Second
	// maxSelfRedirects is how often a page may redirect to itself with a new cookie or a dropped parameter.
	maxSelfRedirects = 3
)

// retries holds the claims of pages that are to be tried again in this run.
// Such a page is still due in the database, so releasing its claim queues it again.
type retries struct {
	tries   map[int64]int // by page
	waiting []retry       // soonest first
}

type retry struct {
	claim scheduler.Turn
	at    time.Time
}

// shouldRetry reports whether a visit should be made again, and after what wait.
func (r *retries) shouldRetry(claim scheduler.Turn, v *visit.Visit, newCookie bool, allowed int) (time.Duration, bool) {
	tries := r.tries[claim.Page]
	wait := min(firstRetryWait<<min(tries, 10), longestRetryWait)
	redirectsToItself := v.Outcome == visit.Redirected && v.Location == v.URL
	switch {
	case redirectsToItself && (newCookie || v.ExactLocation != ""):
		wait, allowed = 0, maxSelfRedirects
	case v.RetryAfter > 0:
		allowed *= 2 // the host is only busy, and nothing is wrong with the page
	case !v.Outcome.Passing(), v.Outcome == visit.Failed && isClientError(v.Status):
		allowed = 0
	}
	if tries >= allowed {
		r.forget(claim)
		return 0, false
	}
	r.tries[claim.Page]++
	return wait, true
}

// isClientError reports whether a status is one that asking again at once will not change.
func isClientError(status int) bool {
	return status/100 == 4 && status != http.StatusRequestTimeout
}

func (r *retries) forget(claim scheduler.Turn) { delete(r.tries, claim.Page) }

func (r *retries) wait(claim scheduler.Turn, at time.Time) {
	i, _ := slices.BinarySearchFunc(r.waiting, at, func(w retry, at time.Time) int { return w.at.Compare(at) })
	r.waiting = slices.Insert(r.waiting, i, retry{claim, at})
}

// due removes and returns the claims whose wait is over.
func (r *retries) due(now time.Time) (claims []scheduler.Turn) {
	for len(r.waiting) > 0 && !r.waiting[0].at.After(now) {
		claims, r.waiting = append(claims, r.waiting[0].claim), r.waiting[1:]
	}
	return claims
}

// next returns when the first wait is over, or the zero time.
func (r *retries) next() time.Time {
	if len(r.waiting) == 0 {
		return time.Time{}
	}
	return r.waiting[0].at
}
