// Package linkcheck asks whether resources and pages on other sites work. It
// follows no link, only redirects. Each step obeys robots.txt, the host's
// pace, scope.exclude and the guard against private addresses.
//
// Its names are not promised to other programs.
package linkcheck

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/crawler/fetch/hostgate"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	// maxFailures is how many requests to a host may fail in a row before the check leaves it alone.
	maxFailures = 8
	// maxPause is the longest Retry-After that the check waits for.
	maxPause = 2 * time.Minute
)

// Rules is the robots.txt of one origin.
type Rules struct {
	// Refusal returns the visit that stands for a URL that may not be fetched, or nil.
	Refusal    func(url string) *visit.Visit
	CrawlDelay time.Duration
}

// Checker checks one list of targets.
type Checker struct {
	Settings *config.Config
	Pacer    *Pacer
	// Sites holds each weburl.Site of the crawl, and whether its address may be private.
	Sites map[string]bool
	// Resources holds the URLs that are images, scripts or style sheets.
	Resources map[string]bool
	// PlainLoginHosts goes into each task.
	PlainLoginHosts []string
	// Robots returns the rules for a task's origin, or nil if send did. It is called once for each origin.
	Robots func(ctx context.Context, task visit.Task, send Send) *Rules

	rules   onceEach[string, *Rules]   // by origin
	answers onceEach[question, answer] // since many redirects may lead to one URL
}

// question is a URL to ask for, and whether the redirects that led to it began at a resource.
type question struct {
	url        string
	isResource bool
}

// answer is what one URL said.
type answer struct {
	visit.CheckResult
	location string // of a redirect
}

// Run checks the URLs, and calls found with each result, from several goroutines.
// It stops at the first error of found, or when ctx ends.
func (c *Checker) Run(ctx context.Context, urls []string, found func(visit.CheckResult) error) error {
	c.Pacer.gate.ForgetFailures()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Settings.Fetch.Concurrency)
	for _, url := range alternateHosts(urls) {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			result := c.check(ctx, url)
			if ctx.Err() == nil {
				return found(result)
			}
			return nil
		})
	}
	return group.Wait()
}

// alternateHosts puts each host's first URL before any second one, and so on, so that no host holds up the others.
func alternateHosts(urls []string) (mixed []string) {
	var rounds [][]string
	taken := map[string]int{}
	for _, url := range urls {
		round := taken[weburl.Host(url)]
		taken[weburl.Host(url)]++
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], url)
	}
	return slices.Concat(rounds...)
}

// check follows a URL's redirects to their end.
func (c *Checker) check(ctx context.Context, url string) visit.CheckResult {
	path := []string{url}
	for {
		at := path[len(path)-1]
		q := question{url: at, isResource: c.Resources[url]}
		a := c.answers.get(q, func() answer { return c.ask(ctx, q) })
		switch {
		case a.location == "":
			a.URL = url
			if a.Verdict == visit.Broken && at != url {
				a.Reason += ", at " + at
			}
			return a.CheckResult
		case slices.Contains(path, a.location):
			// Many sites send a client without cookies in a circle, which a browser leaves.
			return visit.CheckResult{URL: url, Verdict: visit.Unknown, Status: a.Status, Reason: "they redirect in a loop, perhaps for want of a cookie"}
		case len(path) > scope.MaxRedirects:
			return visit.CheckResult{URL: url, Verdict: visit.Broken, Status: a.Status, Reason: fmt.Sprintf("more than %d redirects", scope.MaxRedirects)}
		}
		path = append(path, a.location)
	}
}

func unknown(status int, why string) answer {
	return answer{CheckResult: visit.CheckResult{Verdict: visit.Unknown, Status: status, Reason: why}}
}

// ask makes the requests for one URL.
func (c *Checker) ask(ctx context.Context, q question) answer {
	const leftAlone = "their host kept failing, or asked for a long pause"
	url := q.url
	mayBePrivate, crawled := c.Sites[weburl.Site(url)]
	switch {
	case !crawled && !c.Settings.Audit.External:
		return unknown(0, "they redirect to other sites")
	case slices.ContainsFunc(c.Settings.Scope.Exclude, func(p *regexp.Regexp) bool { return p.MatchString(url) }):
		return unknown(0, "scope.exclude leaves them out")
	case c.wouldAct(url):
		return unknown(0, "they would act under the crawl's login (scope.skip_actions)")
	}
	task := visit.Task{URL: url, Want: visit.WantHead, AllowPrivate: mayBePrivate || c.Settings.Fetch.AllowPrivate}
	rules := c.rules.get(weburl.Origin(url), func() *Rules { return c.Robots(ctx, task, c.send) })
	if rules == nil {
		return unknown(0, leftAlone)
	}
	c.Pacer.gate.SetCrawlDelay(weburl.Host(url), rules.CrawlDelay)
	v := rules.Refusal(url)
	if v == nil {
		v = c.send(ctx, task)
	}
	// Servers refuse HEAD in many ways, among them 404 and a closed connection, so only GET is believed.
	if v != nil && wasRefused(v) {
		task.Want = visit.WantStatus
		v = c.send(ctx, task)
	}
	// Many sites answer every path with a page. But PHP also calls its images and scripts HTML, so the body decides.
	if v != nil && q.isResource && claimsToBeAPage(v) {
		task.Want = visit.WantResource
		v = c.send(ctx, task)
	}
	if v == nil {
		return unknown(0, leftAlone)
	}
	return judge(v, crawled)
}

func wasRefused(v *visit.Visit) bool {
	return v.Outcome.Requested() && v.Outcome != visit.Declined && v.Outcome != visit.Redirected
}

func claimsToBeAPage(v *visit.Visit) bool {
	return v.Outcome == visit.Declined && strings.Contains(strings.ToLower(v.Header.Get("Content-Type")), "html")
}

// wouldAct reports whether asking for a URL could sign the crawl out, or do something in its name.
func (c *Checker) wouldAct(url string) bool {
	isLoggedIn := slices.ContainsFunc(c.Settings.Fetch.Sites, func(site config.Site) bool { return site.Name() == weburl.Host(url) })
	return isLoggedIn && c.Settings.Scope.SkipActions && scope.IsAction(url)
}

// send returns nil only if ctx has ended or the host is to be left alone.
func (c *Checker) send(ctx context.Context, task visit.Task) *visit.Visit {
	// A visit counts against the crawl's memory until its context ends.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	task.PlainLoginHosts = c.PlainLoginHosts
	for ctx.Err() == nil { // again if a remote worker was lost
		v, err := c.Pacer.send(ctx, task, hostgate.Patience{Failures: maxFailures, Pause: maxPause})
		if v != nil || err != nil {
			return v
		}
	}
	return nil
}

// judge says what a visit shows of its URL.
func judge(v *visit.Visit, crawled bool) answer {
	const lastRealStatus = 599 // LinkedIn answers crawlers with 999
	refused := v.Status == http.StatusUnauthorized || v.Status == http.StatusForbidden || v.Status > lastRealStatus
	switch {
	case v.Outcome == visit.Declined:
		return answer{CheckResult: visit.CheckResult{Verdict: visit.Works, Status: v.Status}}
	case v.Outcome == visit.Redirected:
		return answer{CheckResult: visit.CheckResult{Status: v.Status}, location: v.Location}
	case v.Outcome == visit.Private:
		return unknown(0, "their address is private (fetch.allow_private)")
	case v.Outcome == visit.Disallowed:
		return unknown(0, "robots.txt forbids them")
	case v.Outcome == visit.Postponed && v.Status != 0:
		return unknown(0, "their robots.txt cannot be read")
	case v.Status == http.StatusTooManyRequests, refused && !crawled:
		return unknown(v.Status, fmt.Sprintf("their site refuses crawlers (HTTP %d)", v.Status))
	}
	return answer{CheckResult: visit.CheckResult{Verdict: visit.Broken, Status: v.Status, Reason: v.Reason}}
}

// onceEach computes a value once for each key. Its zero value is ready, and it is safe for concurrent use.
type onceEach[K comparable, T any] struct{ values sync.Map }

type pending[T any] struct {
	done  chan struct{}
	value T
}

func (o *onceEach[K, T]) get(key K, compute func() T) T {
	stored, computing := o.values.LoadOrStore(key, &pending[T]{done: make(chan struct{})})
	p := stored.(*pending[T])
	if !computing {
		p.value = compute()
		close(p.done)
	}
	<-p.done
	return p.value
}
