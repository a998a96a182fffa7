package crawler

import (
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

const maxRememberedRedirects = 1000

// exactURLs gets past sites that insist on a parameter which URLs are stored
// without (scope.drop_params). When /a redirects to /a?utm_source=x, at once or
// in several steps, that only looks like a loop. The next request for /a then
// has the parameter, and its answer is stored under /a.
type exactURLs struct {
	// byURL has the URLs that redirected lately, each with its exact form if a redirect has led back to it.
	byURL *simplelru.LRU[string, string]
}

func newExactURLs() exactURLs {
	byURL, _ := simplelru.NewLRU[string, string](maxRememberedRedirects, nil) // only a size below 1 fails
	return exactURLs{byURL}
}

// note takes a finished visit. An exact form is forgotten once its page has
// answered, because it may hold a session that expires.
func (e exactURLs) note(v *visit.Visit) {
	if v.Outcome != visit.Redirected {
		if !v.Outcome.Passing() {
			e.byURL.Remove(v.URL)
		}
		return
	}
	e.byURL.Add(v.URL, "")
	if v.ExactLocation != "" && e.byURL.Contains(v.Location) {
		e.byURL.Add(v.Location, v.ExactLocation)
	}
}

// of returns the form in which a URL is to be requested, or "" for its own.
func (e exactURLs) of(url string) string {
	exact, _ := e.byURL.Peek(url)
	return exact
}
