package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Renderings counts the pages whose scripts were run.
type Renderings struct {
	Rendered int `json:"rendered"`
	// RenderFailures counts the pages whose last rendering failed.
	RenderFailures int `json:"render_failures"`
}

func (r *reader) renderings() (counts Renderings) {
	r.get(`SELECT ifnull(sum(rendered), 0), count(problem) FROM renderings`, nil, &counts.Rendered, &counts.RenderFailures)
	return counts
}

// Rendering is what became of one page's scripts.
type Rendering struct {
	Rendered bool `json:"rendered"`
	// FailedRequests are those for scripts and data that failed when the stored page was rendered.
	FailedRequests []visit.FailedRequest `json:"failed_requests,omitempty"`
}

// rendering also says why a page was or was not rendered, unless the question does not arise.
func (r *reader) rendering(page Page, contentType string, settings config.Render) (rendering Rendering, why string) {
	var cause, problem, failed string
	if !r.get(`SELECT rendered, why, ifnull(problem, ''), failed_requests FROM renderings WHERE url = ?`, args{page.URL},
		&rendering.Rendered, &cause, &problem, &failed) {
		if page.State != urlstate.OK || !strings.Contains(contentType, "html") {
			return rendering, ""
		}
		var isShell bool
		r.get(`SELECT ifnull(needs_rendering, 0) FROM _pages WHERE id = ?`, args{page.ID}, &isShell)
		return rendering, whyNotRendered(page, isShell, settings)
	}
	if err := json.Unmarshal([]byte(failed), &rendering.FailedRequests); err != nil && r.err == nil {
		r.err = err
	}
	why = fmt.Sprintf("It was rendered, because %s.", cause)
	if problem != "" && !rendering.Rendered {
		why = fmt.Sprintf("It is to be rendered, because %s.", cause)
	}
	if problem != "" {
		why += fmt.Sprintf(" At its last visit, %s.", problem)
	}
	requests := rendering.FailedRequests
	if len(requests) > 0 {
		why += fmt.Sprintf(" The stored page went without %s: %s.", term.Count(len(requests), "request", "requests"), listRequests(requests))
	}
	return rendering, why
}

func whyNotRendered(page Page, isShell bool, settings config.Render) string {
	rule := settings.For(page.URL)
	switch {
	case rule.Mode == config.RenderOff && rule.Match != nil:
		return fmt.Sprintf("It was not rendered: it matches %q in render.pages, whose mode is off.", rule.Match)
	case rule.Mode == config.RenderOff && isShell:
		return "It was not rendered, although it needs that. Crawl with --render."
	case rule.Mode == config.RenderOff && !settings.Enabled():
		return "It was not rendered: rendering is off, and it shows no sign of needing it."
	case rule.Mode == config.RenderOff:
		return "It was not rendered: render.mode is off, and it matches nothing in render.pages."
	case rule.Mode == config.RenderAlways || isShell:
		return "It was not rendered, but will be at its next visit."
	}
	return "It was not rendered, because it shows its content without JavaScript. To render it anyway, add it to render.pages."
}

func listRequests(requests []visit.FailedRequest) string {
	const shown = 3
	var parts []string
	for _, request := range requests[:min(len(requests), shown)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", request.URL, request.Reason))
	}
	if len(requests) > shown {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, ", ")
}
