package storage

import (
	"context"
	"log/slog"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/dupserver"
)

// publish brings the due times, the documents and the variants in line with some changed pages, and logs the
// differences. A URL's old role ends before its new one begins, so a reader that follows the log by URL keeps the new one.
func (w *Writer) publish(pages []int64) {
	variants, elections := w.dups.EndStep()
	for _, change := range variants {
		if change.Kind == urlstate.Removed {
			w.content.LogVariant(change.Page, change.Kind)
		}
	}
	for _, id := range pages {
		w.frontier.Planner.Plan(id)
		w.content.Publish(id)
	}
	for _, change := range variants {
		if change.Kind != urlstate.Removed {
			w.content.LogVariant(change.Page, change.Kind)
		}
	}
	for _, election := range elections {
		w.noteElection(election)
	}
}

func (w *Writer) noteElection(e dupserver.Election) {
	level := slog.LevelDebug
	w.electionNews.Do(func() { level = slog.LevelInfo })
	w.log.Log(context.Background(), level, "elected a new canonical", "url", e.NewURL, "instead_of", e.OldURL, "because", e.Reason)
}
