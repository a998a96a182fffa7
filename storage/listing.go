package storage

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const (
	// A host's lastmod is not believed once this many have proved false, and
	// most of those tested. A few are tested still, so that it can mend.
	lastmodLiesTolerated = 8
	lastmodLiesPerTruth  = 3
	lastmodSampleOneIn   = 32
	// lastmodMemory is the number of tests at which older ones start to fade.
	lastmodMemory = 64

	// clockSkew is how far in the future a lastmod may lie: a local time is often written as UTC.
	clockSkew = 15 * time.Hour
	dayMillis = 24 * 60 * 60 * 1000
)

// storeListing keeps the entries of a sitemap or feed, adds the new URLs, and
// brings forward the pages that it says have changed.
func (w *Writer) storeListing(p *page, v *visit.Visit) {
	if p.kind == kindPage {
		w.withdraw(p, "the canonical is now a sitemap or feed")
	}
	wasOK := p.state == stateOK
	w.storeResponse(p, v)
	p.kind, p.state, p.redirectTo = kindListing, stateOK, 0
	p.reason, p.note = v.Listing.Problem, v.Listing.Problem

	stored := map[int64]int64{}
	for scan := range w.rows(`SELECT page, modified FROM entry WHERE listing = ?`, p.id) {
		var id, modified int64
		scan(&id, &modified)
		stored[id] = modified
	}
	changed := false
	for _, entry := range v.Listing.Entries {
		id, modified := w.discoverEntry(p, entry, wasOK)
		if before, ok := stored[id]; !ok || before != modified {
			changed = true
			w.exec(`REPLACE INTO entry VALUES (?, ?, ?)`, p.id, id, modified)
			if ok && before != 0 && modified > before && modified%dayMillis == 0 {
				// A date alone says that it changed at some time on that day.
				modified = max(modified, min(modified+dayMillis, w.now))
			}
			w.heedLastmod(id, entry.URL, modified)
			if !ok && wasOK {
				w.recheckError(id)
			}
		}
		delete(stored, id)
	}
	for id := range stored {
		changed = true
		w.exec(`DELETE FROM entry WHERE listing = ? AND page = ?`, p.id, id)
	}
	w.observe(p, wasOK && changed)
}

func (w *Writer) discoverEntry(p *page, entry visit.Entry, isNews bool) (id, modified int64) {
	s := p.sighting(foundListing)
	if entry.Nested {
		// Counting a hop for each level ends a chain of indexes as it would one of redirects.
		s.kind, s.depth, s.hops = kindListing, p.depth, p.hops+1
	}
	if entry.Nested || isNews {
		s.urgency = max(s.urgency, early)
	}
	id, _ = w.discover(entry.URL, s)
	if !entry.Modified.IsZero() {
		modified = entry.Modified.UnixMilli()
	}
	return id, modified
}

// heedLastmod makes a page due if it was modified after its last fetch.
func (w *Writer) heedLastmod(id int64, url string, modified int64) {
	if modified == 0 || modified > w.now+clockSkew.Milliseconds() {
		return
	}
	if !w.hostOf(url).believed() && urlKey(url)%lastmodSampleOneIn != uint64(modified/1000)%lastmodSampleOneIn {
		return
	}
	id = w.landingOf(id)
	if w.exec(`UPDATE page SET hurried = ? WHERE id = ? AND due IS NOT NULL AND NOT hurried AND visited_at < ?`,
		hurriedByLastmod, id, modified) > 0 {
		w.touch(id)
	}
}

func (h *host) believed() bool {
	return h.lastmodFalse < lastmodLiesTolerated || h.lastmodFalse < lastmodLiesPerTruth*h.lastmodTrue
}

// weighLastmod notes whether a fetch that a lastmod asked for found a change.
func (w *Writer) weighLastmod(p, before *page) {
	if before.hurried != hurriedByLastmod || before.state != stateOK || p.state != stateOK || p.failures > 0 {
		return
	}
	h := w.editHost(p.url)
	believed := h.believed()
	if p.changeCount > before.changeCount {
		h.lastmodTrue++
	} else {
		h.lastmodFalse++
	}
	if h.lastmodTrue+h.lastmodFalse >= lastmodMemory {
		h.lastmodTrue, h.lastmodFalse = h.lastmodTrue/2, h.lastmodFalse/2
	}
	if believed && !h.believed() {
		for _, id := range w.ids(`UPDATE page SET hurried = 0 WHERE host = ? AND due IS NOT NULL AND hurried = ? RETURNING id`,
			h.id, hurriedByLastmod) {
			w.touch(id)
		}
	}
}
