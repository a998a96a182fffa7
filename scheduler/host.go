package scheduler

import "time"

// Request is what the queue needs to know of a request that begins.
type Request struct {
	Host int64
	// CrawlDelay replaces the usual delay if it is longer.
	CrawlDelay time.Duration
	// Alone holds back the host's other requests until this one has finished.
	Alone bool
}

// Start notes a request for a page that Next has handed out, or on its behalf.
func (q *Queue) Start(r Request, now time.Time) {
	h := q.hosts[r.Host]
	h.Start(r, now)
	q.reposition(h)
}

// Finish notes the end of a request, and returns how many have now failed in a row.
func (q *Queue) Finish(a Answer, now time.Time) (failures int) {
	h := q.hosts[a.Host]
	h.Finish(a, now)
	q.reposition(h)
	return h.Failures()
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

// host is the queue's state for one host.
type host struct {
	id     int64
	lanes  [lanes]lane
	shares shares
	claims int

	Pace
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

// nextStart returns the earliest start of the host's next request.
func (h *host) nextStart(delay time.Duration) time.Time {
	return latest(h.pausedUntil, h.DelayedUntil(delay))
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
