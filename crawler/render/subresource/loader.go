// Package subresource makes the requests of pages that are being rendered. They
// go through the crawl's fetcher, under robots.txt and the limit for each host.
package subresource

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// longPollAfter is how long a request for data counts against its host's limit. One
// request of a page may then stop counting, or a long poll would shut out all others.
const longPollAfter = 3 * time.Second

// Loader holds what the pages of a crawl share. It is safe for concurrent use.
type Loader struct {
	settings   config.Fetch
	fetcher    *fetch.Fetcher
	cookies    *fetch.Cookies
	normalizer *weburl.Normalizer
	limiter    limiter
	robots     *robotsCache
	scripts    *scriptCache
}

// NewLoader returns a Loader that sends the cookies in a store, and keeps new ones there.
func NewLoader(settings config.Fetch, fetcher *fetch.Fetcher, cookies *fetch.Cookies) *Loader {
	return &Loader{
		settings: settings, fetcher: fetcher, cookies: cookies, normalizer: weburl.NewNormalizer(nil),
		robots: newRobotsCache(settings.UserAgent), scripts: newScriptCache(),
	}
}

// Admit waits until a task's own request fits beside those that rendered pages
// make to its host. The caller must call release when the request has ended.
func (l *Loader) Admit(ctx context.Context, task visit.Task) (release func(), err error) {
	return l.limiter.acquire(ctx, weburl.Host(task.URL), task.Render.Rules.PerHost)
}

// Page makes the requests of one page.
type Page struct {
	loader      *Loader
	task        visit.Task
	ownHost     limiter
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
	if p.task.Render.Rules.ObeyRobots {
		if err := p.loader.robots.check(ctx, url, p); err != nil {
			return nil, err
		}
	}
	send := func(validators http.Header) (*browser.Response, error) {
		header := headerFor(request)
		maps.Copy(header, validators)
		return p.send(ctx, request.Kind, fetch.Request{
			Method: request.Method, URL: url, Header: header, Body: request.Body,
			Cookie: joinCookies(request.Header.Get("Cookie"), p.loader.cookies.Header(url)),
		})
	}
	if request.Method != http.MethodGet || request.Kind != browser.Script && request.Kind != browser.Style {
		return send(nil)
	}
	// A server may name the asking origin in its answer, which is then of no use to another.
	key := fmt.Sprint(url, " ", request.Header.Get("Origin"), " ", p.allowsPrivate(url))
	return p.loader.scripts.get(ctx, key, p.task.Render.Rules.Watch, send)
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

// joinCookies adds the crawl's cookies to the browser's, which are newer where both have one.
func joinCookies(fromBrowser, fromCrawl string) string {
	pairs := []string{fromBrowser}
	for pair := range strings.SplitSeq(fromCrawl, "; ") {
		if name, _, ok := strings.Cut(pair, "="); ok && !strings.Contains("; "+fromBrowser, "; "+name+"=") {
			pairs = append(pairs, pair)
		}
	}
	return strings.TrimPrefix(strings.Join(pairs, "; "), "; ")
}

func (p *Page) allowsPrivate(url string) bool {
	return p.task.Render.Rules.AllowPrivate || p.task.AllowPrivate && weburl.Host(url) == weburl.Host(p.task.URL)
}

func (p *Page) send(ctx context.Context, kind browser.Kind, request fetch.Request) (*browser.Response, error) {
	// The browser counts a body once it is complete, which is too late for many at once.
	var reserved int64
	defer func() { p.buffered.Add(-reserved) }()
	request.Reserve = func(bytes int64) error {
		if reserved += bytes; p.buffered.Add(bytes) > browser.MaxBytes {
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
		response = &browser.Response{Status: r.Status, Header: r.Header, Body: body}
		return err
	})
	if err != nil {
		return nil, err
	}
	p.loader.cookies.Store(request.URL, response.Header.Values("Set-Cookie"))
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
	request.AllowPrivate = p.allowsPrivate(request.URL)
	return p.loader.fetcher.Get(ctx, request, consume)
}

// admit returns a release that may be called more than once.
func (p *Page) admit(ctx context.Context, host string) (release func(), err error) {
	rules, releaseOwn := p.task.Render.Rules, func() {}
	// Other workers cannot be counted here, but the scheduler has counted one request for this page.
	if rules.Remote && host == weburl.Host(p.task.URL) {
		if releaseOwn, err = p.ownHost.acquire(ctx, host, 1); err != nil {
			return nil, err
		}
	}
	releaseShared, err := p.loader.limiter.acquire(ctx, host, rules.PerHost)
	if err != nil {
		releaseOwn()
		return nil, err
	}
	return sync.OnceFunc(func() {
		releaseShared()
		releaseOwn()
	}), nil
}
