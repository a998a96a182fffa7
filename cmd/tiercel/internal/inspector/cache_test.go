package inspector

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestACostlyReadingIsSharedAndNeverWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const cost = time.Second
		var results atomic.Int64
		c := &cache[int64]{read: func() (int64, error) {
			time.Sleep(cost)
			return results.Add(1), nil
		}}
		look := func(when string, want int64, wantReload int) {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), maxWait)
			defer cancel()
			start := time.Now()
			if got := c.get(ctx); got.Value != want || got.freshness().Reload != wantReload || time.Since(start) > maxWait {
				t.Errorf("%s: got result %d and reload %d after %s, want %d and %d", when, got.Value, got.freshness().Reload, time.Since(start), want, wantReload)
			}
		}
		look("at first", 0, 1)
		look("during the first result", 0, 1)
		time.Sleep(lifetimeFactor * cost)
		look("while it rests", 1, 0)
		time.Sleep(cost)
		look("when it has just expired", 1, 0)
		time.Sleep(time.Hour)
		look("when it is old", 2, 1)
		time.Sleep(cost)
		look("after the reload", 3, 0)
	})
}
