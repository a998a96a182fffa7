// Package hostgate makes goroutines wait for their turn at a host. It is for the
// requests that the scheduler does not hand out, those of link checks and of
// rendered pages, and keeps them to the same [scheduler.Pace].
//
// Its names are not promised to other programs.
package hostgate

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

// ErrLeftAlone is returned for a host that has used up a request's Patience.
var ErrLeftAlone = errors.New("its host kept failing, or asked for a long pause")

// Rule is what one request waits for.
type Rule struct {
	PerHost  int
	Delay    time.Duration // between two starts
	Patience Patience
}

// Patience says how much trouble a request puts up with. With the zero value it takes no notice of any.
type Patience struct {
	Failures int           // in a row
	Pause    time.Duration // the longest that it waits out
}

// Gate admits each host's requests in the order of their arrival. Its zero value
// is ready, and it is safe for concurrent use.
type Gate struct {
	// Remembers keeps a host's pace while nobody asks for it, as delays and pauses need.
	Remembers bool

	mu    sync.Mutex
	hosts map[string]*host
}

type host struct {
	front chan struct{} // is held by the first in line
	left  chan struct{} // tells that one of a request that has ended

	// The Gate's mutex guards these.
	pace       scheduler.Pace
	crawlDelay time.Duration
	users      int // under way or in line
}

// Enter waits until a request may start. The caller must call leave once, when it has ended.
func (g *Gate) Enter(ctx context.Context, name string, rule Rule) (leave func(scheduler.Answer), err error) {
	h := g.join(name)
	if err := g.awaitTurn(ctx, h, rule); err != nil {
		g.part(name, h)
		return nil, err
	}
	return func(answer scheduler.Answer) {
		g.mu.Lock()
		h.pace.Finish(answer, time.Now())
		g.mu.Unlock()
		select {
		case h.left <- struct{}{}:
		default: // it has yet to see the last
		}
		g.part(name, h)
	}, nil
}

// Hold is Enter for a request that only waits for one of some places.
func (g *Gate) Hold(ctx context.Context, name string, places int) (release func(), err error) {
	leave, err := g.Enter(ctx, name, Rule{PerHost: places})
	if err != nil {
		return nil, err
	}
	return func() { leave(scheduler.Answer{Health: scheduler.Unknown}) }, nil
}

func (g *Gate) awaitTurn(ctx context.Context, h *host, rule Rule) error {
	select {
	case h.front <- struct{}{}:
		defer func() { <-h.front }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		started, tryAgain, err := g.tryStart(h, rule)
		if started || err != nil {
			return err
		}
		select {
		case <-tryAgain:
		case <-h.left:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// tryStart returns no channel if only the end of another request can help.
func (g *Gate) tryStart(h *host, rule Rule) (started bool, tryAgain <-chan time.Time, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	wait := h.pace.DelayedUntil(max(rule.Delay, h.crawlDelay)).Sub(now)
	if rule.Patience != (Patience{}) {
		pause := h.pace.PausedUntil().Sub(now)
		if pause > rule.Patience.Pause || h.pace.Failures() >= rule.Patience.Failures {
			return false, nil, ErrLeftAlone
		}
		wait = max(wait, pause)
	}
	switch {
	case !h.pace.HasRoom(max(rule.PerHost, 1)):
		return false, nil, nil
	case wait > 0:
		return false, time.After(wait), nil
	}
	h.pace.Start(scheduler.Request{}, now)
	return true, nil, nil
}

// SetCrawlDelay raises the delay of a host, for a Gate that remembers.
func (g *Gate) SetCrawlDelay(name string, delay time.Duration) {
	h := g.join(name)
	defer g.part(name, h)
	g.mu.Lock()
	defer g.mu.Unlock()
	h.crawlDelay = max(h.crawlDelay, delay)
}

// ForgetFailures gives the hosts that were left alone another chance.
func (g *Gate) ForgetFailures() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.hosts {
		h.pace.ForgetFailures()
	}
}

func (g *Gate) join(name string) *host {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.hosts == nil {
		g.hosts = map[string]*host{}
	}
	if g.hosts[name] == nil {
		g.hosts[name] = &host{front: make(chan struct{}, 1), left: make(chan struct{}, 1)}
	}
	g.hosts[name].users++
	return g.hosts[name]
}

func (g *Gate) part(name string, h *host) {
	g.mu.Lock()
	defer g.mu.Unlock()
	h.users--
	if h.users == 0 && !g.Remembers {
		delete(g.hosts, name)
	}
}
