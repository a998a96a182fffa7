// Package subresource makes the requests of pages that are being rendered. They
// go through the crawl's fetcher, under robots.txt and the limit for each host.
//
// Its names are not promised to other programs.
package subresource

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/fetch/hostgate"
	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/cookie"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// longPollAfter is how long a request for data counts against its host's limit. One
// request of a page may then stop counting, or a long poll would shut out all others.
const longPollAfter = 3 * time.Second

var errAvoided = errors.New("scope.exclude or scope.skip_actions refuses it")

// Loader holds what the pages of a crawl share. It is safe for concurrent use.
type Loader struct {
	settings   config.Fetch
	fetcher    *fetch.Fetcher
	normalizer *weburl.Normalizer
	hosts      hostgate.Gate
	robots     *robotsCache
	scripts    *scriptCache
}

// NewLoader returns a Loader that makes its requests with a fetcher.
func NewLoader(settings config.Fetch, fetcher *fetch.Fetcher) *Loader {
	return &Loader{
		settings: settings, fetcher: fetcher, normalizer: weburl.NewNormalizer(nil),
		robots: newRobotsCache(settings.UserAgent), scripts: newScriptCache(),
	}
}

// Admit waits until a task's own request fits beside those that rendered pages
// make to its host. The caller must call release when the request has ended.
func (l *Loader) Admit(ctx context.Context, task visit.Task) (release func(), err error) {
	return l.hosts.Hold(ctx, weburl.Host(task.URL), task.Render.Rules.PerHost)
}

// Page makes the requests of one page.
type Page struct {
	loader      *Loader
	task        visit.Task
	ownHost     hostgate.Gate
	hasLongPoll atomic.Bool
	pause       atomic.Int64 // the last Retry-After of the page's own host, as a Duration
	buffered    atomic.Int64 // bytes of the bodies that are being read
}

// Page returns what makes the requests of a task's page.
func (l *Loader) Page(task visit.Task) *Page { return &Page{loader: l, task: task} }

// Load answers a request, or says why it may not or could not be made.
func (p *Page) Load(ctx context.Context, request *browser.Request) (*browser.Response, error) {
	url, err := p.loader.normalizer.Parse(request.URL)
	if err != nil {
		return nil, err
	}
	if request.Kind == browser.Frame && p.avoids(url) {
		return nil, errAvoided
	}
	if p.task.Render.Rules.ObeyRobots {
		if err := p.loader.robots.check(ctx, url, p); err != nil {
			return nil, err
		}
	}
	cookies, hadMarker := cutLoginMarker(request.Header.Get("Cookie"))
	send := func(validators http.Header) (*browser.Response, error) {
		header := headerFor(request)
		maps.Copy(header, validators)
		return p.send(ctx, request.Kind, fetch.Request{
			Method: request.Method, URL: url, Header: header, Body: request.Body,
			Cookie: cookies, OmitCookies: !hadMarker, Initiators: request.Initiators,
		})
	}
	isAsset := request.Kind == browser.Script || request.Kind == browser.Style
	if request.Method != http.MethodGet || !isAsset {
		return send(nil)
	}
	// What a site gives its own pages, under its login and cookies, is not for those of other sites.
	key := scriptKey{
		url: url, origin: request.Header.Get("Origin"),
		allowsPrivate: p.allowsPrivate(url), fromOtherSite: fetch.IsFromOtherSite(url, request.Initiators),
	}
	return p.loader.scripts.get(ctx, key, request.Header, p.task.Render.Rules.Watch, send)
}

// LeadsSomewhere reports whether the server has a page at a URL. One that the crawl keeps off is taken on trust.
func (p *Page) LeadsSomewhere(ctx context.Context, url string) bool {
	header := http.Header{"Cookie": {cookie.Jar(p.Cookies()).Header(url, time.Now())}}
	response, err := p.Load(ctx, &browser.Request{Kind: browser.Frame, Method: http.MethodGet, URL: url, Header: header})
	if err != nil {
		return errors.Is(err, errAvoided)
	}
	return response.Status == http.StatusOK
}

// avoids reports whether the crawl would refuse a link to a URL for what it does or by the user's wish.
func (p *Page) avoids(url string) bool {
	rules := p.task.Render.Rules
	if rules.SkipActions && scope.IsAction(url) {
		return true
	}
	return slices.ContainsFunc(rules.Exclude, func(pattern string) bool {
		matches, err := regexp.MatchString(pattern, url)
		return matches || err != nil
	})
}

// RetryAfter returns the pause that the page's own host has asked for, or 0.
func (p *Page) RetryAfter() time.Duration { return time.Duration(p.pause.Load()) }

// headerFor leaves out what is the fetcher's to set, and what names the browser.
func headerFor(request *browser.Request) http.Header {
	header := http.Header{}
	for name, values := range request.Header {
		ours := []string{"User-Agent", "Cookie", "Accept-Encoding", "Content-Length", "Connection", "Host"}
		if !slices.Contains(ours, name) && !strings.HasPrefix(name, "Sec-Ch-") {
			header[name] = values
		}
	}
	return header
}

func (p *Page) allowsPrivate(url string) bool {
	isPrivateSeed := p.task.AllowPrivate && weburl.Host(url) == weburl.Host(p.task.URL)
	return p.task.Render.Rules.AllowPrivate || isPrivateSeed
}

func (p *Page) send(ctx context.Context, kind browser.Kind, request fetch.Request) (*browser.Response, error) {
	// The browser counts a body once it is complete, which is too late for many at once.
	var reserved int64
	defer func() { p.buffered.Add(-reserved) }()
	request.Reserve = func(bytes int64) error {
		reserved += bytes
		if p.buffered.Add(bytes) > browser.MaxBytes {
			return browser.ErrTooManyBytes
		}
		return nil
	}
	var response *browser.Response
	err := p.do(ctx, kind == browser.Data, request, func(r *fetch.Response) error {
		busy := r.Status == http.StatusTooManyRequests || r.Status == http.StatusServiceUnavailable
		if pause, ok := r.RetryAfter(time.Now()); ok && busy && weburl.Host(request.URL) == weburl.Host(p.task.URL) {
			p.pause.Store(int64(pause))
		}
		body, err := r.ReadAll(nil, p.loader.settings.MaxBody)
		response = &browser.Response{Status: r.Status, Header: r.Header, Body: body, Reason: r.Reason()}
		return err
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}

// do makes a request once its host has room for it.
func (p *Page) do(ctx context.Context, mayBeLongPoll bool, request fetch.Request, consume func(*fetch.Response) error) error {
	release, err := p.admit(ctx, weburl.Host(request.URL))
	if err != nil {
		return err
	}
	defer release()
	if mayBeLongPoll {
		defer time.AfterFunc(longPollAfter, func() {
			if p.hasLongPoll.CompareAndSwap(false, true) {
				release()
			}
		}).Stop()
	}
	request.AllowPrivate, request.PlainLoginHosts = p.allowsPrivate(request.URL), p.task.PlainLoginHosts
	return p.loader.fetcher.Get(ctx, request, consume)
}

// admit returns a release that may be called more than once.
func (p *Page) admit(ctx context.Context, host string) (release func(), err error) {
	rules, releaseOwn := p.task.Render.Rules, func() {}
	// Other workers cannot be counted here, but the scheduler has counted one request for this page.
	if rules.Remote && host == weburl.Host(p.task.URL) {
		if releaseOwn, err = p.ownHost.Hold(ctx, host, 1); err != nil {
			return nil, err
		}
	}
	releaseShared, err := p.loader.hosts.Hold(ctx, host, rules.PerHost)
	if err != nil {
		releaseOwn()
		return nil, err
	}
	return sync.OnceFunc(func() {
		releaseShared()
		releaseOwn()
	}), nil
}
