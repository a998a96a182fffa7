// Package render decides whether a page is rendered, and whether the rendering has
// failed. Its functions are pure: the browser and the requests are elsewhere.
//
// Its names are not promised to other programs.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
	"github.com/tiercel-crawler/tiercel/internal/text/clip"
	"github.com/tiercel-crawler/tiercel/internal/text/lexicon"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	// briefBytes is the most text that is taken for a notice without reading it.
	briefBytes = 300
	// maxApologyBytes is the most text in which the words of an apology are looked for.
	maxApologyBytes = 2000
	// maxWaryVisits is for how many visits in a row a new failure holds back a page that has
	// lost little. After that it is how the site works. One more, and the page could be given up.
	maxWaryVisits = urlstate.LastingFailures - 1
	maxURLBytes   = 300
)

var apology = regexp.MustCompile(lexicon.Pattern(lexicon.Apology))

// Page is a rendered page, as the content filter read it.
type Page struct {
	URL  string
	Text string
	// Empty says that it shows nothing besides its menus, its headline and signs of loading.
	Empty bool
	// Unfilled says that a part of it is still waiting for its content.
	Unfilled bool
	// Stored is the page that it would replace.
	Stored visit.StoredRendering
}

// Progress tells how far the page has come. It lacks content while it has much less than the stored one.
func (p Page) Progress() browser.Progress {
	switch {
	case p.Empty, p.shrank():
		return browser.Lacking
	case p.Unfilled:
		return browser.Partial
	}
	return browser.Complete
}

func (p Page) shrank() bool { return len(p.Text) < p.Stored.TextBytes*9/10 }

func (p Page) isBrief() bool { return len(p.Text) <= briefBytes }

func (p Page) apologises() bool { return len(p.Text) <= maxApologyBytes && apology.MatchString(p.Text) }

// Fault is the reason for which a rendering is not believed.
type Fault struct {
	Reason string
	// DataGone says that the server denies that the page's data exists.
	DataGone bool
}

// Judge returns nil unless a request or a script has failed, and has cost the page its content.
// Many sound pages have requests that fail, for trackers or a visitor's account. So one is blamed
// only where content is missing too, and not if the stored page had the same failure.
// A page that shrinks with nothing to blame is left to storage/outage, as any other answer is.
func Judge(page Page, result *browser.Result) *Fault {
	for _, failure := range newFailures(page, result) {
		if page.lacksContentFor(failure) {
			return blame(failure)
		}
	}
	if result.ScriptError != "" && page.Empty && page.shrank() {
		return &Fault{Reason: "a script failed and left it empty: " + result.ScriptError}
	}
	return nil
}

func (p Page) lacksContentFor(failure browser.Failure) bool {
	apologises, brief := p.apologises(), p.isBrief()
	isWary := p.Stored.Rendered && p.Stored.FailedVisits < maxWaryVisits
	isShorter := len(p.Text) < p.Stored.TextBytes
	switch {
	case p.Empty, p.shrank(), p.Unfilled && (isOwn(failure, p.URL) || failure.Status != 0):
		return true
	case p.Stored.Rendered && len(p.Text) == p.Stored.TextBytes:
		return false
	case isWary && isShorter && !isDataGone(failure):
		return true
	case !isOutage(failure):
		return apologises && brief
	case !isOwn(failure, p.URL):
		return apologises && (brief || failure.Status != 0)
	}
	return apologises || brief || isWary
}

// JudgeRedirect returns nil if a script's move to another address may be stored.
// Applications also go to an error page or a login form when they get no data.
func JudgeRedirect(page Page, result *browser.Result) *Fault {
	for _, failure := range newFailures(page, result) {
		answered := failure.Status != 0 && !isGone(failure)
		isDown := isOutage(failure) && (answered || isOwn(failure, page.URL))
		isNewRefusal := answered && page.Stored.TextBytes > 0
		if isDown || isNewRefusal {
			return blame(failure)
		}
	}
	return nil
}

// FailedRequests returns the failures in the form in which they are stored.
func FailedRequests(result *browser.Result) (requests []visit.FailedRequest) {
	for _, failure := range result.Failures {
		requests = append(requests, storedForm(failure))
	}
	return slices.Compact(requests)
}

func storedForm(failure browser.Failure) visit.FailedRequest {
	return visit.FailedRequest{URL: withoutQuery(failure.URL), Reason: failure.Err.Error()}
}

// newFailures returns those that the stored page did not have, the likeliest causes first.
func newFailures(page Page, result *browser.Result) []browser.Failure {
	failures := slices.DeleteFunc(slices.Clone(result.Failures), func(failure browser.Failure) bool {
		return slices.Contains(page.Stored.FailedRequests, storedForm(failure))
	})
	weight := func(failure browser.Failure) (weight int) {
		if isOwn(failure, page.URL) {
			weight += 2
		}
		if isOutage(failure) {
			weight++
		}
		return weight
	}
	slices.SortStableFunc(failures, func(a, b browser.Failure) int { return cmp.Compare(weight(b), weight(a)) })
	return failures
}

func blame(failure browser.Failure) *Fault {
	return &Fault{fmt.Sprintf("its request for %s failed: %v", withoutQuery(failure.URL), failure.Err), isDataGone(failure)}
}

// isOutage reports whether a failure is a server's or the network's, and not a refusal or a rule of the crawl.
func isOutage(failure browser.Failure) bool {
	if cause, ok := errors.AsType[*fetch.Error](failure.Err); ok {
		return cause.Kind != fetch.Private && cause.Kind != fetch.Rejected
	}
	return failure.Status >= http.StatusInternalServerError ||
		failure.Status == http.StatusTooManyRequests || failure.Status == http.StatusRequestTimeout
}

func isGone(failure browser.Failure) bool {
	return failure.Status == http.StatusNotFound || failure.Status == http.StatusGone
}

// isDataGone is false for a script, which goes missing whenever a site is deployed anew.
func isDataGone(failure browser.Failure) bool { return isGone(failure) && !failure.IsScript }

func isOwn(failure browser.Failure, pageURL string) bool {
	url, err := weburl.NewNormalizer(nil).Parse(failure.URL)
	return err == nil && weburl.Domain(url) == weburl.Domain(pageURL)
}

func withoutQuery(url string) string {
	url, _, _ = strings.Cut(url, "?")
	return clip.Bytes(url, maxURLBytes)
}
