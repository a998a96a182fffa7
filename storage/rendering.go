package storage

import (
	"context"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// RecheckShells makes the pages due that an earlier crawl found to need
// rendering, if the settings now render them. It is for the start of a run.
func (w *Writer) RecheckShells(ctx context.Context) error {
	return w.inChunks(ctx, "_page", func(from, to int64) {
		w.frontier.Admission.RecheckShells(from, to, func(url string) bool { return w.settings.Render.For(url).Mode != config.RenderOff })
	})
}

// StoredRendering describes the page that a new rendering would replace.
func (c *ReadConn) StoredRendering(id int64) (visit.StoredRendering, error) {
	return c.reader.StoredRendering(id)
}
