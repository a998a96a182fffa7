package storage

import (
	"fmt"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const softErrorReason = "a soft 404: the site serves the same page for a made-up path"

// A site's error page is known by its wording, or else by a probe: a request
// for a made-up path, sent once the site has served a brief page. Pages of the
// probe's shape are soft 404s, unless the front page or a seed has that shape
// too, for then the site serves real content at any path.

// symptom returns Fetched for a real page, and else the failure that it stands for.
func (w *Writer) symptom(p *page, doc *visit.Document) (visit.Outcome, string) {
	if !w.settings.Dedup.SoftErrors {
		return visit.Fetched, ""
	}
	if doc.Symptom != visit.Fetched {
		return doc.Symptom, doc.Note
	}
	if o := w.originOf(p.url); o.errorShape != 0 && o.errorShape == int64(doc.Shape) {
		if !p.isEntrance() {
			return visit.Gone, softErrorReason
		}
		w.editOrigin(p.url).errorShape = 0
	}
	return visit.Fetched, ""
}

func (p *page) isEntrance() bool {
	return p.found.seed() || weburl.RequestURI(p.url) == "/"
}

// probeShape returns the shape of the page that a probe got, or 0 if it got none.
func probeShape(v *visit.Visit) int64 {
	if v.Document == nil || v.Document.Fingerprint == 0 {
		return 0
	}
	return int64(v.Document.Shape)
}

// watchForSoftErrors sends a site's probe when it is needed, and applies its
// answer to the pages that came before it.
func (w *Writer) watchForSoftErrors(p *page, r reading) {
	switch {
	case !w.settings.Dedup.SoftErrors:
	case p.kind == kindProbe:
		w.demoteSoftErrors(w.originOf(p.url))
	case r.document != nil && p.text != 0 && r.document.Shape != 0 && !p.isEntrance():
		origin := weburl.Origin(p.url)
		w.discover(fmt.Sprintf("%s/tiercel-probe-%016x", origin, urlKey(origin)),
			sighting{kind: kindProbe, found: foundByCrawler, urgency: prompt})
	}
}

func (w *Writer) demoteSoftErrors(o *origin) {
	if o.errorShape == 0 {
		return
	}
	alike := w.ids(`SELECT id FROM page WHERE url >= ?1 || '/' AND url < ?1 || '0' AND shape = ?2 AND kind = ?3`,
		o.url, o.errorShape, kindPage)
	for _, id := range alike {
		if w.load(id).isEntrance() {
			w.editOrigin(o.url + "/").errorShape = 0
			return
		}
	}
	// The latest first, so that the class is not handed from one to the next.
	for _, id := range slices.Backward(alike) {
		w.edit(id, func(p *page) { w.turnInto(p, stateError, softErrorReason) })
	}
}
