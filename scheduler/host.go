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

// Request is what the queue needs to know of a request that begins.
type Request struct {
	Host int64
	// CrawlDelay replaces the usual delay if it is longer.
	CrawlDelay time.Duration
	// Alone holds back the host's other requests until this one has finished.
	Alone bool
}

// Health is what an answer showed of its host.
type Health uint8

// The states of health.
const (
	Healthy   Health = iota
	Failing          // unreachable, or out of service
	Throttled        // it asks for fewer requests
	Unknown          // the request was never made
)

// Answer is what the queue needs to know of a request that has ended.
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

// Start notes a request for a page that Next has handed out, or on its behalf.
func (q *Queue) Start(r Request, now time.Time) {
	h := q.hosts[r.Host]
	h.inFlight++
	h.lastStart, h.crawlDelay, h.alone = now, r.CrawlDelay, h.alone || r.Alone
	q.reposition(h)
}

// Finish notes the end of a request, and returns how many have now failed in a row.
func (q *Queue) Finish(a Answer, now time.Time) (failures int) {
	h := q.hosts[a.Host]
	h.inFlight--
	h.alone = h.alone && h.inFlight > 0
	// The request may have waited for a worker, so the delay runs from its true start.
	h.lastStart = latest(h.lastStart, now.Add(-a.Elapsed))
	if a.Health == Unknown {
		q.reposition(h)
		return h.failures
	}
	h.latency += (a.Elapsed - a.Processing - h.latency) / 4
	if a.CrawlDelay > 0 {
		h.crawlDelay = a.CrawlDelay
	}

	h.failures++
	switch {
	case a.Health == Healthy:
		h.failures = 0
	case a.RetryAfter > 0:
		h.pause(now.Add(a.RetryAfter))
	case a.Health == Throttled:
		h.pause(now.Add(doubled(firstThrottle, h.failures-1, longestThrottle)))
	case h.failures > failuresTolerated:
		h.pause(now.Add(doubled(firstBackoff, h.failures-failuresTolerated-1, longestBackoff)))
	}
	q.reposition(h)
	return h.failures
}

// WorthWaitingFor reports whether any host has work by a deadline and is not
// paused beyond it.
func (q *Queue) WorthWaitingFor(deadline time.Time) bool {
	for _, h := range q.hosts {
		if !h.pausedUntil.After(deadline) && h.hasWorkBy(deadline) {
			return true
		}
	}
	return false
}

func doubled(first time.Duration, doublings int, limit time.Duration) time.Duration {
	return min(first<<min(doublings, 20), limit)
}

// host is the queue's state for one host.
type host struct {
	id     int64
	lanes  [lanes]lane
	shares shares
	claims int

	inFlight    int
	alone       bool
	lastStart   time.Time
	pausedUntil time.Time
	crawlDelay  time.Duration
	latency     time.Duration // a moving average
	failures    int           // in a row
}

// lane caches the first pages of a Lane as of the host's last Update.
type lane struct {
	due    time.Time // from when it may have an unclaimed page; zero for never
	buffer []Entry
	more   bool // the store has pages beyond the buffer

	ready time.Time // due, or the host's next start if that is later: the heap's key
	index int       // in the heap, or -1
}

func (l *lane) dueBy(now time.Time) bool { return !l.due.IsZero() && !l.due.After(now) }

func newHost(id int64) *host {
	h := &host{id: id}
	for lane := range h.lanes {
		h.lanes[lane].index = -1
	}
	return h
}

func (h *host) pause(until time.Time) { h.pausedUntil = latest(h.pausedUntil, until) }

func (h *host) available(perHost int) bool {
	if h.latency > slowLatency || h.failures > failuresTolerated {
		perHost = 1
	}
	return !h.alone && h.inFlight < perHost
}

// nextStart returns the earliest start of the host's next request.
func (h *host) nextStart(delay time.Duration) time.Time {
	return latest(h.pausedUntil, h.lastStart.Add(max(delay, h.crawlDelay)))
}

func (h *host) hasWorkBy(at time.Time) bool {
	for lane := range h.lanes {
		if h.lanes[lane].dueBy(at) {
			return true
		}
	}
	return false
}

// evictable reports whether the host can be forgotten without delaying a page
// that is due before a time, and without asking the host too soon. A long pause
// does not prevent that, since it is stored and will be loaded again.
func (h *host) evictable(now, before time.Time, delay time.Duration) bool {
	if h.claims > 0 || h.inFlight > 0 {
		return false
	}
	if h.pausedUntil.After(latest(before, now.Add(longestThrottle))) {
		return true
	}
	return !h.nextStart(delay).After(now) && h.lanes[Realtime].due.IsZero() && !h.hasWorkBy(before)
}
