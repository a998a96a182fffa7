package inspector

import (
	"cmp"
	"context"
	"net/http"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
)

const (
	// livePath serves the overview alone, to be loaded again and again in a frame. The
	// keyboard's focus is outside that, where a reload of the whole screen would lose it.
	livePath    = "/live"
	liveSeconds = 3
	// fewRows is the length of the overview's lists.
	fewRows = 10
)

type overview struct {
	*report.Status
	Subject report.Subject
	// Audit has only the checks that can find errors.
	Audit     auditResults
	IsLive    bool
	Concerns  []concern
	NextSteps []nextStep

	States   []segment
	Content  []segment
	Progress columnChart
	Waits    waitChart
	Map      hostMap
}

// FailedVisits counts the errors, and the pages that are kept through a failure.
func (o overview) FailedVisits() int { return o.Pages[urlstate.Error] + o.Failing }

// PagesRead counts the pages, files, sitemaps and feeds that the crawl holds.
func (o overview) PagesRead() int { return o.Pages[urlstate.OK] }

// FirstRules returns the URL rules that spare most requests.
func (o overview) FirstRules() []report.Rule { return first(o.Rules, fewRows) }

func (c *openCrawl) overview(r *http.Request) (screen, error) {
	if r.URL.Query().Has("live") {
		return screen{template: "live", Title: "Following the crawl", Section: "/", Data: livePath}, nil
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	c.status.refresh() // so that they are counted while the audit is waited for
	c.activity.refresh()
	c.subject.refresh()
	errorChecks, auditErr := c.auditResults(ctx, audit.Error)
	status, activity, subject := c.status.get(ctx), c.activity.get(ctx), c.subject.get(ctx)
	waits, hosts := c.waits.get(ctx), c.hosts.get(ctx)
	err := cmp.Or(auditErr, status.err, activity.err, subject.err, waits.err, hosts.err)
	// The audit and the pictures may take longer, and fill in later.
	isCounted := status.isReady() && activity.isReady() && subject.isReady()
	if err != nil || !isCounted {
		return counting("Overview", "/"), err
	}

	o := overview{
		Status: status.Value, Subject: subject.Value, Audit: errorChecks, IsLive: r.URL.Path == livePath,
		States: stateBar(status.Value), Content: contentBar(status.Value.Content), Progress: progressChart(activity.Value),
		Waits: drawWaits(status.Value.Layers, waits.Value), Map: drawHostMap(hosts.Value, "", fewRows),
	}
	o.Concerns, o.NextSteps = o.concerns(), o.nextSteps()
	shown := screen{template: "overview", Title: "Overview of " + o.Subject.String(), Section: "/", Data: o}
	slowParts := errorChecks.freshness
	slowParts.include(waits.freshness(), hosts.freshness())
	if !errorChecks.IsCounting() && waits.isReady() && hosts.isReady() {
		slowParts.Reload = 0 // old ones will do, rather than a reload each second for as long as they take
	}
	shown.include(status.freshness(), activity.freshness(), slowParts)
	if o.IsLive {
		shown.Reload = liveSeconds
	}
	return shown, nil
}

func stateBar(s *report.Status) []segment {
	var states []segment
	for _, state := range urlstate.States() {
		name := state.String()
		states = append(states, segment{Label: name, Tone: name, Count: s.Pages[state], Link: "/pages?state=" + name})
	}
	return stack(states, s.Known())
}

func contentBar(c report.Content) []segment {
	return stack([]segment{
		{Label: "canonical", Tone: "ok", Count: c.Classes, Link: "/pages?role=canonical"},
		{Label: "exact", Tone: "exact", Count: c.ExactCopies, Link: "/pages?role=exact+copy"},
		{Label: "near", Tone: "near", Count: c.NearCopies, Link: "/pages?role=near+copy"},
	}, c.Classes+c.Copies())
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }
