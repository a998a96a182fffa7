package storage

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// Writer is the one writer of a crawl, and holds its lock. Each method is one
// or more transactions, and goroutines take turns between those. After an
// error every method fails, since the caches may be ahead of the file.
type Writer struct {
	*session
	lock         *fileLock
	checkpointer *checkpointer

	turn     sync.Mutex
	settings *config.Config
	now      int64 // when the transaction began

	known    knownURLs
	near     *nearIndex
	places   places
	params   map[string]*pathParams
	planner  planner
	arrivals int64
	cacheMiB int64

	heirs       map[string]bool // by URL; see recordVisits
	circleTries map[int64]*int  // see mayRetryCircle

	// Work that waits until the page in hand is saved; see settle.
	rediscovered []rediscovery
	touched      []int64
	looseTexts   []int64

	graphIsDirty bool
	woken        map[int64]struct{} // hosts whose agenda has changed
}

// NewWriter locks the crawl in a file, creating or upgrading it as needed.
func NewWriter(ctx context.Context, path string, settings *config.Config) (*Writer, error) {
	s, lock, err := openExclusive(ctx, path)
	if err != nil {
		return nil, err
	}
	checkpointer, err := newCheckpointer(ctx, path)
	if err != nil {
		return nil, errors.Join(err, s.close(), lock.release())
	}
	w := &Writer{
		checkpointer: checkpointer,
		session:      s,
		lock:         lock,
		settings:     settings,
		near:         openNearIndex(s),
		places:       newPlaces(),
		params:       map[string]*pathParams{},
		planner:      planner{policy: settings.Layers.Policy(), terms: recall[scheduler.Terms](s, memoTerms)},
		arrivals:     recall[int64](s, memoArrivals),
		heirs:        map[string]bool{},
		woken:        map[int64]struct{}{},
	}
	w.planner.realtime = w.countUnpinnedRealtime()
	if w.err != nil {
		return nil, errors.Join(w.err, w.Close())
	}
	return w, nil
}

// Close releases the crawl.
func (w *Writer) Close() error {
	return errors.Join(w.checkpointer.close(), w.close(), w.lock.release())
}

// Woken returns the hosts whose agenda has changed since the last call.
func (w *Writer) Woken() []int64 {
	w.turn.Lock()
	defer w.turn.Unlock()
	hosts := make([]int64, 0, len(w.woken))
	for id := range w.woken {
		hosts = append(hosts, id)
	}
	w.woken = map[int64]struct{}{}
	return hosts
}

// wake notes that a host has work. Past any window of hosts that a scheduler
// keeps, its sweeps find the rest.
func (w *Writer) wake(host int64) {
	if len(w.woken) < scheduler.MaxHosts*2 {
		w.woken[host] = struct{}{}
	}
}

// update runs body in a transaction, and finishes the work that it leaves.
func (w *Writer) update(body func()) error {
	w.turn.Lock()
	defer w.turn.Unlock()
	defer w.checkpointer.keepUp(w.session)
	return w.transact(func() {
		w.now = time.Now().UnixMilli()
		w.fitCache()
		body()
		w.settle()
		w.flushPlaces()
		if len(w.params) > maxCachedPaths {
			w.params = map[string]*pathParams{}
		}
	})
}

// fitCache lets SQLite's cache grow with the indexes, up to a bound.
func (w *Writer) fitCache() {
	const stepMiB, maxMiB, pagesPerStep = 32, 96, 100_000
	if size := min(stepMiB*(1+w.arrivals/pagesPerStep), maxMiB); size != w.cacheMiB {
		w.cacheMiB = size
		w.script(fmt.Sprintf(`PRAGMA cache_size = %d`, size<<20/pageSize))
	}
}

// inChunks covers the ids in a table with short transactions, so that visits
// are stored in between. Body gets the ids above from, up to and including to.
func (w *Writer) inChunks(ctx context.Context, table string, body func(from, to int64)) error {
	const chunk = 8000
	var last int64
	if err := w.update(func() { last = w.number(`SELECT max(id) FROM ` + table) }); err != nil {
		return err
	}
	for from := int64(0); from < last; from += chunk {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.update(func() { body(from, min(from+chunk, last)) }); err != nil {
			return err
		}
	}
	return nil
}

// touch asks for a page to be planned and published again.
func (w *Writer) touch(id int64) {
	if n := len(w.touched); n == 0 || w.touched[n-1] != id {
		w.touched = append(w.touched, id)
	}
}

// settle does what follows from the changes so far. It runs when no page is
// held in memory, so that it can edit any, and after all elections, so that the
// change log shows none of the steps between.
func (w *Writer) settle() {
	for len(w.rediscovered) > 0 { // the list grows as it is worked
		next := w.rediscovered[0]
		w.rediscovered = w.rediscovered[1:]
		w.rediscover(next)
	}
	for _, id := range w.touched {
		w.replan(onePage, id)
		w.publish(id)
	}
	for _, id := range w.looseTexts {
		w.freeText(id)
	}
	w.rediscovered, w.touched, w.looseTexts = nil, w.touched[:0], w.looseTexts[:0]
}

// graphChanged notes that the stored ranks are out of date.
func (w *Writer) graphChanged() {
	if !w.graphIsDirty {
		w.graphIsDirty = true
		remember[*float64](w.session, memoRanked, nil)
	}
}
