package crawler

import (
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	sweepStep  = 2000 // hosts
	sweepEvery = 500 * time.Millisecond
	// sweepLead is how soon a host must have work to keep its place in a full queue.
	sweepLead = time.Minute
)

// window keeps the queue's hosts in step with the database. Most crawls fit
// whole. In one that does not, a sweep goes round all hosts and trades the idle
// ones for those with work.
type window struct {
	frontier *storage.Frontier
	queue    *scheduler.Queue
	watch    bool

	owed     bool  // a host with work may be missing, so another round is needed
	sweeping bool  // a round is under way
	cursor   int64 // the last host that it has seen
	resume   time.Time
}

// refresh reads the agendas of some hosts again.
func (w *window) refresh(hosts []int64) error {
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	w.owed = w.owed || len(hosts) >= scheduler.MaxHosts // the writer lists only so many
	for _, host := range hosts {
		agenda, err := w.frontier.Agenda(host)
		if err != nil {
			return err
		}
		w.owed = !w.queue.Update(agenda) || w.owed
	}
	return nil
}

func (w *window) complete() bool { return !w.owed && !w.sweeping }

// next returns when sweep next has work, or the zero time.
func (w *window) next() time.Time {
	if w.complete() {
		return time.Time{}
	}
	return w.resume
}

// sweep takes the next step of a round if one is owed, and it is time.
func (w *window) sweep(now time.Time) error {
	if w.complete() || now.Before(w.resume) {
		return nil
	}
	if !w.sweeping {
		w.owed, w.sweeping, w.cursor = false, true, 0
	}
	hosts, err := w.frontier.Hosts(w.cursor, sweepStep)
	if err != nil {
		return err
	}
	w.resume = now
	for _, host := range hosts {
		agenda, err := w.frontier.Agenda(host)
		if err != nil {
			return err
		}
		if !w.queue.Update(agenda) {
			w.queue.Shed(now, now.Add(sweepLead))
			// Under watch, the hosts that were shed will have work again, so the rounds never end.
			w.owed = w.owed || w.watch
			w.resume = now.Add(sweepEvery)
			return nil
		}
		w.cursor = host
	}
	if w.sweeping = len(hosts) == sweepStep; w.watch && w.owed {
		w.resume = now.Add(sweepEvery)
	}
	return nil
}
