package scheduler

import "time"

const (
	// After this many failures in a row, each further one doubles a host's backoff.
	failuresTolerated = 3
	firstBackoff      = 100 * time.Millisecond
	longestBackoff    = 2 * time.Second
	// A host that says it has too many requests, but not for how long, gets a longer backoff.
	firstThrottle   = time.Second
	longestThrottle = time.Minute
	// A host whose answers take this long gets one request at a time.
	slowLatency = 3 * time.Second
)

// Health is what an answer showed of its host.
type Health uint8

// The states of health.
const (
	Healthy   Health = iota
	Failing          // unreachable, or out of service
	Throttled        // it asks for fewer requests
	Unknown          // the request was never made, or is not to be judged by
)

// Answer is what a Pace needs to know of a request that has ended.
type Answer struct {
	Host       int64
	Elapsed    time.Duration
	Health     Health
	RetryAfter time.Duration
	// CrawlDelay, unless zero, replaces that of the Request.
	CrawlDelay time.Duration
	// Processing is the part of Elapsed that came after the host's answer, and so does not make it slow.
	Processing time.Duration
}

// Pace is the rule of politeness for one host: how many requests may be under
// way, and when the next may start. Its zero value is a host that has not been asked.
type Pace struct {
	inFlight    int
	alone       bool
	lastStart   time.Time
	pausedUntil time.Time
	crawlDelay  time.Duration
	latency     time.Duration // a moving average
	failures    int           // in a row
}

// Start notes a request that begins.
func (p *Pace) Start(r Request, now time.Time) {
	p.inFlight++
	p.lastStart, p.crawlDelay, p.alone = now, r.CrawlDelay, p.alone || r.Alone
}

// Finish notes the end of a request.
func (p *Pace) Finish(a Answer, now time.Time) {
	p.inFlight--
	p.alone = p.alone && p.inFlight > 0
	// The request may have waited for a worker, so the delay runs from its true start.
	p.lastStart = latest(p.lastStart, now.Add(-a.Elapsed))
	if a.Health == Unknown {
		return
	}
	p.latency += (a.Elapsed - a.Processing - p.latency) / 4
	if a.CrawlDelay > 0 {
		p.crawlDelay = a.CrawlDelay
	}

	p.failures++
	switch {
	case a.Health == Healthy:
		p.failures = 0
	case a.RetryAfter > 0:
		p.pause(now.Add(a.RetryAfter))
	case a.Health == Throttled:
		p.pause(now.Add(doubled(firstThrottle, p.failures-1, longestThrottle)))
	case p.failures > failuresTolerated:
		p.pause(now.Add(doubled(firstBackoff, p.failures-failuresTolerated-1, longestBackoff)))
	}
}

func doubled(first time.Duration, doublings int, limit time.Duration) time.Duration {
	return min(first<<min(doublings, 20), limit)
}

func (p *Pace) pause(until time.Time) { p.pausedUntil = latest(p.pausedUntil, until) }

// HasRoom reports whether another request may be under way.
func (p *Pace) HasRoom(perHost int) bool {
	if p.latency > slowLatency || p.failures > failuresTolerated {
		perHost = 1
	}
	return !p.alone && p.inFlight < perHost
}

// DelayedUntil returns when the delay after the last request's start is over.
func (p *Pace) DelayedUntil(delay time.Duration) time.Time {
	return p.lastStart.Add(max(delay, p.crawlDelay))
}

// PausedUntil returns the end of a pause that the host asked for, or that its failures call for.
func (p *Pace) PausedUntil() time.Time { return p.pausedUntil }

// Failures returns how many requests have failed in a row.
func (p *Pace) Failures() int { return p.failures }

// ForgetFailures gives the host another chance.
func (p *Pace) ForgetFailures() { p.failures = 0 }
