package outage

import (
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	// remembered is how many of the latest answers a new text is compared with.
	remembered = 64
	// A new text that comes within this many answers of a loss may be part of the same trouble.
	nearLoss = 8

	// A document that seldom changes needs several controls, since part of a site
	// may work during an outage. Any other page needs one, to keep its cost down.
	manyControls = 5
	// soundControl is the support of a control that has kept its content. One that has a new
	// text too gives 1, as it may be the same holding page in another language.
	soundControl = 4
)

// inquiry collects the evidence on one site, or with no origin on the whole crawl.
type inquiry struct {
	origin string
	host   int64
	hold   hold

	doubts     []*answer
	heard      []*answer // the latest
	answers    int
	sample     *sample
	recovering bool   // a held page has its content again, or some page a new text
	movesTo    string // the weburl.Site to which a seed now redirects for good
	stirred    bool
}

// doubt is what is known of an answer that waits for a decision.
type doubt struct {
	in            *inquiry // nil once it is decided
	number        int      // of the answers that its inquiry had heard before
	support       int      // that it still needs from controls
	nearLoss      bool
	confirmations int
}

func (a *answer) needsSample() bool { return a.fate == Lost || (a.fate == Changed && a.nearLoss) }

// needsConfirming reports whether an answer may have been the last of an outage, and would do harm.
func (a *answer) needsConfirming() bool {
	if a.fate != Lost {
		return a.fate == Changed && (a.nearLoss || a.had.tries > 0)
	}
	if a.unclear {
		return a.page.Unclear
	}
	// An exact copy that is gone takes no text with it, and is soon tried again.
	onlyACopyGoes := a.had.exactCopy && a.fingerprint == 0 && a.location == ""
	return !a.failure && !onlyACopyGoes
}

// site returns the inquiry of an origin, which it opens if need be.
func (g *Guard) site(origin string) *inquiry {
	s := g.sites[origin]
	if s == nil {
		s = &inquiry{origin: strings.Clone(origin), hold: g.loadHold(origin)}
		s.host = g.db.Int(`SELECT id FROM _host WHERE name = ?`, weburl.Host(origin))
		g.sites[s.origin] = s
	}
	return s
}

// inquiryFor returns the inquiry that must decide on an answer, or nil if it is believed at once.
func (g *Guard) inquiryFor(a *answer) *inquiry {
	harmless := a.fate == Unaffected || a.fate == Kept
	tolerated := a.passing && !a.early && !g.isHeld(a.origin)
	if harmless || tolerated || g.trusts(a.origin) {
		return nil
	}
	documents := g.countDocuments(a.origin)
	if documents == 0 && a.page.Text == 0 {
		return nil
	}
	a.support = soundControl
	if a.had.document && a.page.ChangeCount < oftenChanged && documents >= smallSite {
		a.support *= manyControls
	}
	s := g.site(a.origin)
	g.stir(a.origin)
	if documents == 0 || (documents == 1 && a.had.document) {
		return g.crawl
	}
	return s
}

// isTroubled reports whether a site is held, or may be about to be.
func (g *Guard) isTroubled(origin string) bool {
	s := g.sites[origin]
	return s != nil && (s.hold.isActive() || slices.ContainsFunc(s.doubts, (*answer).isLoss))
}

func (q *inquiry) add(a *answer) {
	a.in, a.number = q, q.answers
	a.nearLoss = slices.ContainsFunc(latest(q.heard, nearLoss), (*answer).isLoss)
	q.doubts = append(q.doubts, a)
}

// stir has an origin's inquiry, if it has one, looked at by the next Decide.
func (g *Guard) stir(origin string) {
	s := g.sites[origin]
	if s != nil && !s.stirred {
		s.stirred, g.stirred = true, append(g.stirred, s)
	}
}

// hear takes an answer whose fate is known as evidence on its site, and on the whole crawl.
func (g *Guard) hear(a *answer) {
	inquiries := []*inquiry{g.crawl}
	s := g.sites[a.origin]
	if s != nil {
		inquiries = append(inquiries, s)
	}
	var alike []*answer
	for _, q := range inquiries {
		for _, other := range q.heard {
			if a.sharesTextWith(other) {
				alike = append(alike, other)
			}
		}
	}
	if slices.ContainsFunc(alike, a.showsHoldingPageWith) {
		haveOneTitle := !slices.ContainsFunc(alike, func(other *answer) bool { return other.title != a.title })
		for _, victim := range append(alike, a) {
			victim.loseToHoldingPage()
			// A title says nothing if all have it, or if it is only a file's name.
			victim.isBulletin = victim.isBulletin && !haveOneTitle && !victim.page.File
		}
	}
	for _, q := range inquiries {
		q.hear(a)
	}
	g.stir(a.origin)
}

// showsHoldingPageWith takes an answer with the same new text. That is a holding page once it
// has replaced the texts of two pages. Pages that had none may simply be copies.
func (a *answer) showsHoldingPageWith(other *answer) bool {
	return other.fate == Lost || (a.page.Text != 0 && other.page.Text != 0)
}

func (a *answer) loseToHoldingPage() {
	if a.fate == Changed && a.location == "" {
		a.problem = "it gives the same text as other pages"
	}
	a.fate = Lost
}

func (q *inquiry) hear(a *answer) {
	if q.sample != nil {
		q.sample.record(a)
	}
	if a.fate == Unaffected {
		return
	}
	q.answers++
	q.heard = append(latest(q.heard, remembered-1), a)
	for _, d := range q.doubts {
		switch {
		case d.support <= 0, d == a:
		case a.fate == Lost:
			d.nearLoss = true
		case a.start.Before(d.end):
		case a.fate == Kept, a.routine:
			d.support -= soundControl
		default:
			d.support--
		}
	}
}

func latest[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }
