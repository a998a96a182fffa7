package inspector

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

type overview struct {
	*report.Status
	Live   bool
	Errors int // with the pages that are kept through a failure
	// Stopped says that some pages are late only because no crawl is running.
	Stopped   bool
	States    []segment
	Content   []segment
	Progress  columnChart
	LayerBars []layerBars
}

type layerBars struct {
	report.LayerLoad
	Size, Freshness []segment
}

func (c *openCrawl) overview(r *http.Request) (screen, error) {
	const (
		title       = "Overview"
		liveSeconds = 3
		fewRows     = 10
	)
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	c.activity.refresh()
	status, activity := c.status.get(ctx), c.activity.get(ctx)
	if err := cmp.Or(status.err, activity.err); err != nil || status.At.IsZero() || activity.At.IsZero() {
		return counting(title, "/"), err
	}

	s := *status.Value
	stopped := slices.ContainsFunc(s.LateHosts, report.LateHost.OnlyStopped)
	s.LateHosts = slices.DeleteFunc(slices.Clone(s.LateHosts), report.LateHost.OnlyStopped)
	s.Rules, s.LateHosts, s.Overloaded = first(s.Rules, fewRows), first(s.LateHosts, fewRows), first(s.Overloaded, fewRows)
	s.Paused, s.Unreachable = first(s.Paused, fewRows), first(s.Unreachable, fewRows)
	o := overview{Status: &s, Live: r.URL.Query().Has("live"), Stopped: stopped, Progress: progressChart(activity.Value)}
	o.Errors = s.Pages[urlstate.Error] + s.Failing
	for _, state := range urlstate.States() {
		o.States = append(o.States, segment{Label: state.String(), Tone: state.String(), Count: s.Pages[state], Link: "/pages?state=" + state.String()})
	}
	o.States = stack(o.States, s.Known())
	o.Content = stack([]segment{
		{Label: "canonical", Tone: "ok", Count: s.Classes, Link: "/pages?role=canonical"},
		{Label: "exact", Tone: "exact", Count: s.ExactCopies, Link: "/pages?role=exact+copy"},
		{Label: "near", Tone: "near", Count: s.NearCopies, Link: "/pages?role=near+copy"},
	}, s.Classes+s.Copies())

	largest := 0
	for _, layer := range s.Layers {
		largest = max(largest, layer.Pages)
	}
	for _, l := range s.Layers {
		o.LayerBars = append(o.LayerBars, layerBars{
			LayerLoad: l,
			Size:      stack([]segment{{Label: "waiting", Tone: "accent", Count: l.Pages - l.Due}, {Label: "due", Tone: "queued", Count: l.Due}}, largest),
			Freshness: stack([]segment{
				{Label: "in the first half of the interval", Tone: "ok", Count: l.Recent},
				{Label: "in the second half", Tone: "near", Count: l.Pages - l.Recent - l.Late},
				{Label: "late", Tone: "error", Count: l.Late},
			}, l.Pages),
		})
	}

	shown := screen{template: "overview", Title: title, Section: "/", Data: o, freshness: status.freshness()}
	shown.include(activity.freshness())
	if o.Live {
		shown.Reload = liveSeconds
	}
	return shown, nil
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }
