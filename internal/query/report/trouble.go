package report

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// FailingPage is a seed or pinned page that has failed or lost its content.
type FailingPage struct {
	URL     string `json:"url"`
	Problem string `json:"problem"`
}

// failingPages returns those that meet an SQL condition on the view _failing_pages.
func (r *reader) failingPages(layers *config.Layers, condition string, values ...any) []FailingPage {
	var (
		page      FailingPage
		isWatched bool
	)
	pages := []FailingPage{}
	r.each(`SELECT url, problem, is_seed OR pinned FROM _failing_pages WHERE (is_seed OR ?) AND `+condition, append(args{len(layers.Pins) > 0}, values...),
		[]any{&page.URL, &page.Problem, &isWatched}, func() {
			if layers.Watches(page.URL, isWatched) {
				pages = append(pages, page)
			}
		})
	return pages
}

// NotAmong returns the pages that are none of some failed seeds, nor where one of those redirects to.
func NotAmong(seeds []FailedSeed, pages []FailingPage) []FailingPage {
	named := map[string]bool{}
	for _, seed := range seeds {
		named[seed.URL], named[seed.lastURL] = true, true
	}
	return slices.DeleteFunc(slices.Clone(pages), func(page FailingPage) bool { return named[page.URL] })
}

// StuckWebhooks returns those whose last attempt failed.
func (s *Status) StuckWebhooks() []Webhook {
	return slices.DeleteFunc(slices.Clone(s.Webhooks), func(w Webhook) bool { return w.LastError == "" })
}

// Trouble says in what ways the crawl may now miss a change, or fail to tell of one.
func (s *Status) Trouble() (troubles []string) {
	add := func(count int, one, many string) {
		if count > 0 {
			troubles = append(troubles, term.Count(count, one, many))
		}
	}
	add(len(s.Held), "site is held", "sites are held")
	add(len(s.Unreachable), "site is out of reach", "sites are out of reach")
	add(len(s.FailingPages), "seed or pinned page is failing", "seeds or pinned pages are failing")
	add(len(s.LostSelectors), "selector is lost", "selectors are lost")
	add(len(s.StuckWebhooks()), "webhook is stuck", "webhooks are stuck")
	return troubles
}
