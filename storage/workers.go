package storage

import "time"

// MaxWorkers is the most workers that the workers view lists: those seen last.
const MaxWorkers = 1000

// WorkerState says whether a remote worker serves the crawl.
type WorkerState string

// The states of a worker.
const (
	WorkerActive  WorkerState = "active"
	WorkerRefused WorkerState = "refused"
	WorkerGone    WorkerState = "gone"
)

// Worker is a remote worker as a running crawl knows it.
type Worker struct {
	Name   string
	State  WorkerState
	Reason string // why it is not active
	Seen   time.Time
	Visits int64 // in this run
}

// RecordWorkers stores the workers of the running crawl, and marks all others as gone.
func (w *Writer) RecordWorkers(workers []Worker) error {
	return w.update(func() {
		w.db.Exec(`UPDATE _worker SET state = ?1, reason = ifnull(reason, 'the crawl ended') WHERE state <> ?1`, string(WorkerGone))
		for _, worker := range workers {
			w.db.Exec(`REPLACE INTO _worker (name, state, reason, seen_at, visits) VALUES (?, ?, nullif(?, ''), ?, ?)`,
				worker.Name, string(worker.State), worker.Reason, worker.Seen.UnixMilli(), worker.Visits)
		}
		w.db.Exec(`DELETE FROM _worker WHERE name IN (SELECT name FROM _worker ORDER BY seen_at DESC LIMIT -1 OFFSET ?)`, MaxWorkers)
	})
}
