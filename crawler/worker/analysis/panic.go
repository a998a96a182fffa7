package analysis

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// FailOnPanic turns a panic into the failure of one visit. It must be deferred.
func FailOnPanic(v *visit.Visit) {
	cause := recover()
	if cause != nil {
		*v = visit.Visit{URL: v.URL, Started: v.Started, Status: v.Status, Outcome: visit.Unusable, Reason: panicReason(cause)}
	}
}

func panicReason(cause any) string {
	return fmt.Sprintf("reading it failed, which is a bug in Tiercel: %v", cause)
}
