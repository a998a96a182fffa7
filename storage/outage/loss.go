package outage

import (
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Fate is what an answer would do to the content of its page.
type Fate uint8

// The fates.
const (
	Unaffected Fate = iota // it has none at stake, as when a broken link is still broken
	Kept                   // it is unchanged or edited, or found where the page redirects
	Changed                // there is a new text, or a new target of a redirect
	Lost
	redirected // not known until the redirect has been followed
)

const (
	// editSimilarity is the least that a new text shares with the old one if it is an edit.
	editSimilarity = 0.5
	// What is cut to less than 1/shrinkFactor has shrunk, unless it was very small already.
	shrinkFactor = 4
	minTextBytes = 80
	minLinks     = 5
	// What selectors pick may well go from a sentence or two to "In stock".
	minSelectedBytes = 200
	maxBulletinBytes = 500
)

// stored is what the rules need of a page besides its state.
type stored struct {
	document    bool
	exactCopy   bool
	class       int64
	fingerprint dedup.Fingerprint
	sketch      dedup.Sketch
	textBytes   int
	hasFigure   bool   // in what its selectors have picked
	unmatched   bool   // one of its include selectors matches nothing
	links       int    // or entries; counted only if the pages that they lead to would go with them
	target      string // where it redirects
	tries       int    // its answers in a row that were not believed
}

// effect is a fate with its explanation.
type effect struct {
	fate    Fate
	problem string
	// unclear marks a loss where nothing says that the page is gone. The first is only a failed visit.
	unclear bool
	// isBulletin marks a brief text in place of another, under the same title. Other pages may well say
	// "Sold out" or "All systems operational" too, so that is a loss only as part of an outage.
	isBulletin bool
}

// effectOf takes a visit with the transition that it would cause.
func effectOf(before *urlstate.Page, had stored, v *visit.Visit, t *urlstate.Transition) effect {
	switch {
	case before.Kind.Hidden():
		return effect{}
	case t.Outcome == visit.Unchanged && before.Text != 0:
		return effect{fate: Kept}
	case t.Outcome == visit.Unchanged:
		return effect{}
	case t.Outcome == visit.Redirected:
		return effectOfRedirect(before, had, v.Location)
	case t.Outcome == visit.Fetched && v.Listing != nil:
		return effectOfListing(before, had, v.Listing)
	case t.Outcome == visit.Fetched:
		return effectOfDocument(before, had, v)
	case !before.Answered():
		return effect{}
	}
	mayBeOurFault := v.Rendering != nil || v.TooSlow
	unreadable := t.Outcome == visit.Declined || (t.Outcome == visit.Unusable && !mayBeOurFault)
	return effect{fate: Lost, problem: t.Cause, unclear: unreadable && before.State == urlstate.OK}
}

func effectOfRedirect(before *urlstate.Page, had stored, target string) effect {
	problem := "it redirects to " + target
	switch {
	case target == had.target:
		return effect{}
	case before.Text != 0:
		return effect{fate: redirected, problem: problem}
	case before.State == urlstate.OK:
		return effect{fate: Lost, problem: problem, unclear: urlstate.MayBeLogin(target, before.URL)}
	}
	return effect{fate: Changed, problem: problem}
}

func effectOfListing(before *urlstate.Page, had stored, listing *visit.Listing) effect {
	isCutShort := listing.IsCutShort && before.Note == "" && len(listing.Entries) < had.links
	switch {
	case before.Text != 0:
		return effect{fate: Lost, problem: "it is now a sitemap or feed"}
	case hasShrunk(had.links, len(listing.Entries), minLinks), isCutShort:
		return unclearLoss("it lists only %d of its %d URLs", len(listing.Entries), had.links)
	}
	return effect{}
}

func effectOfDocument(before *urlstate.Page, had stored, v *visit.Visit) effect {
	doc := v.Document
	// Overloaded servers and bot filters answer 202, which never has the page itself.
	isEmpty := doc.Fingerprint == 0 || doc.Text == "" || v.Status == http.StatusAccepted
	selectorsMatchAgain := had.unmatched && len(doc.Unmatched) == 0 && doc.NoIndex == before.NoIndex
	leastBytes := minTextBytes
	if before.ReadWith != 0 {
		leastBytes = minSelectedBytes
	}
	if before.Text != 0 {
		switch {
		case isEmpty && had.textBytes > 0:
			return unclearLoss("its answer was empty (HTTP %d)", v.Status)
		case selectorsMatchAgain: // the stored text may be the whole page, which stood in for what they pick
			return effect{fate: Kept}
		case hasShrunk(had.textBytes, len(doc.Text), leastBytes):
			return unclearLoss("its text has shrunk from %d to %d bytes", had.textBytes, len(doc.Text))
		case doc.NoIndex && !before.NoIndex:
			return effect{fate: Lost, problem: "it is now noindex"}
		case isEdit(before, had, doc):
			return effect{fate: Kept}
		}
	}
	switch {
	case before.Kind == urlstate.KindListing && before.State == urlstate.OK:
		return unclearLoss("it is no longer a sitemap or feed")
	case hasShrunk(had.links, len(doc.Links), minLinks):
		return unclearLoss("it has only %d of its %d links", len(doc.Links), had.links)
	case doc.Fingerprint == 0 && before.State != urlstate.Redirect:
		return effect{}
	}
	isBulletin := before.Text != 0 && max(had.textBytes, len(doc.Text)) <= maxBulletinBytes && doc.Title == before.Title
	return effect{fate: Changed, problem: "it has a new text", isBulletin: isBulletin}
}

func unclearLoss(format string, args ...any) effect {
	return effect{fate: Lost, problem: fmt.Sprintf(format, args...), unclear: true}
}

func hasShrunk(from, to, least int) bool { return from >= least && shrinkFactor*to < from }

func isEdit(before *urlstate.Page, had stored, doc *visit.Document) bool {
	sameShape := doc.Shape != 0 && int64(doc.Shape) == before.Shape
	if doc.Fingerprint == had.fingerprint || sameShape {
		return true
	}
	// Selectors that find a few other words under the same title have found a new price, "Sold out" or the like.
	areBrief := had.sketch.IsBrief() && doc.Sketch.IsBrief()
	if doc.Included && areBrief && doc.Title == before.Title {
		losesFigure := had.hasFigure && !strings.ContainsFunc(doc.Text, unicode.IsDigit)
		return !losesFigure
	}
	return dedup.SimilarityOfVersions(had.sketch, doc.Sketch) >= editSimilarity
}
