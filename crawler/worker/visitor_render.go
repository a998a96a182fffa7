package worker

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/tiercel-crawler/tiercel/crawler/internal/membudget"
	"github.com/tiercel-crawler/tiercel/crawler/render"
	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
	"github.com/tiercel-crawler/tiercel/crawler/render/chromium"
	"github.com/tiercel-crawler/tiercel/crawler/render/subresource"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// StartBrowser lets a visitor render, if its settings ask for that. An empty path has a browser looked for.
func (vr *Visitor) StartBrowser(ctx context.Context, path string, log *slog.Logger) error {
	if !vr.settings.Render.Enabled() {
		return nil
	}
	browsers, err := browser.NewPool(ctx, browser.Options{
		Path: path, UserAgent: vr.settings.Fetch.UserAgent, Size: renderConcurrency(vr.settings.Render), MaxHTML: vr.settings.Fetch.MaxBody,
		SecretVariables: vr.settings.SecretVariables(),
	})
	if err != nil {
		return err
	}
	if !chromium.Sandboxed() {
		log.Warn("the browser runs without its sandbox, which it does not use as root; render sites that you do not trust as another user")
	}
	vr.renderer = &renderer{
		settings: vr.settings.Render, browsers: browsers, analyser: vr.analyser, normalizer: vr.normalizer.WithRoutes(),
		loader: subresource.NewLoader(vr.settings.Fetch, vr.fetcher),
	}
	return nil
}

// Browsers returns how many pages the Visitor renders at a time, which is 0 without a browser.
func (vr *Visitor) Browsers() int {
	if vr.renderer == nil {
		return 0
	}
	return renderConcurrency(vr.settings.Render)
}

// renderIfNeeded takes a visit whose served page has been analysed. It fails only if ctx ends.
func (vr *Visitor) renderIfNeeded(ctx context.Context, v *visit.Visit, task visit.Task, body []byte, memory *membudget.Lease) error {
	if v.Document == nil || v.Document.File {
		return nil
	}
	sign := v.Document.NeedsScripts
	why, need := render.Why(task.URL, vr.settings.Render.For(task.URL), sign), render.Need(task.URL, sign)
	switch {
	case why != "" && vr.renderer != nil:
		v.Rendering = &visit.Rendering{Why: why}
		memory.Resize(int64(v.Size())) // the analysis is over, and the wait may be long
		return vr.renderer.render(ctx, v, task, body, memory)
	case why != "":
		v.Rendering = &visit.Rendering{Why: why, NoBrowser: true}
		v.Body, v.Document, v.Outcome, v.Reason = nil, nil, visit.Failed, "its worker has no browser"
	case need != "" && task.Render.Stored.Rendered:
		v.Rendering = &visit.Rendering{Why: need}
		v.Body, v.Document, v.Outcome, v.Reason = nil, nil, visit.Unusable, "rendering is off, and the page needs it; crawl with --render"
	}
	return nil
}

// routeAfter returns the hash route that a redirect leads to: its own or, as in browsers, that of the page that it leaves.
func (vr *Visitor) routeAfter(url, location string) string {
	if !vr.settings.Render.Enabled() {
		return ""
	}
	_, inherited := weburl.CutRoute(url)
	return cmp.Or(vr.normalizer.WithRoutes().Base(url, "").Route(location), inherited)
}
