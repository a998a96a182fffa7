package crawler

import (
	"context"
	"net/http"

	"github.com/tiercel-crawler/tiercel/crawler/worker/analysis"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
)

// notModifiedHandler gives effect to the headers of a 304, which replace the
// stored ones (RFC 9111, 4.3.4). It is safe for concurrent use.
type notModifiedHandler struct {
	crawl    *crawl
	analyser *analysis.Analyser
	slot     chan struct{} // one stored body is in memory at a time
}

// apply returns v, unless that is a 304 whose headers change how the page is read,
// as a new X-Robots-Tag does. Then it returns a visit as if the stored body had
// come with those headers. Like a visitFunc, it returns nil if ctx ends.
func (h *notModifiedHandler) apply(ctx context.Context, job frontier.Job, v *visit.Visit) *visit.Visit {
	is304 := v != nil && v.Status == http.StatusNotModified && v.Outcome == visit.Unchanged
	if !is304 || !job.IsPage || job.HasRendering {
		return v
	}
	stored, _ := httpheader.Parse(job.Header) // net/http wrote it
	header, readsDifferently := analysis.UpdatedHeader(stored, v.Header)
	if !readsDifferently {
		return v
	}

	select {
	case h.slot <- struct{}{}:
		defer func() { <-h.slot }()
	case <-ctx.Done():
		return nil
	}
	body, err := h.storedBody(ctx, v.URL)
	updated := *v
	if err != nil {
		updated.Outcome, updated.Reason = visit.Failed, "its headers have changed, but its stored body cannot be read: "+err.Error()
		return &updated
	}
	updated.Outcome, updated.Status, updated.Header = visit.Fetched, http.StatusOK, header
	_, memory := h.analyser.NewLeases()
	defer func() { memory.KeepUntilDone(ctx, int64(updated.Size())) }()
	if h.analyser.Analyse(ctx, &updated, job.Task, body, memory) != nil {
		return nil
	}
	return &updated
}

func (h *notModifiedHandler) storedBody(ctx context.Context, url string) ([]byte, error) {
	var packed, hash []byte
	if err := h.crawl.queryRow(ctx, `SELECT packed, body_hash FROM _responses WHERE url = ?`, []any{url}, &packed, &hash); err != nil {
		return nil, err
	}
	return h.analyser.Unpack(packed, hash)
}
