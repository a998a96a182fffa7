package urlstate

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// A soft error is an error page that is served as a success. It is known by its
// wording, or else by a probe: a request for a made-up path, sent once the site
// has served a brief page. Pages of the probe's shape are soft 404s, unless an
// entry point has that shape too, for then the site serves real content at any path; see catchall.go.

// ReasonSoft404 is the reason of a page that looks like its site's answer to a probe.
const ReasonSoft404 = "a soft 404: the site serves the same page for a made-up path"

// Probe returns a made-up URL in a folder. It is the same in every run, and another for each subject.
func Probe(folder, subject string) string {
	return fmt.Sprintf("%stiercel-probe-%016x", folder, Key(subject))
}

// SiteProbe returns the probe for the error page of a URL's site. All other probes ask about a catch-all.
func SiteProbe(url string) string { return Probe(weburl.Origin(url)+"/", weburl.Origin(url)) }

// judgeDocument returns Fetched for a real page, and else the failure that it stands for.
func (t *Transition) judgeDocument(doc *visit.Document, rules Rules) (outcome visit.Outcome, reason string) {
	switch {
	case !rules.SoftErrors:
	case doc.Symptom != visit.Fetched:
		return doc.Symptom, doc.Note
	case t.Site.ErrorShape == 0 || t.Site.ErrorShape != int64(doc.Shape):
	case t.Page.IsEntryPoint():
		t.Site.ErrorShape = 0
	default:
		return visit.Gone, ReasonSoft404
	}
	return visit.Fetched, ""
}

// probeShape returns the shape of the page that a probe got, or 0 if it got none.
func probeShape(v *visit.Visit) int64 {
	if v.Document == nil || v.Document.Fingerprint == 0 {
		return 0
	}
	return int64(v.Document.Shape)
}

// NeedsProbe reports whether a page that has just been read is brief enough to
// be its site's error page, which only a probe can tell.
func (p *Page) NeedsProbe() bool { return p.Text != 0 && p.Shape != 0 && !p.IsEntryPoint() }
