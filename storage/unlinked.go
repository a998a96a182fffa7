package storage

import (
	"math"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/storage/outage"
)

// Under scope.keep_unlinked: false, one bad answer for a sitemap or a hub could
// cost all the pages that it leads to. So these are losses like any other.

// unlinkedSurvey is what it takes to decide whether unlinked pages may be dropped.
type unlinkedSurvey struct {
	// These are by host.
	documents, unlinked map[int64]int
	linksAreKnown       map[int64]bool
	// firstNewLoss is the earliest loss of a linked page that no later visit has confirmed.
	firstNewLoss int64
	warned       map[int64]bool
}

func newUnlinkedSurvey() *unlinkedSurvey {
	return &unlinkedSurvey{
		documents: map[int64]int{}, unlinked: map[int64]int{}, linksAreKnown: map[int64]bool{}, warned: map[int64]bool{},
		firstNewLoss: math.MaxInt64,
	}
}

func (s *unlinkedSurvey) add(p walkedPage) {
	if p.step.Reached && p.newlyLostAt != 0 {
		s.firstNewLoss = min(s.firstNewLoss, p.newlyLostAt)
	}
	if p.isDocument {
		s.documents[p.host]++
	}
	if p.isDocument && p.canBeDropped() {
		s.unlinked[p.host]++
	}
}

// dropUnlinked takes those of some pages out of the crawl that no seed leads to, and returns how many had content.
func (w *Writer) dropUnlinked(s *unlinkedSurvey, pages []walkedPage) (dropped int) {
	for _, p := range pages {
		switch {
		case !p.canBeDropped():
		case w.mayComeBack(s, p):
			w.paths.MarkStale()
		default:
			w.frontier.Admission.Drop(p.id)
			if p.state == urlstate.OK {
				dropped++
			}
		}
	}
	return dropped
}

// mayComeBack reports whether it is too early to believe that no seed leads to a page.
func (w *Writer) mayComeBack(s *unlinkedSurvey, p walkedPage) bool {
	known, asked := s.linksAreKnown[p.host]
	if !asked {
		known = w.frontier.Admission.LinksAreKnown(p.host)
		s.linksAreKnown[p.host] = known
	}
	hold := w.settings.Outage.Hold
	if !known || hold == 0 {
		return !known
	}
	isHeld := outage.IsMost(s.unlinked[p.host], s.documents[p.host]) && w.db.Now() < p.unlinkedAt+hold.Milliseconds()
	if isHeld && !s.warned[p.host] {
		s.warned[p.host] = true
		w.log.Warn("no seed leads to most of a host's documents any more; they stay for outage.hold, or until a crawl with --accept-outages",
			"host", weburl.Host(w.pages.Load(p.id).URL))
	}
	return isHeld || s.firstNewLoss <= p.unlinkedAt
}
