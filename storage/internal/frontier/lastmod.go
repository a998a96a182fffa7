package frontier

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

const (
	// A host's lastmod dates are no longer trusted once this many have proved
	// false, and false ones outnumber true ones by the ratio.
	lastmodFalseTolerated = 8
	lastmodFalseRatio     = 3
	// A sample is still tested, so that the host can regain trust.
	lastmodSampleOneIn = 32
	// lastmodMemory is the number of tests at which older ones start to fade.
	lastmodMemory = 64

	// clockSkew is how far in the future a lastmod may lie: a local time is often written as UTC.
	clockSkew = 15 * time.Hour
)

// latestMeaning returns the latest time that a lastmod may stand for. A date
// without a time, which has moved on since the last look, means any time on that day.
func latestMeaning(modified, previous, now int64) int64 {
	const day = 24 * 60 * 60 * 1000
	if previous != 0 && modified > previous && modified%day == 0 {
		return max(modified, min(modified+day, now))
	}
	return modified
}

// applyLastmod makes a page due if it was modified after its last fetch.
func (f *Frontier) applyLastmod(id int64, url string, modified int64) {
	if modified == 0 || modified > f.db.Now()+clockSkew.Milliseconds() {
		return
	}
	inSample := urlstate.Key(url)%lastmodSampleOneIn == uint64(modified/1000)%lastmodSampleOneIn
	if !f.Hosts.hostOf(url).lastmodTrusted() && !inSample {
		return
	}
	f.Pages.MarkChanged(f.db.IDs(`
		UPDATE page SET recheck = {recheck.lastmod}
		WHERE id = ? AND due IS NOT NULL AND recheck = {recheck.none} AND visited_at < ? RETURNING id`,
		f.Pages.landingOf(id), modified)...)
}

func (h *host) lastmodTrusted() bool {
	return h.lastmodFalse < lastmodFalseTolerated || h.lastmodFalse < lastmodFalseRatio*h.lastmodTrue
}

// scoreLastmod notes whether a fetch that a lastmod asked for found a change.
func (f *Frontier) scoreLastmod(p, before *urlstate.Page) {
	if before.Recheck != urlstate.RecheckLastmod || before.State != urlstate.OK || p.State != urlstate.OK || p.Failures > 0 {
		return
	}
	h := f.Hosts.edit(p.URL)
	wasTrusted := h.lastmodTrusted()
	if p.ChangeCount > before.ChangeCount {
		h.lastmodTrue++
	} else {
		h.lastmodFalse++
	}
	if h.lastmodTrue+h.lastmodFalse >= lastmodMemory {
		h.lastmodTrue, h.lastmodFalse = h.lastmodTrue/2, h.lastmodFalse/2
	}
	if wasTrusted && !h.lastmodTrusted() {
		f.Pages.MarkChanged(f.db.IDs(`
			UPDATE page SET recheck = {recheck.none}
			WHERE host = ? AND due IS NOT NULL AND recheck = {recheck.lastmod} RETURNING id`, h.id)...)
	}
}
