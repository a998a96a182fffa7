package storage

import (
	"context"
	"errors"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// readChunk is the span of ids that one read covers. A long read would keep
// the write-ahead log from being reused.
const readChunk = 5000

// Frontier reads what there is to fetch, as of the last commit. It is for one
// goroutine. After an error every method fails.
type Frontier struct{ *session }

// Frontier opens a connection of its own for reading the crawl's work.
func (w *Writer) Frontier(ctx context.Context) (*Frontier, error) { return openFrontier(ctx, w.path) }

func openFrontier(ctx context.Context, path string) (*Frontier, error) {
	s, err := openSession(ctx, path, "rw", "query_only(1)")
	if err != nil {
		return nil, err
	}
	return &Frontier{s}, nil
}

// Close releases the connection, and returns the error of any read.
func (f *Frontier) Close() error { return errors.Join(f.err, f.close()) }

// Hosts returns, in order, up to limit hosts above a given id that have had work.
func (f *Frontier) Hosts(after int64, limit int) ([]int64, error) {
	return f.ids(`SELECT id FROM host WHERE crawled AND id > ? ORDER BY id LIMIT ?`, after, limit), f.err
}

// Agenda returns when a host next has work.
func (f *Frontier) Agenda(host int64) (scheduler.Agenda, error) {
	agenda := scheduler.Agenda{Host: host}
	var (
		due    [3]int64
		paused int64
	)
	f.get(`
		SELECT paused_until,
			(SELECT min(due) FROM page WHERE host = ?1 AND layer = 0 AND due IS NOT NULL),
			(SELECT min(due) FROM page WHERE host = ?1 AND layer = 1 AND due IS NOT NULL),
			(SELECT min(due) FROM page WHERE host = ?1 AND layer = 2 AND due IS NOT NULL),
			EXISTS (SELECT 1 FROM page WHERE host = ?1 AND urgency IS NOT NULL)
		FROM host WHERE id = ?1`, args{host}, &paused, &due[0], &due[1], &due[2], &agenda.Backlog)
	agenda.PausedUntil = timeOf(paused)
	for layer, at := range due {
		agenda.Due[layer] = timeOf(at)
	}
	return agenda, f.err
}

// Waiting returns the first pages in one of a host's lanes, due or not.
func (f *Frontier) Waiting(host int64, lane scheduler.Lane, limit int) ([]scheduler.Entry, error) {
	rows := f.rows(`SELECT id, 0 FROM page WHERE host = ? AND urgency IS NOT NULL ORDER BY urgency DESC, rank DESC, id LIMIT ?`,
		host, limit)
	if lane != scheduler.Backlog {
		rows = f.rows(`SELECT id, due FROM page WHERE host = ? AND layer = ? AND due IS NOT NULL ORDER BY due LIMIT ?`,
			host, lane, limit)
	}
	var entries []scheduler.Entry
	for scan := range rows {
		var id, due int64
		scan(&id, &due)
		entries = append(entries, scheduler.Entry{Page: id, Due: timeOf(due)})
	}
	return entries, f.err
}

// Job is a page's turn.
type Job struct {
	// Task allows private addresses if a seed has the host's name.
	Task visit.Task
	// IsPage is false for a sitemap, feed or probe.
	IsPage bool
}

// Job returns what to ask for on a page's turn. It reports false if the page
// is no longer queued or due by now.
func (f *Frontier) Job(id int64, now time.Time) (Job, bool, error) {
	var (
		task   visit.Task
		kind   kind
		found  found
		digest int64
	)
	ok := f.get(`
		SELECT url, kind, found, seeded, etag, last_modified, digest
		FROM page p JOIN host h ON h.id = p.host LEFT JOIN response r ON r.page = p.id
		WHERE p.id = ? AND (urgency IS NOT NULL OR due <= ?)`, args{id, now.UnixMilli()},
		&task.URL, &kind, &found, &task.AllowPrivate, &task.ETag, &task.LastModified, &digest)
	task.Digest = uint64(digest)
	if kind == kindListing || kind == kindGuess {
		task.Want = visit.WantListing
	} else if found.seed() {
		task.Want = visit.WantSeed
	}
	return Job{Task: task, IsPage: kind == kindPage}, ok, f.err
}

// HasNewSeeds reports whether another process has left seeds.
func (f *Frontier) HasNewSeeds() (bool, error) {
	return f.number(`SELECT 1 FROM inbox LIMIT 1`) != 0, f.err
}

// Seeds reports whether the crawl has seeds, and whether any has been fetched.
// If none has, problem says what became of the first.
func (f *Frontier) Seeds() (exist, fetched bool, problem string, err error) {
	const seed = ` FROM page WHERE found <= 2 AND kind < 2`
	fetched = f.number(`SELECT 1`+seed+` AND (checked_at IS NOT NULL OR state = ? AND status BETWEEN 200 AND 299) LIMIT 1`,
		stateSkipped) != 0
	exist = fetched || f.get(`SELECT url || ': ' || ifnull(reason, 'it is still queued')`+seed+` ORDER BY state = ?, id LIMIT 1`,
		args{stateRedirect}, &problem)
	return exist, fetched, problem, f.err
}

// Load counts the pages that wait: those in the backlog, and for each layer those due by now.
func (f *Frontier) Load(now time.Time) (backlog int, due [3]int, err error) {
	backlog = int(f.number(`SELECT count(*) FROM page WHERE urgency IS NOT NULL`))
	for layer := range due {
		due[layer] = int(f.number(`
			SELECT count(*) FROM host CROSS JOIN page ON host = host.id WHERE crawled AND layer = ? AND due <= ?`,
			layer, now.UnixMilli()))
	}
	return backlog, due, f.err
}

// timeOf returns the zero time for 0.
func timeOf(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}
