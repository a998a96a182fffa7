package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// The inbox holds the seeds that wait to be added or forgotten by the process that holds the crawl.

// LeaveSeed stores a seed for the process that holds the crawl to add, with the guards that were lifted for it.
func LeaveSeed(db *sqlite.Conn, seed seeds.Seed, lifted config.Guards) {
	db.Exec(`INSERT INTO _inbox (url, guessed_scheme, at, guards) VALUES (?, ?, ?, nullif(?, ''))`, seed.URL, seed.GuessedScheme, db.Now(), string(lifted))
}

// LeaveRemoval stores a seed for the process that holds the crawl to forget.
func LeaveRemoval(db *sqlite.Conn, url string) {
	db.Exec(`INSERT INTO _inbox (url, guessed_scheme, remove) VALUES (?, 0, 1)`, url)
}

// IsOnNewSite reports whether a crawl has begun, and has no seed on the site of a URL.
func IsOnNewSite(db *sqlite.Conn, url string) bool {
	return db.Int(`SELECT EXISTS (SELECT 1 FROM _page) AND NOT EXISTS (SELECT 1 FROM _seed_area WHERE is_domain = 0 AND name = ?)`,
		weburl.Site(url)) != 0
}

// WaitingOnNewSite returns the first seed in the inbox that is on a new site and lacks some guards, or "".
func WaitingOnNewSite(db *sqlite.Conn, needed config.Guards) string {
	var lacking []string
	for scan := range db.Rows(`
		SELECT url, guards FROM (SELECT max(id) AS last, url, guards, remove FROM _inbox GROUP BY url) WHERE NOT remove ORDER BY last`) {
		var url, lifted string
		scan(&url, &lifted)
		if !config.Guards(lifted).Cover(needed) {
			lacking = append(lacking, url)
		}
	}
	for _, url := range lacking {
		if IsOnNewSite(db, url) {
			return url
		}
	}
	return ""
}

// InboxReading is a pass over the inbox, in several transactions.
type InboxReading struct {
	// Needed are the guards that a seed on a new site must have been given with. Other such seeds are left in the inbox.
	Needed config.Guards
	// OnlyRemovals leaves all seeds that are to be added.
	OnlyRemovals bool
	// Taken counts the entries that are done, and Waiting, which must not be nil, those of each seed that were left.
	Taken   int
	Waiting map[string]int

	last int64
}

// ReadInbox goes over up to limit more entries, in order, and reports whether there were any.
// It adds their seeds, unless they are to be forgotten: those it returns instead.
func (s *Seeds) ReadInbox(reading *InboxReading, limit int) (removals []string, more bool) {
	type entry struct {
		id     int64
		seed   seeds.Seed
		remove bool
		lifted string
	}
	var entries []entry
	for scan := range s.db.Rows(`SELECT id, url, guessed_scheme, remove, guards FROM _inbox WHERE id > ? ORDER BY id LIMIT ?`, reading.last, limit) {
		var e entry
		scan(&e.id, &e.seed.URL, &e.seed.GuessedScheme, &e.remove, &e.lifted)
		entries = append(entries, e)
	}
	for _, e := range entries {
		lacksGuards := !config.Guards(e.lifted).Cover(reading.Needed)
		switch {
		case e.remove:
			removals = append(removals, e.seed.URL)
		case len(removals) > 0:
			return removals, true // it may be one of those, given again
		case reading.OnlyRemovals, lacksGuards && IsOnNewSite(s.db, e.seed.URL):
			reading.Waiting[e.seed.URL]++
			reading.last = e.id
			continue
		default:
			s.Add(e.seed)
		}
		s.db.Exec(`DELETE FROM _inbox WHERE id = ?`, e.id)
		if reading.Waiting[e.seed.URL] > 0 { // it was left earlier, and this entry settles it
			s.db.Exec(`DELETE FROM _inbox WHERE id < ? AND url = ?`, e.id, e.seed.URL)
			delete(reading.Waiting, e.seed.URL)
		}
		reading.Taken++
	}
	return removals, len(entries) > 0
}
