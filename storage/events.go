package storage

import (
	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/outage"
)

// beginWatching gives a seed or pinned page a version to compare its next answer with.
// It has none yet if it is no document, and was stored before a pin or a release watched it.
func (w *Writer) beginWatching(p *urlstate.Page) {
	switch {
	case !w.content.IsWatched(p.URL, p.Found):
	case p.Text != 0:
		w.content.Publish(p.ID)
	default: // it may be about to redirect elsewhere
		w.pages.MarkChanged(p.ID)
	}
}

// tellHealth logs that a seed or pinned page has begun to fail, or has ceased to. It takes a visit that was believed.
func (w *Writer) tellHealth(p, before *urlstate.Page, v *visit.Visit) {
	hasTurned := isFailing(p) != isFailing(before)
	if !hasTurned || p.Kind.Hidden() || !w.content.IsWatched(p.URL, p.Found) {
		return
	}
	if before.CheckedAt == 0 && w.frontier.Redirects.StandsInForLostPage(p) { // the loss is that page's alone
		return
	}
	if isFailing(p) {
		w.content.LogEvent(event.PageFailing, p.URL, problemOf(p, v))
	} else if p.Answered() {
		w.content.LogEvent(event.PageRecovered, p.URL, "")
	}
}

// acceptLosses takes what a page now says, or redirects to, for its content.
// One that was shortened or merged on purpose would otherwise go on failing.
func (w *Writer) acceptLosses() {
	for _, id := range w.db.IDs(`SELECT id FROM _page WHERE lost_at AND state IN ({state.ok}, {state.redirect}) AND failures = 0`) {
		end := w.pages.EndOf(id)
		if end != 0 && w.pages.Load(end).State == urlstate.Error { // a login would become a document
			continue
		}
		w.pages.Edit(id, func(p *urlstate.Page) {
			p.LostAt = 0
			if w.content.IsWatched(p.URL, p.Found) {
				w.content.LogEvent(event.PageRecovered, p.URL, "its change was accepted by hand")
			}
		})
	}
}

// isFailing has its twin in _failing_pages.is_trouble.
func isFailing(p *urlstate.Page) bool { return p.LostAt != 0 || p.Failures >= urlstate.LastingFailures }

// problemOf says what is wrong with a page that is failing.
func problemOf(p *urlstate.Page, v *visit.Visit) string {
	switch {
	case p.Failures > 0, !p.Answered():
		return p.Reason
	case p.State == urlstate.Redirect:
		return "it redirects to " + v.Location + ", where its content is not found"
	case p.NoIndex:
		return "it is now noindex"
	}
	return "most of its text is gone, or another page's has taken its place"
}

// tellHold logs that a site's hold has begun or ended.
func (w *Writer) tellHold(hold outage.Event) {
	site := hold.Origin + "/"
	switch hold.Turn {
	case outage.Began:
		w.content.LogEvent(event.SiteHeld, site, "most of its documents would lose their content; for example, "+hold.Problem)
	case outage.Recovered:
		w.content.LogEvent(event.SiteRecovered, site, "its documents have their content again")
	case outage.Accepted:
		w.content.LogEvent(event.SiteRecovered, site, "the hold has run out or was ended by hand, and its answers are now believed")
	}
}
