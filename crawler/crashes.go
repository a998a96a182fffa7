package crawler

import (
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/internal/crashlog"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// crashLogSuffix follows the name of the database in that of its crash log.
const crashLogSuffix = "-crashes"

// givenUpVisit is the visit of a page that is not fetched, because it kills the process.
func givenUpVisit(url string, now time.Time) *visit.Visit {
	return &visit.Visit{URL: url, Started: now, Outcome: visit.Unusable, Reason: fmt.Sprintf(
		"Tiercel died %d times while reading it, perhaps for lack of memory; it is left alone for %.0f days, "+
			"or until the database's %s file is deleted", crashlog.MaxCrashes, crashlog.RetryAfter.Hours()/24, crashLogSuffix)}
}

// wasRead reports whether a visit got as far as a body, which is what can kill the process.
func wasRead(v *visit.Visit) bool { return v.Digest != 0 || v.Listing != nil }
