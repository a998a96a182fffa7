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

// lastmods acts on the dates in sitemaps and feeds, as far as each host's have proved true.
type lastmods struct{ *tables }

// latestMeaning returns the latest time that a lastmod may stand for. A date
// without a time, which has moved on since the last look, means any time on that day.
func latestMeaning(modified, previous, now int64) int64 {
	const day = 24 * 60 * 60 * 1000
	if previous != 0 && modified > previous && modified%day == 0 {
		return max(modified, min(modified+day, now))
	}
	return modified
}

// apply makes a page due if it was modified after its last fetch.
func (l lastmods) apply(id int64, url string, modified int64) {
	if modified == 0 || modified > l.db.Now()+clockSkew.Milliseconds() {
		return
	}
	inSample := urlstate.Key(url)%lastmodSampleOneIn == uint64(modified/1000)%lastmodSampleOneIn
	if !l.hosts.hostOf(url).lastmodTrusted() && !inSample {
		return
	}
	l.pages.RecheckWhere(urlstate.RecheckLastmod, `id = ? AND recheck = {recheck.none} AND visited_at < ?`, l.pages.LandingOf(id), modified)
}

func (h *host) lastmodTrusted() bool {
	return h.lastmodFalse < lastmodFalseTolerated || h.lastmodFalse < lastmodFalseRatio*h.lastmodTrue
}

// score notes whether a fetch that a lastmod asked for found a change.
func (l lastmods) score(p, before *urlstate.Page) {
	canCompare := before.State == urlstate.OK && p.State == urlstate.OK && p.Failures == 0
	if before.Recheck != urlstate.RecheckLastmod || !canCompare {
		return
	}
	h := l.hosts.edit(p.URL)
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
		l.pages.RecheckWhere(urlstate.RecheckNone, `host = ? AND recheck = {recheck.lastmod}`, h.id)
	}
}
