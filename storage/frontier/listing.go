package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Listings finds URLs in sitemaps and feeds.
type Listings struct {
	*tables
	admission *Admission
	lastmods  lastmods
}

// Store keeps the entries of a sitemap or feed, adds the new URLs, and
// makes the pages due that it says have changed. It reports whether the entries
// differ from the stored ones. If the listing was known, its new entries are news, and fetched early.
func (l *Listings) Store(p *urlstate.Page, listing *visit.Listing, wasKnown bool) (changed bool) {
	stored := map[int64]int64{}
	for scan := range l.db.Rows(`SELECT page, modified FROM _entry WHERE listing = ?`, p.ID) {
		var id, modified int64
		scan(&id, &modified)
		stored[id] = modified
	}
	for _, entry := range listing.Entries {
		id := l.discoverEntry(p, entry, wasKnown)
		var modified int64
		if !entry.Modified.IsZero() {
			modified = entry.Modified.UnixMilli()
		}
		before, wasListed := stored[id]
		delete(stored, id)
		if wasListed && before == modified {
			continue
		}
		changed = true
		l.db.Exec(`REPLACE INTO _entry VALUES (?, ?, ?)`, p.ID, id, modified)
		l.lastmods.apply(id, entry.URL, latestMeaning(modified, before, l.db.Now()))
		if !wasListed && wasKnown {
			l.recheckError(id)
		}
	}
	for id := range stored {
		l.db.Exec(`DELETE FROM _entry WHERE listing = ? AND page = ?`, p.ID, id)
	}
	return changed || len(stored) > 0
}

// DropEntries forgets what a page listed.
func (l *Listings) DropEntries(id int64) { l.db.Exec(`DELETE FROM _entry WHERE listing = ?`, id) }

func (l *Listings) discoverEntry(p *urlstate.Page, entry visit.Entry, isNews bool) int64 {
	d := foundOn(p, urlstate.FoundListing)
	if entry.Nested {
		// Each level counts as a hop, so the limit on redirects also ends a chain of sitemap indexes.
		d.kind, d.depth, d.hops = urlstate.KindListing, p.Depth, p.Hops+1
	}
	if entry.Nested || isNews {
		d.urgency = max(d.urgency, urlstate.Early)
	}
	id, _ := l.admission.discover(entry.URL, d)
	return id
}

// NoteFailure takes the entries that a listing gave before it broke off.
func (l *Listings) NoteFailure(p *urlstate.Page, v *visit.Visit) {
	if v.Listing == nil {
		return
	}
	for _, entry := range v.Listing.Entries {
		l.discoverEntry(p, entry, false)
	}
}
