package crawler

import (
	"github.com/tiercel-crawler/tiercel/crawler/render"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/frontier"
)

// planRendering adds to a page's task what its visitor needs to render it, and to judge the result.
func (d *dispatcher) planRendering(page int64, job *frontier.Job) error {
	task, settings := &job.Task, d.settings
	mayRender := settings.Render.Enabled() || job.HasRendering
	if !mayRender || task.Want == visit.WantListing {
		return nil
	}
	stored, err := d.conn.StoredRendering(page)
	if err != nil {
		return err
	}
	expected := render.Expected(task.URL, settings.Render.For(task.URL), stored)
	task.Render.Stored, task.Render.NeedsBrowser = stored, expected || d.needBrowser[page]
	if expected || stored.Rendered {
		// An unchanged shell says nothing of its data, and the browser needs its body.
		task.ETag, task.LastModified, task.Digest = "", "", 0
	}
	return nil
}

func (d *dispatcher) requestRules() visit.RequestRules {
	fetch := &d.settings.Fetch
	if !d.settings.Render.Enabled() {
		return visit.RequestRules{}
	}
	rules := visit.RequestRules{
		PerHost: fetch.PerHost, ObeyRobots: fetch.ObeyRobots, AllowPrivate: fetch.AllowPrivate,
		SkipActions: d.settings.Scope.SkipActions, Watch: d.watch, Remote: d.remote,
	}
	for _, pattern := range d.settings.Scope.Exclude {
		rules.Exclude = append(rules.Exclude, pattern.String())
	}
	return rules
}

// passToBrowser reports whether a page has met a worker without a browser, and is to go to another.
func (d *dispatcher) passToBrowser(r *request) bool {
	if r.visit.Rendering != nil && r.visit.Rendering.NoBrowser && !r.job.Task.Render.NeedsBrowser {
		d.needBrowser[r.claim.Page] = true
		return true
	}
	delete(d.needBrowser, r.claim.Page)
	return false
}
