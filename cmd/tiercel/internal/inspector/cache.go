package inspector

import (
	"context"
	"sync"
	"time"
)

const (
	// lifetimeFactor is how long a result is kept, as a multiple of the time that it
	// took. However often a screen is loaded, it then uses a tenth of a core at most.
	lifetimeFactor = 10
	// maxWait is how long a screen waits for new results before it shows old ones.
	maxWait = 150 * time.Millisecond
	// staleAfter is the age of a result from which its screen reloads until the next is ready.
	staleAfter = time.Minute
)

// cache keeps the latest result of a costly report. It has at most one query
// under way, and starts one only when somebody asks.
type cache[T any] struct {
	read func() (T, error)

	mu      sync.Mutex
	latest  result[T]
	expires time.Time
	pending chan struct{} // closed when the result under way is done
}

// result is a report as of a time, which is zero if there has been none yet.
type result[T any] struct {
	Value T
	At    time.Time
	// Busy says that a newer result is under way.
	Busy bool
	err  error
}

// isReady reports whether there is a value to show.
func (r result[T]) isReady() bool { return r.err == nil && !r.At.IsZero() }

// freshness says how current the cached results on a screen are.
type freshness struct {
	AsOf   time.Time // of the oldest
	Reload int       // seconds after which the browser loads the screen again, or 0
}

func (r result[T]) freshness() freshness {
	if r.Busy && time.Since(r.At) > staleAfter {
		return freshness{AsOf: r.At, Reload: 1}
	}
	return freshness{AsOf: r.At}
}

// include takes account of more results.
func (f *freshness) include(others ...freshness) {
	for _, other := range others {
		f.Reload = max(f.Reload, other.Reload)
		isOlder := f.AsOf.IsZero() || other.AsOf.Before(f.AsOf)
		if isOlder && !other.AsOf.IsZero() {
			f.AsOf = other.AsOf
		}
	}
}

func newCache[T any](read func() (T, error)) *cache[T] { return &cache[T]{read: read} }

// get returns a current result if one can be had before ctx ends, and else the latest.
func (c *cache[T]) get(ctx context.Context) result[T] {
	pending := c.refresh()
	if pending != nil {
		select {
		case <-pending:
		case <-ctx.Done():
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	latest := c.latest
	latest.Busy = c.pending != nil
	return latest
}

// refresh starts a result if the latest has expired, and returns the one under way, if any.
func (c *cache[T]) refresh() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pending == nil && !time.Now().Before(c.expires) {
		c.pending = make(chan struct{})
		go c.update()
	}
	return c.pending
}

func (c *cache[T]) update() {
	start := time.Now()
	value, err := c.read()

	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest, c.expires = result[T]{Value: value, At: start, err: err}, time.Now().Add(lifetimeFactor*time.Since(start))
	close(c.pending)
	c.pending = nil
}
