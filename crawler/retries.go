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
	// maxCookieTries is how often a page may send us back to itself with a new cookie.
	maxCookieTries = 2
)

// retries holds the claims of pages that are to be tried again in this run.
// Releasing a claim is all it takes, as the page is still due in the database.
type retries struct {
	tries   map[int64]int // by page
	waiting []retry       // soonest first
}

type retry struct {
	turn scheduler.Turn
	at   time.Time
}

// consider reports whether a visit should be made again, and after what wait.
func (r *retries) consider(turn scheduler.Turn, v *visit.Visit, newCookie bool, allowed int) (time.Duration, bool) {
	tries := r.tries[turn.Page]
	wait := min(firstRetryWait<<min(tries, 10), longestRetryWait)
	switch {
	case v.Outcome == visit.Redirected && v.Location == v.URL && newCookie:
		wait, allowed = 0, maxCookieTries
	case v.RetryAfter > 0:
		allowed *= 2 // nothing is wrong with the page
	case !v.Outcome.Passing(), v.Outcome == visit.Failed && isRefusal(v.Status):
		allowed = 0
	}
	if tries >= allowed {
		r.forget(turn)
		return 0, false
	}
	r.tries[turn.Page]++
	return wait, true
}

// isRefusal reports whether a status is one that asking again at once will not change.
func isRefusal(status int) bool {
	return status/100 == 4 && status != http.StatusRequestTimeout
}

func (r *retries) forget(turn scheduler.Turn) { delete(r.tries, turn.Page) }

func (r *retries) wait(turn scheduler.Turn, at time.Time) {
	i, _ := slices.BinarySearchFunc(r.waiting, at, func(w retry, at time.Time) int { return w.at.Compare(at) })
	r.waiting = slices.Insert(r.waiting, i, retry{turn, at})
}

// due removes and returns the turns whose wait is over.
func (r *retries) due(now time.Time) (turns []scheduler.Turn) {
	for len(r.waiting) > 0 && !r.waiting[0].at.After(now) {
		turns, r.waiting = append(turns, r.waiting[0].turn), r.waiting[1:]
	}
	return turns
}

// next returns when the first wait is over, or the zero time.
func (r *retries) next() time.Time {
	if len(r.waiting) == 0 {
		return time.Time{}
	}
	return r.waiting[0].at
}
