package inspector

import (
	"context"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	// restPerReading is how many times its own cost a reading is kept for, so
	// that however often a screen is loaded, it takes a tenth of a core at most.
	restPerReading = 10
	// patience is how long a screen waits for new readings before it shows old ones.
	patience = 150 * time.Millisecond
	// shelfLife is the age from which a screen is loaded again for the reading under way.
	shelfLife = time.Minute
)

// cache keeps the latest result of a costly report. It has at most one reading
// under way, and only because somebody has asked.
type cache[T any] struct {
	read func() (T, error)

	mu      sync.Mutex
	latest  reading[T]
	expires time.Time
	pending chan struct{} // closed when the reading under way is done
}

// reading is a report as of a time, which is zero if there has been none yet.
type reading[T any] struct {
	Value T
	At    time.Time
	// Busy says that a newer reading is under way.
	Busy bool
	err  error
}

// reload returns the seconds after which a screen of the reading should be loaded again, or 0.
func (r reading[T]) reload() int {
	if r.Busy && time.Since(r.At) > shelfLife {
		return 1
	}
	return 0
}

func newCache[T any](ctx context.Context, db *storage.DB, read func(context.Context, *storage.DB) (T, error)) *cache[T] {
	return &cache[T]{read: func() (T, error) { return read(ctx, db) }}
}

// get returns a current reading if one can be had before ctx ends, and else the latest.
func (c *cache[T]) get(ctx context.Context) reading[T] {
	if pending := c.refresh(); pending != nil {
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

// refresh starts a reading if the latest has expired, and returns the one under way, if any.
func (c *cache[T]) refresh() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pending == nil && !time.Now().Before(c.expires) {
		c.pending = make(chan struct{})
		go c.take()
	}
	return c.pending
}

func (c *cache[T]) take() {
	start := time.Now()
	value, err := c.read()

	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest, c.expires = reading[T]{Value: value, At: start, err: err}, time.Now().Add(restPerReading*time.Since(start))
	close(c.pending)
	c.pending = nil
}
