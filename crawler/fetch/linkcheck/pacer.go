package linkcheck

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	// maxFailures is how many requests to a host may fail in a row before the check leaves it alone.
	maxFailures = 8
	// maxPause is the longest Retry-After that the check waits for.
	maxPause = 2 * time.Minute
)

// Send carries out a task. It returns nil if it could not, because ctx ended or a worker was lost.
type Send func(context.Context, visit.Task) *visit.Visit

// Pacer keeps the requests to each host within fetch.per_host, fetch.delay and
// its Crawl-delay. The crawl's own requests pass through it too, so that pages
// and checks together stay within those. It is safe for concurrent use.
type Pacer struct {
	send     Send
	settings func() *config.Config

	mu    sync.Mutex
	hosts map[string]*host
}

// host is guarded by the Pacer's mutex.
type host struct {
	slots       chan struct{} // holds a value for each request under way
	lastStart   time.Time     // which may still be to come
	crawlDelay  time.Duration
	pausedUntil time.Time
	failures    int // in a row
}

// NewPacer returns a Pacer that asks for the settings at each request, since they may change.
func NewPacer(send Send, settings func() *config.Config) *Pacer {
	return &Pacer{send: send, settings: settings, hosts: map[string]*host{}}
}

// withHost calls use with the host of a URL, under the mutex.
func (p *Pacer) withHost(url string, use func(*host)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	name := weburl.Host(url)
	if p.hosts[name] == nil {
		p.hosts[name] = &host{}
	}
	use(p.hosts[name])
}

// Send waits until the task's host may be asked, and then carries the task out.
func (p *Pacer) Send(ctx context.Context, task visit.Task) *visit.Visit {
	return p.sendIf(ctx, task, func() bool { return true })
}

// sendIf asks ready, which may wait, once the task has one of the host's slots. It returns nil if that says no.
func (p *Pacer) sendIf(ctx context.Context, task visit.Task, ready func() bool) *visit.Visit {
	limits := &p.settings().Fetch
	var slots chan struct{}
	p.withHost(task.URL, func(h *host) {
		if cap(h.slots) != limits.PerHost {
			h.slots = make(chan struct{}, limits.PerHost)
		}
		slots = h.slots
	})
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return nil
	}
	if !ready() {
		return nil
	}
	var start time.Time
	p.withHost(task.URL, func(h *host) {
		if start = h.lastStart.Add(max(limits.Delay, h.crawlDelay)); start.Before(time.Now()) {
			start = time.Now()
		}
		h.lastStart = start
	})
	if !sleepUntil(ctx, start) {
		return nil
	}
	v := p.send(ctx, task)
	if v != nil {
		p.withHost(task.URL, func(h *host) { h.observe(v) })
	}
	return v
}

func (h *host) observe(v *visit.Visit) {
	if v.Outcome != visit.HostFailed {
		h.failures = 0
		return
	}
	h.failures++
	pause := v.RetryAfter
	if pause == 0 && v.Status == http.StatusTooManyRequests {
		pause = time.Second
	}
	if until := time.Now().Add(pause); until.After(h.pausedUntil) {
		h.pausedUntil = until
	}
}

// awaitHost waits out a short pause. It reports false if the host should be left alone, or ctx has ended.
func (p *Pacer) awaitHost(ctx context.Context, url string) bool {
	var state host
	p.withHost(url, func(h *host) { state = *h })
	return state.failures < maxFailures && time.Until(state.pausedUntil) <= maxPause && sleepUntil(ctx, state.pausedUntil)
}

// forgetFailures gives the hosts that were left alone another chance.
func (p *Pacer) forgetFailures() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, h := range p.hosts {
		h.failures = 0
	}
}

// sleepUntil reports false if ctx ends first.
func sleepUntil(ctx context.Context, t time.Time) bool {
	if wait := time.Until(t); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
