package frontier

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// The inbox holds the seeds that wait to be added or forgotten by the process that holds the crawl.

// LeaveSeed stores a seed for the process that holds the crawl to add.
func LeaveSeed(db *sqlite.Conn, seed seeds.Seed) {
	db.Exec(`INSERT INTO _inbox (url, guessed_scheme, at) VALUES (?, ?, ?)`, seed.URL, seed.GuessedScheme, db.Now())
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

// WaitingOnNewSite returns the first seed in the inbox that is on a new site, or "".
func WaitingOnNewSite(db *sqlite.Conn) string {
	for _, url := range sqlite.Column[string](db, `
		SELECT url FROM _inbox i WHERE NOT remove AND NOT EXISTS (SELECT 1 FROM _inbox WHERE remove AND url = i.url AND id > i.id) ORDER BY id`) {
		if IsOnNewSite(db, url) {
			return url
		}
	}
	return ""
}

// InboxReading is a pass over the inbox, in several transactions.
type InboxReading struct {
	// NewSitesWait leaves the seeds in the inbox that are on new sites.
	NewSitesWait bool
	// Taken counts the entries that are done, and Waiting holds the seeds that were left.
	Taken   int
	Waiting []string

	last int64
}

// ReadInbox goes over up to limit more entries, in order, and reports whether there were any.
// It adds their seeds, unless they are to be forgotten: those it returns instead.
func (s *Seeds) ReadInbox(reading *InboxReading, limit int) (removals []string, more bool) {
	type entry struct {
		id     int64
		seed   seeds.Seed
		remove bool
	}
	var entries []entry
	for scan := range s.db.Rows(`SELECT id, url, guessed_scheme, remove FROM _inbox WHERE id > ? ORDER BY id LIMIT ?`, reading.last, limit) {
		var e entry
		scan(&e.id, &e.seed.URL, &e.seed.GuessedScheme, &e.remove)
		entries = append(entries, e)
	}
	for _, e := range entries {
		switch {
		case e.remove:
			removals = append(removals, e.seed.URL)
			reading.Waiting = slices.DeleteFunc(reading.Waiting, func(url string) bool { return url == e.seed.URL })
			s.db.Exec(`DELETE FROM _inbox WHERE id < ? AND url = ?`, e.id, e.seed.URL)
		case len(removals) > 0:
			return removals, true // it may be one of those, given again
		case reading.NewSitesWait && IsOnNewSite(s.db, e.seed.URL):
			reading.Waiting, reading.last = append(reading.Waiting, e.seed.URL), e.id
			continue
		default:
			s.Add(e.seed)
		}
		s.db.Exec(`DELETE FROM _inbox WHERE id = ?`, e.id)
		reading.Taken++
	}
	return removals, len(entries) > 0
}
