package storage

import (
	"context"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

// Start says what a run was asked to do before it fetches.
type Start struct {
	// Refresh makes every known page due, and every robots.txt.
	Refresh bool
	// AcceptOutages ends every hold as if it had run out: the sites' pages are fetched again, and their answers are believed.
	AcceptOutages bool
}

// MakeDue brings forward the pages that a run is to fetch before their time. Besides those that it was asked
// for, these are the ones that need rendering and now get it, those whose robots.txt was out of reach
// unless it has been so for long, the seeds that lead to a login, and a few of each site on hold.
func (w *Writer) MakeDue(ctx context.Context, start Start) error {
	if start.Refresh {
		if err := w.refresh(ctx); err != nil {
			return err
		}
	}
	var render config.Render
	err := w.update(func() {
		render = w.settings.Render
		if start.AcceptOutages {
			w.acceptOutages()
		}
	})
	if err == nil && render.Enabled() {
		isRendered := func(url string) bool { return render.For(url).Mode != config.RenderOff }
		err = w.inChunks(ctx, "_page", func(from, to int64) { w.frontier.Admission.RecheckShells(from, to, isRendered) })
	}
	if err != nil {
		return err
	}
	return w.update(func() {
		w.frontier.Sites.RetryRobots()
		w.frontier.Redirects.RetryLogins()
		w.outages.Retry()
	})
}

func (w *Writer) refresh(ctx context.Context) error {
	if err := w.update(w.frontier.Sites.ExpireRobots); err != nil {
		return err
	}
	return w.inChunks(ctx, "_page", w.frontier.Admission.Refresh)
}

// acceptOutages also ends the wait of the pages that no seed leads to any more.
func (w *Writer) acceptOutages() {
	w.outages.AcceptAll()
	w.acceptLosses()
	for _, id := range w.db.IDs(`SELECT id FROM _page WHERE unlinked_at IS NOT NULL AND state = {state.ok}`) {
		w.pages.SetUnlinked(id, w.db.Now()-w.settings.Outage.Hold.Milliseconds())
	}
}
