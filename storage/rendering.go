package storage

import (
	"context"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

// RecheckShells makes the pages due that an earlier crawl found to need
// rendering, if the settings now render them. It is for the start of a run.
func (w *Writer) RecheckShells(ctx context.Context) error {
	return w.inChunks(ctx, "_page", func(from, to int64) {
		w.frontier.Admission.RecheckShells(from, to, func(url string) bool { return w.settings.Render.For(url).Mode != config.RenderOff })
	})
}
