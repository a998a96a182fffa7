package membudget

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestGrowingJobsAllFinishWithinTheBound(t *testing.T) {
	const jobs, capacity, allowance, steps, maxStep = 50, 1000, 5, 10, 200
	synctest.Test(t, func(t *testing.T) {
		budget := New(capacity)
		var held atomic.Int64
		var running sync.WaitGroup
		for seed := range uint64(jobs) {
			running.Go(func() {
				random, lease, own := rand.New(rand.NewPCG(seed, 0)), budget.NewLease(allowance), int64(0)
				for range steps {
					step := random.Int64N(maxStep)
					if err := lease.Grow(t.Context(), step); err != nil {
						t.Error(err)
					}
					own += step
					if total := held.Add(step); total > capacity+steps*maxStep+jobs*allowance {
						t.Errorf("%d bytes are held", total)
					}
					time.Sleep(time.Duration(step))
				}
				held.Add(-own)
				lease.Release()
			})
		}
		running.Wait()
		if budget.free != capacity || budget.overdrawn != nil {
			t.Errorf("%d bytes are free at the end", budget.free)
		}
	})
}

func TestAResultHoldsBackLargeJobsUntilItIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := New(100)
		grow := func(bytes int64) error {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			return budget.NewLease(10).Grow(ctx, bytes)
		}
		ctx, drop := context.WithCancel(t.Context())
		lease := budget.NewLease(10)
		if err := errors.Join(lease.Grow(ctx, 1000), grow(110)); err != nil {
			t.Fatal(err)
		}
		lease.KeepUntilDone(ctx, 500)
		if small, large := grow(10), grow(11); small != nil || large == nil {
			t.Errorf("with the budget spent, a small job got %v and a large one %v", small, large)
		}
		drop()
		if err := grow(1000); err != nil {
			t.Error(err)
		}
	})
}

func TestABudgetIsAtMostASixteenthOfTheMemoryLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 << 20))
	if large, small := New(64<<20).free, New(1<<20).free; large != 16<<20 || small != 1<<20 {
		t.Errorf("the budgets have %d and %d bytes", large, small)
	}
}
