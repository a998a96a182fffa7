package cluster

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	// MaxNameBytes is the length of the longest name that a worker can have.
	MaxNameBytes    = 200
	maxRefusalBytes = 1000
)

// roster lists the workers that a run has heard from. It is only for people to
// read: no task depends on it. It is safe for concurrent use.
type roster struct {
	log *slog.Logger

	mu      sync.Mutex
	workers map[string]*storage.Worker
}

func (r *roster) note(name string, state storage.WorkerState, reason string, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	name = tidy(name, MaxNameBytes)
	w := r.workers[name]
	if w == nil {
		if len(r.workers) >= storage.MaxWorkers {
			all := slices.Collect(maps.Values(r.workers))
			delete(r.workers, slices.MinFunc(all, func(a, b *storage.Worker) int { return a.Seen.Compare(b.Seen) }).Name)
		}
		w = &storage.Worker{Name: name}
		r.workers[name] = w
	}
	w.Seen = now
	r.change(w, state, tidy(reason, maxRefusalBytes))
}

func (r *roster) change(w *storage.Worker, state storage.WorkerState, reason string) {
	if w.State == state {
		return
	}
	switch state {
	case storage.WorkerActive:
		r.log.Info("a worker joined", "worker", w.Name)
	case storage.WorkerRefused:
		r.log.Warn("a worker is refused: "+reason, "worker", w.Name)
	case storage.WorkerGone:
		r.log.Info("a worker is gone: "+reason, "worker", w.Name)
		reason = cmp.Or(w.Reason, reason) // a refusal says more
	}
	w.State, w.Reason = state, reason
}

func (r *roster) credit(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.workers[name]; w != nil {
		w.Visits++
	}
}

// expire marks those gone that were last seen before a time, and counts the active.
func (r *roster) expire(before time.Time) (active int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.workers {
		if w.Seen.Before(before) {
			r.change(w, storage.WorkerGone, "it fell silent")
		} else if w.State == storage.WorkerActive {
			active++
		}
	}
	return active
}

func (r *roster) list() []storage.Worker {
	r.mu.Lock()
	defer r.mu.Unlock()
	workers := make([]storage.Worker, 0, len(r.workers))
	for _, w := range r.workers {
		workers = append(workers, *w)
	}
	return workers
}

// tidy cuts text to a limit in bytes, and drops what is not UTF-8.
func tidy(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
