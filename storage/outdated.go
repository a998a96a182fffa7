package storage

import (
	"context"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// metaReadAlike is true while every stored page was read, or waits to be read,
// under the stored settings. It spares a crawl the pass over all pages.
const metaReadAlike sqlite.Meta[bool] = "read_alike"

// QueueOutdatedPages finds the stored pages that were read under other content
// settings than the writer's, for [Writer.ResumeAnalysis] to read again.
func (w *Writer) QueueOutdatedPages(ctx context.Context) error {
	var (
		alike    bool
		settings *config.Config
	)
	if err := w.update(func() { alike, settings = metaReadAlike.Load(w.db), w.settings }); err != nil || alike {
		return err
	}
	err := w.inChunks(ctx, "_page", func(from, to int64) {
		for scan := range w.db.Rows(`
			SELECT id, url, read_with FROM _page WHERE id > ? AND id <= ? AND state = {state.ok} AND kind = {kind.page}`, from, to) {
			var (
				id, readWith int64
				url          string
			)
			if scan(&id, &url, &readWith); readWith != settings.AnalysisSignature(url) {
				w.db.Exec(`INSERT OR IGNORE INTO _reanalysis VALUES (?)`, id)
			}
		}
	})
	if err != nil {
		return err
	}
	return w.update(func() { metaReadAlike.Store(w.db, settings == w.settings) })
}

// noteAnalysisSettings is for settings that are about to be stored.
func noteAnalysisSettings(db *sqlite.Conn, next *config.Config) {
	if slices.ContainsFunc(next.Changed(storedSettings(db)), config.AffectsAnalysis) {
		metaReadAlike.Store(db, false)
	}
}
