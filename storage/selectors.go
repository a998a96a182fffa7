package storage

import (
	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// noteSelectors records under which settings a page was read, and warns of a
// selector that has stopped matching it, as one does after a site's redesign.
func (w *Writer) noteSelectors(p, before *urlstate.Page, doc *visit.Document) {
	p.ReadWith = w.settings.AnalysisSignature(p.URL)
	if p.ReadWith != 0 && p.ReadWith != before.ReadWith {
		w.content.StoreSelectors(p.ReadWith, w.settings.Content.SelectorsFor(p.URL))
	}
	wasRead := before.State == urlstate.OK
	if len(doc.Unmatched) == 0 && (!wasRead || before.ReadWith == 0) {
		return // it has no such selectors, and had none
	}
	for _, selector := range w.content.StoreUnmatched(p.ID, doc.Unmatched, wasRead && before.ReadWith == p.ReadWith) {
		// A redesign takes a selector from thousands of pages, and one event tells of all that are not watched.
		if w.content.IsWatched(p.URL, p.Found) || !w.content.IsLostElsewhere(selector, p.ID) {
			w.content.LogEvent(event.SelectorLost, p.URL, "the selector "+selector+" matched before, and now matches nothing")
		}
		w.selectorWarnings.Do(func() {
			w.log.Warn("the selector "+selector+" matched this page before, and now matches nothing; `tiercel status` lists all such", "url", p.URL)
		})
	}
}
