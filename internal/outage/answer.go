package outage

import (
	"cmp"
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const (
	// editSimilarity is the least that a new text shares with the old one if it is an edit.
	editSimilarity = 0.5

	// A document that seldom changes needs several controls, since part of a site
	// may work during an outage. Any other page needs one, to keep its cost down.
	fewControls  = 1
	manyControls = 5
	oftenChanged = 3
)

// Symptom is what an answer would do to its page.
type Symptom uint8

// The symptoms.
const (
	Irrelevant Symptom = iota // it says nothing of the site, as when a broken link is still broken
	Sound                     // the page has its text, or an edit of it
	Gone                      // not found, or no document any more
	Refused                   // empty, forbidden or a bot challenge
	Disallowed                // by robots.txt
	Failing                   // a server error, or no answer
	Moved                     // it redirects
	Replaced                  // it has another text
)

func (s Symptom) hasContent() bool { return s == Moved || s == Replaced }

// Stored is what the rules need of a page besides its state.
type Stored struct {
	Document    bool
	Class       int64
	Fingerprint dedup.Fingerprint
	Sketch      dedup.Sketch
	TextBytes   int
	Target      string // where it redirects
	Tries       int    // its answers in a row that were not believed
}

// Answer is a visit as evidence about its site.
type Answer struct {
	Page    int64
	Symptom Symptom
	Problem string // what is wrong with it, in plain words

	start, end time.Time
	signature  signature
	target     string
	class      int64
	document   bool
	first      bool // the page has never been answered
	harmless   bool // a failure that leaves the page as it is
	repeated   bool // the page's last answer was not believed either
	routine    bool // a rewrite of a page that is rewritten all the time
	controls   int
}

// Diagnose returns what a visit, with the transition that it would cause, says of the site.
func Diagnose(before *urlstate.Page, stored Stored, t *urlstate.Transition, v *visit.Visit) Answer {
	a := Answer{
		Page: before.ID, Problem: t.Cause, start: v.Started, end: v.Started.Add(v.Elapsed),
		class: stored.Class, document: stored.Document, repeated: stored.Tries > 0, controls: fewControls,
		first: before.State == urlstate.Queued || stored.Tries > 0 && before.CheckedAt == 0 && !before.Answered(),
	}
	if stored.Document && before.ChangeCount < oftenChanged {
		a.controls = manyControls
	}
	a.Symptom = symptomOf(before, stored, t, v)
	switch a.Symptom {
	case Replaced:
		a.Problem, a.signature = "another text has taken its place", textSignature(v.Document.Text, v.URL)
		if isNewExcerpt(before, stored, v.Document) {
			a.signature = exactSignature(v.Document.Text)
		}
		a.routine = isRoutine(before, stored.TextBytes, len(v.Document.Text))
	case Moved:
		a.Problem, a.signature = "it redirects to "+v.Location, targetSignature(v.URL, v.Location, t.Page.Forwards())
		a.target = v.Location
	case Gone:
		if !before.Answered() && !a.first {
			a.Symptom = Irrelevant
		}
		a.Problem = cmp.Or(a.Problem, "it has no text")
	case Refused, Disallowed, Failing:
		if !before.Answered() { // it has nothing to lose, and is tried again anyway
			a.Symptom = Irrelevant
		}
		a.harmless = a.Symptom == Failing && t.Page.Answered() && t.Page.Failures != urlstate.LastingFailures
	case Irrelevant, Sound:
	}
	return a
}

func symptomOf(before *urlstate.Page, stored Stored, t *urlstate.Transition, v *visit.Visit) Symptom {
	if before.Kind.Hidden() {
		return Irrelevant
	}
	switch t.Outcome {
	case visit.Unchanged:
		if before.Text == 0 {
			return Irrelevant
		}
		return Sound
	case visit.Fetched:
		return symptomOfContent(before, stored, v.Document)
	case visit.Redirected:
		if v.Location == stored.Target {
			return Irrelevant
		}
		return Moved
	case visit.Gone, visit.Declined:
		return Gone
	case visit.Disallowed:
		return Disallowed
	case visit.Failed:
		if v.Status != 0 && v.Status < http.StatusInternalServerError {
			return Refused
		}
	default:
	}
	return Failing
}

func symptomOfContent(before *urlstate.Page, stored Stored, doc *visit.Document) Symptom {
	switch {
	case doc == nil: // a sitemap or feed
		if before.Text != 0 {
			return Gone
		}
		return Irrelevant
	case doc.Fingerprint == 0:
		if before.State == urlstate.OK {
			return Irrelevant
		}
		return Gone
	case before.Text == 0:
		return Replaced
	case doc.Fingerprint == stored.Fingerprint, doc.Shape != 0 && int64(doc.Shape) == before.Shape,
		dedup.SimilarityOfVersions(stored.Sketch, doc.Sketch) >= editSimilarity:
		return Sound
	}
	return Replaced
}

// isNewExcerpt reports whether a page's own selectors pick a few other words, such as a price, from
// a page that has kept its title. Figures are then the content, and no request id. An excerpt's sketch is brief.
func isNewExcerpt(before *urlstate.Page, stored Stored, doc *visit.Document) bool {
	selected := before.ReadWith != 0 && len(doc.Unmatched) == 0
	return selected && stored.Sketch.IsBrief() && doc.Sketch.IsBrief() && doc.Title == before.Title
}

// isRoutine reports whether a page changes at most visits, and has kept its length, as a notice would not.
func isRoutine(before *urlstate.Page, oldBytes, newBytes int) bool {
	return before.ChangeCount >= oftenChanged && 2*before.ChangeCount >= before.FetchCount &&
		4*min(oldBytes, newBytes) >= 3*max(oldBytes, newBytes)
}

// Suspicious reports whether the answer is worth a second look on a site that seemed fine so far.
func (a Answer) Suspicious() bool { return a.Symptom > Sound && !a.harmless }

// resembles reports whether two answers have the same symptom, and the same text or target if any.
func (a Answer) resembles(b Answer) bool {
	return a.Symptom == b.Symptom && a.signature.resembles(b.signature)
}
