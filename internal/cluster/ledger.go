package cluster

import (
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	// A URL is given up once this many workers were lost while they held it. Its
	// last try is solo, so that the pages which were merely beside it go free.
	maxLosses = 3
	// lossMemory is how long a URL that was given up is kept from workers.
	lossMemory = 10 * time.Minute
	// missingTicks is how often the broker must lack an unclaimed task, which
	// the first time may still be on its way there.
	missingTicks = 2
)

// ledger knows the tasks that are waited for. Each leaves it once, and any
// message about a task that it does not know is ignored. It is safe for concurrent use.
type ledger struct {
	maxResult int64
	pace      Pace

	mu     sync.Mutex
	lastID uint64
	open   map[uint64]*entry
	losses map[string]losses    // by URL
	pauses map[string]time.Time // by host
}

type losses struct {
	count int
	last  time.Time
}

type entry struct {
	id   uint64
	url  string
	done chan result

	claim     *claim // nil until one is granted
	claimedAt time.Time
	vouchedAt time.Time // when its worker last said that it has it
	data      []byte    // the parts so far
	missing   int       // ticks for which neither the broker nor a worker has had it
}

// result ends the wait for a task. The zero value withdraws it.
type result struct {
	data    []byte
	err     error
	release func() // tells the worker that it is done
}

func newLedger(maxResult int64, pace Pace) *ledger {
	return &ledger{
		maxResult: maxResult, pace: pace,
		open: map[uint64]*entry{}, losses: map[string]losses{}, pauses: map[string]time.Time{},
	}
}

// add enters a task, unless its URL has been given up.
func (l *ledger) add(url string) (e *entry, solo bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lost := l.losses[url].count
	if lost >= maxLosses {
		return nil, false, fmt.Errorf("%d workers died or fell silent while they were visiting it", lost)
	}
	l.lastID++
	e = &entry{id: l.lastID, url: url, done: make(chan result, 1)}
	l.open[e.id] = e
	return e, lost == maxLosses-1, nil
}

func (l *ledger) drop(e *entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, e.id)
}

func (l *ledger) end(e *entry, r result) {
	delete(l.open, e.id)
	e.done <- r
}

func (l *ledger) lose(e *entry, now time.Time) {
	l.losses[e.url] = losses{l.losses[e.url].count + 1, now}
	l.end(e, result{})
}

// grant reports whether a worker may make a task's request now.
func (l *ledger) grant(c *claim, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := l.open[c.id]; {
	case e == nil:
	case e.claim != nil && e.claim.ticket == c.ticket: // it did not get the answer
		return true
	case e.claim != nil && now.Sub(e.vouchedAt) < l.pace.Silence/2: // a stray copy, as its worker is well
	case e.claim != nil:
		l.lose(e, now)
	case now.Before(l.pauses[weburl.Host(e.url)]):
		l.end(e, result{})
	default:
		e.claim, e.claimedAt, e.vouchedAt, e.missing = c, now, now, 0
		return true
	}
	return false
}

// pause withdraws the tasks for a host that are claimed before a time. They
// were queued before the scheduler could know of its Retry-After.
func (l *ledger) pause(host string, until time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until.After(l.pauses[host]) {
		l.pauses[host] = until
	}
}

// take adds a part to its result. Answer is called once: with whether to go on,
// or for a complete result by whoever receives that.
func (l *ledger) take(p *part, answer func(more bool)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.open[p.id]
	if e == nil || e.claim == nil || e.claim.ticket != p.ticket {
		answer(false)
		return
	}
	release := func() { answer(false) }
	switch have, size := int64(len(e.data)), int64(len(p.data)); {
	case p.total == 0:
		l.end(e, result{})
		release()
	case p.total > l.maxResult:
		l.end(e, result{err: fmt.Errorf("it is over the limit of %d MiB", l.maxResult>>20), release: release})
	case p.offset < 0 || p.offset > have || p.offset+size > p.total:
		l.end(e, result{err: errMalformed, release: release})
	case p.offset < have: // it did not get the answer
		answer(true)
	case have+size < p.total:
		e.data = append(e.data, p.data...)
		answer(true)
	default:
		if have > 0 {
			p.data = append(e.data, p.data...)
		}
		delete(l.losses, e.url)
		l.end(e, result{data: p.data, release: release})
	}
}

// vouch notes that a worker holds some tasks, which so outlive a restart of the broker.
func (l *ledger) vouch(ids []uint64, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range ids {
		if e := l.open[id]; e != nil {
			e.vouchedAt, e.missing = now, 0
		}
	}
}

// audit runs once a tick. It withdraws the tasks that nobody has, and returns their number.
func (l *ledger) audit(inBroker map[uint64]bool, now time.Time) (withdrawn int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.open)
	for id, e := range l.open {
		switch e.missing++; {
		case inBroker[id]:
			e.missing = 0
		case e.claim == nil && e.missing >= missingTicks:
			l.end(e, result{})
		case e.missing >= l.pace.silentTicks():
			l.lose(e, now)
		}
	}
	maps.DeleteFunc(l.pauses, func(_ string, until time.Time) bool { return now.After(until) })
	maps.DeleteFunc(l.losses, func(_ string, lost losses) bool {
		return lost.count >= maxLosses && now.Sub(lost.last) > lossMemory
	})
	return before - len(l.open)
}
