// Package membudget bounds the bytes that concurrent jobs hold together.
//
// A job learns only step by step how much it needs, so with a plain semaphore
// half-served jobs could wait for each other for ever. Here one job at a time
// may overdraw the budget. That job always finishes, and the most that is held
// is the capacity plus the largest job.
package membudget

import (
	"context"
	"runtime/debug"
	"sync"
)

// Budget is a number of bytes that leases share. It is safe for concurrent use.
type Budget struct {
	mu        sync.Mutex
	free      int64
	overdrawn *Lease        // its bytes do not count against free
	freed     chan struct{} // closed when bytes come back; nil while nobody waits
}

// New returns a Budget of the given capacity, as far as that [Fit]s.
func New(capacity int64) *Budget { return &Budget{free: Fit(capacity)} }

// Fit cuts a number of bytes to a sixteenth of the process's memory limit (GOMEMLIMIT).
func Fit(bytes int64) int64 { return min(bytes, debug.SetMemoryLimit(-1)/16) }

// Lease is one job's part of a Budget. It is for one goroutine at a time.
type Lease struct {
	budget    *Budget
	allowance int64
	bytes     int64
}

// NewLease returns an empty lease. Its first allowance bytes are not counted,
// so that small jobs never wait behind large ones.
func (b *Budget) NewLease(allowance int64) *Lease { return &Lease{budget: b, allowance: allowance} }

func (l *Lease) counted(bytes int64) int64 { return max(bytes-l.allowance, 0) }

// Grow adds bytes to the lease, and waits until there is room for them or ctx ends.
func (l *Lease) Grow(ctx context.Context, bytes int64) error {
	for {
		freed := l.tryGrow(bytes)
		if freed == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-freed:
		}
	}
}

// GrowTo is Grow up to a total. A lease that is already as large stays as it is.
func (l *Lease) GrowTo(ctx context.Context, bytes int64) error {
	return l.Grow(ctx, max(bytes-l.bytes, 0))
}

// tryGrow returns nil if it has added the bytes, and otherwise what to wait for.
func (l *Lease) tryGrow(bytes int64) <-chan struct{} {
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	more := l.counted(l.bytes+bytes) - l.counted(l.bytes)
	switch {
	case b.overdrawn == l:
	case more <= max(b.free, 0):
		b.free -= more
	case b.overdrawn == nil:
		b.overdrawn = l
		b.free += l.counted(l.bytes)
		b.wake()
	default:
		if b.freed == nil {
			b.freed = make(chan struct{})
		}
		return b.freed
	}
	l.bytes += bytes
	return nil
}

// Resize sets the lease to the bytes that its job really holds. It never waits,
// even if that is more than before.
func (l *Lease) Resize(bytes int64) {
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.overdrawn != l {
		b.free += l.counted(l.bytes) - l.counted(bytes)
	} else if l.counted(bytes) <= max(b.free, 0) {
		b.overdrawn = nil
		b.free -= l.counted(bytes)
	}
	l.bytes = bytes
	b.wake()
}

// Release gives all of the lease's bytes back.
func (l *Lease) Release() { l.Resize(0) }

// KeepUntilDone resizes the lease to the size of a job's result, and releases it
// when ctx ends. Whoever takes the result cancels ctx once it has dropped it.
func (l *Lease) KeepUntilDone(ctx context.Context, bytes int64) {
	if l.Resize(bytes); l.counted(bytes) > 0 {
		context.AfterFunc(ctx, l.Release)
	}
}

func (b *Budget) wake() {
	if b.freed != nil {
		close(b.freed)
		b.freed = nil
	}
}
