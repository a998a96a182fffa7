package frontier

import (
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Reader reads what there is to fetch, as of the last commit. It is for one
// goroutine. After an error every method fails.
type Reader struct{ db *sqlite.Conn }

// NewReader returns a Reader that uses a connection other than the writer's.
func NewReader(db *sqlite.Conn) *Reader { return &Reader{db} }

// Hosts returns, in order, up to limit hosts above a given id that have had work.
func (r *Reader) Hosts(after int64, limit int) ([]int64, error) {
	return r.db.IDs(`SELECT id FROM _host WHERE crawled AND id > ? ORDER BY id LIMIT ?`, after, limit), r.db.Err()
}

// Agenda returns when a host next has work.
func (r *Reader) Agenda(host int64) (scheduler.Agenda, error) {
	agenda := scheduler.Agenda{Host: host}
	var (
		due    [3]int64
		paused int64
	)
	r.db.Get(`
		SELECT paused_until,
			(SELECT min(due) FROM _page WHERE host = ?1 AND layer = {layer.base} AND due IS NOT NULL),
			(SELECT min(due) FROM _page WHERE host = ?1 AND layer = {layer.daily} AND due IS NOT NULL),
			(SELECT min(due) FROM _page WHERE host = ?1 AND layer = {layer.realtime} AND due IS NOT NULL),
			EXISTS (SELECT 1 FROM _page WHERE host = ?1 AND urgency IS NOT NULL)
		FROM _host WHERE id = ?1`, sqlite.Args{host}, &paused, &due[scheduler.Base], &due[scheduler.Daily], &due[scheduler.Realtime], &agenda.Backlog)
	agenda.PausedUntil = timeOf(paused)
	for layer, at := range due {
		agenda.Due[layer] = timeOf(at)
	}
	return agenda, r.db.Err()
}

// Waiting returns the first pages in one of a host's lanes, due or not.
func (r *Reader) Waiting(host int64, lane scheduler.Lane, limit int) ([]scheduler.Entry, error) {
	if lane == scheduler.Backlog {
		return r.backlog(host, limit)
	}
	var entries []scheduler.Entry
	for scan := range r.db.Rows(`SELECT id, due FROM _page WHERE host = ? AND layer = ? AND due IS NOT NULL ORDER BY due LIMIT ?`, host, lane, limit) {
		var id, due int64
		scan(&id, &due)
		entries = append(entries, scheduler.Entry{Page: id, Due: timeOf(due)})
	}
	return entries, r.db.Err()
}

// backlog leaves out what comes behind a seed and is none, since that may need the seed's cookies.
// A seed stays in the backlog until its visit is stored, and where it redirects to then takes its place.
func (r *Reader) backlog(host int64, limit int) (entries []scheduler.Entry, err error) {
	isBehindSeed := false
	for scan := range r.db.Rows(`SELECT id, found FROM _page WHERE host = ? AND urgency IS NOT NULL ORDER BY urgency DESC, rank DESC, id LIMIT ?`, host, limit) {
		var (
			id    int64
			found urlstate.Found
		)
		scan(&id, &found)
		if found.Seed() || !isBehindSeed {
			entries = append(entries, scheduler.Entry{Page: id})
		}
		isBehindSeed = isBehindSeed || found.Seed()
	}
	return entries, r.db.Err()
}

// Job is what to fetch for a page.
type Job struct {
	// Task allows private addresses if a seed has the host's name.
	Task visit.Task
	// IsPage is false for a sitemap, feed or probe.
	IsPage bool
	// HasRendering is true if the page was rendered, or should have been at its last visit.
	HasRendering bool
	// Held is true if the page's last answer was not believed, since its site may have an outage.
	Held bool
	// Header is that of the stored response, as text.
	Header string
}

// Job returns what to ask for to visit a page. It reports false if the page
// is no longer queued or due by now.
func (r *Reader) Job(id int64, now time.Time) (Job, bool, error) {
	var (
		job     Job
		p       urlstate.Page
		task    = &job.Task
		isFirst bool
	)
	isDue := r.db.Get(`
		SELECT url, kind, found, via, seeded, visited_at IS NULL FROM _page p JOIN _host h ON h.id = p.host
		WHERE p.id = ? AND (urgency IS NOT NULL OR due <= ?)`, sqlite.Args{id, now.UnixMilli()},
		&task.URL, &p.Kind, &p.Found, &p.Via, &task.AllowPrivate, &isFirst)
	if !isDue {
		return Job{}, false, r.db.Err()
	}
	job.IsPage = p.Kind == urlstate.KindPage
	if p.Kind == urlstate.KindListing || p.Kind == urlstate.KindGuess {
		task.Want = visit.WantListing
	} else if p.Found.Seed() {
		task.Want = visit.WantSeed
	}
	if p.Found == urlstate.FoundRedirect || p.Found == urlstate.FoundNoMore {
		r.db.Get(`SELECT url FROM _page WHERE id = ?`, sqlite.Args{p.Via}, &task.RedirectedFrom)
	}
	if !isFirst {
		r.addLastVisit(id, &job)
	}
	return job, true, r.db.Err()
}

// addLastVisit adds to a job what earlier visits to its page have left.
func (r *Reader) addLastVisit(id int64, job *Job) {
	var (
		task      = &job.Task
		isIndexed bool
	)
	r.db.Get(`
		SELECT etag, last_modified, digest, header,
			p.id IN (SELECT page FROM _rendering), p.id IN (SELECT page FROM _held_page),
			p.id IS (SELECT id FROM _page WHERE url = p.url)
		FROM _page p LEFT JOIN _response r ON r.page = p.id WHERE p.id = ?`, sqlite.Args{id},
		&task.ETag, &task.LastModified, &task.Digest, &job.Header, &job.HasRendering, &job.Held, &isIndexed)
	if !isIndexed { // a link to it would add it a second time
		r.db.Fail(fmt.Errorf("the file is damaged: its index of URLs lacks %q; "+
			"go back to a backup, or run REINDEX in the sqlite3 shell and then `tiercel check`", task.URL))
	}
}

// WithPlainSeeds returns those of some hosts for which the user gave a seed with http://.
func (r *Reader) WithPlainSeeds(hosts []string) (plain []string, err error) {
	for _, host := range hosts {
		if r.db.Int(`SELECT 1 FROM _seed WHERE plain_host = (SELECT id FROM _host WHERE name = ?) LIMIT 1`, host) != 0 {
			plain = append(plain, host)
		}
	}
	return plain, r.db.Err()
}

// Robots returns what is stored for an origin. If that is nothing, it has expired.
func (r *Reader) Robots(origin string) (Robots, error) {
	robots := Robots{Origin: origin}
	var expires int64
	r.db.Get(`
		SELECT robots, expires, outcome, status, problem, failures, earlier_robots, robots_doubted,
			url IN (SELECT origin FROM _held_page), answered_at >= robots_at
		FROM _origin WHERE url = ?`, sqlite.Args{origin},
		&robots.Body, &expires, &robots.Outcome, &robots.Status, &robots.Problem, &robots.Failures, &robots.Earlier, &robots.Doubted,
		&robots.SiteHeld, &robots.SiteAnswered)
	robots.Expires = time.UnixMilli(expires)
	return robots, r.db.Err()
}

// InboxSize returns how many seeds wait to be added or forgotten.
func (r *Reader) InboxSize() (int, error) {
	return int(r.db.Int(`SELECT count(*) FROM _inbox`)), r.db.Err()
}

// Seeds reports whether the crawl has seeds, and whether any has been fetched.
// If none has, problem says what became of the first.
func (r *Reader) Seeds() (exist, fetched bool, problem string, err error) {
	const seed = ` FROM _page WHERE found BETWEEN {found.seeds}
		AND kind IN ({kind.page}, {kind.listing})`
	fetched = r.db.Int(`SELECT 1`+seed+` AND (checked_at IS NOT NULL OR state = {state.skipped} AND status BETWEEN 200 AND 299) LIMIT 1`) != 0
	exist = fetched || r.db.Get(`SELECT url || ': ' || ifnull(reason, 'it is still queued')`+seed+` ORDER BY state = {state.redirect}, id LIMIT 1`,
		nil, &problem)
	return exist, fetched, problem, r.db.Err()
}

// timeOf returns the zero time for 0.
func timeOf(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}
