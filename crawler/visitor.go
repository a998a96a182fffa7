package crawler

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/fetch/robots"
	"github.com/tiercel-crawler/tiercel/crawler/filter"
	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
	"github.com/tiercel-crawler/tiercel/crawler/filter/sitemap"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	longestRetryAfter = 24 * time.Hour
	// A buffer larger than maxPooledBuffer is not reused, so that one huge page does not hold memory for good.
	maxPooledBuffer = 1 << 20
	// A server may hang up on a download that has waited for memory for longer than harmlessWait.
	harmlessWait = time.Second
)

// visitor turns a task into a visit. It needs no database, so it is all that a
// remote worker runs. It is safe for concurrent use.
type visitor struct {
	settings *config.Config
	fetcher  *fetch.Fetcher
	analyser *analyser
	renderer *renderer          // nil without a browser
	cookies  *fetch.Cookies     // for the requests of rendered pages
	exact    *weburl.Normalizer // drops no parameter
	buffers  sync.Pool          // of *[]byte
}

func newVisitor(settings *config.Config, network fetch.Options) (*visitor, error) {
	analyser, err := newAnalyser(settings)
	if err != nil {
		return nil, err
	}
	fetcher, err := fetch.New(settings.Fetch, network)
	if err != nil {
		return nil, &ConfigError{Err: err}
	}
	return &visitor{
		settings: settings, fetcher: fetcher, analyser: analyser, cookies: fetch.NewCookies(),
		exact:   weburl.NewNormalizer(nil),
		buffers: sync.Pool{New: func() any { return new([]byte) }},
	}, nil
}

func (vr *visitor) close() {
	if vr.renderer != nil {
		vr.renderer.browsers.Close()
	}
	vr.fetcher.Close()
	vr.analyser.close()
}

// visit fetches a task's URL and analyses the response. It returns nil if ctx
// ends first, or if the download broke off because this machine was short of memory.
func (vr *visitor) visit(ctx context.Context, task visit.Task) (v *visit.Visit) {
	v = &visit.Visit{URL: task.URL, Started: time.Now()}
	download, analysis := vr.analyser.memory.newLeases()
	defer func() {
		if v == nil {
			analysis.Release()
		} else {
			v.Elapsed = time.Since(v.Started)
			analysis.KeepUntilDone(ctx, int64(v.Size()))
		}
		download.Release()
	}()
	defer failOnPanic(v)
	buffer := vr.buffers.Get().(*[]byte)
	defer func() {
		if cap(*buffer) <= maxPooledBuffer {
			vr.buffers.Put(buffer)
		}
	}()

	isDocument := false
	var waited time.Duration
	err := vr.get(ctx, v, task, fetch.Request{
		Method: task.Want.Method(),
		URL:    cmp.Or(task.ExactURL, task.URL), ETag: task.ETag, LastModified: task.LastModified, Cookie: task.Cookie, AllowPrivate: task.AllowPrivate,
		Reserve: func(bytes int64) error {
			defer func(start time.Time) { waited += time.Since(start) }(time.Now())
			return download.Grow(ctx, bytes)
		},
	}, func(r *fetch.Response) (err error) {
		if !vr.readStatus(v, r) {
			return nil
		}
		if isDocument, err = vr.readBody(v, r, task); isDocument {
			isDocument, err = vr.readDocument(v, r, task, buffer)
		}
		return err
	})
	if err == nil && isDocument {
		err = vr.analyser.analyse(ctx, v, task, *buffer, analysis)
	} else if err == nil {
		err = analysis.GrowTo(ctx, int64(v.Size()))
	}
	if err == nil {
		err = vr.renderIfNeeded(ctx, v, task, *buffer, analysis)
	}
	switch {
	case err != nil && (ctx.Err() != nil || waited > harmlessWait && outcomeOf(err) == visit.Failed):
		return nil
	case err != nil:
		v.Outcome, v.Reason, v.Robots = outcomeOf(err), err.Error(), nil
	}
	return v
}

// get makes a task's own request. Where pages are rendered, it shares its host's limit with theirs.
func (vr *visitor) get(ctx context.Context, v *visit.Visit, task visit.Task, request fetch.Request, consume func(*fetch.Response) error) error {
	if vr.renderer == nil || task.Render.Rules.PerHost == 0 {
		return vr.fetcher.Get(ctx, request, consume)
	}
	release, err := vr.renderer.loader.Admit(ctx, task)
	if err != nil {
		return err
	}
	defer release()
	v.Started = time.Now()
	if err = vr.fetcher.Get(ctx, request, consume); err == nil && task.Want == visit.WantRobots {
		vr.renderer.loader.NoteRobots(v)
	}
	return err
}

// failOnPanic, when deferred, turns a panic into the failure of one visit.
func failOnPanic(v *visit.Visit) {
	if cause := recover(); cause != nil {
		*v = visit.Visit{URL: v.URL, Started: v.Started, Status: v.Status, Outcome: visit.Unusable, Reason: panicReason(cause)}
	}
}

func panicReason(cause any) string {
	return fmt.Sprintf("reading it failed, which is a bug in Tiercel: %v", cause)
}

func outcomeOf(err error) visit.Outcome {
	failure, ok := errors.AsType[*fetch.Error](err)
	switch {
	case !ok || failure.Kind == fetch.Interrupted:
		return visit.Failed
	case failure.Kind == fetch.Unreachable:
		return visit.HostFailed
	case failure.Kind == fetch.Private:
		return visit.Private
	}
	return visit.Unusable
}

// readStatus takes a response's status and headers, and reports whether its body matters.
func (vr *visitor) readStatus(v *visit.Visit, r *fetch.Response) bool {
	v.Status, v.Header, v.SetCookies = r.Status, r.Header, r.Header.Values("Set-Cookie")
	v.Header.Del("Set-Cookie")
	httpheader.FoldContentType(v.Header)
	switch location := r.Header.Get("Location"); {
	case r.Status/100 == 2 && r.Status != http.StatusPartialContent:
		return true
	case r.Status == http.StatusNotModified:
		v.Outcome = visit.Unchanged
		return false
	case r.Status/100 == 3 && location != "":
		target, err := vr.analyser.normalizer.Base(v.URL, "").Resolve(location)
		if v.Outcome, v.Location = visit.Redirected, target+vr.routeAfter(v.URL, location); err != nil {
			v.Outcome, v.Reason = visit.Unusable, fmt.Sprintf("it redirects to %.200q: %v", location, err)
		} else if exact, _ := vr.exact.Base(v.URL, "").Resolve(location); exact != target {
			v.ExactLocation = exact
		}
		return false
	}

	v.Reason = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.Status, http.StatusText(r.Status)))
	switch r.Status {
	case http.StatusNotFound, http.StatusGone:
		v.Outcome = visit.Gone
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		pause, _ := r.RetryAfter(time.Now())
		v.Outcome, v.RetryAfter = visit.HostFailed, min(pause, longestRetryAfter)
	case http.StatusBadGateway, http.StatusGatewayTimeout:
		v.Outcome = visit.HostFailed
	case http.StatusProxyAuthRequired:
		v.Outcome, v.Reason = visit.HostFailed, v.Reason+": a proxy on the way wants a login (fetch.proxy)"
	case http.StatusMultipleChoices:
		v.Outcome, v.Reason = visit.Unusable, v.Reason+": the server has several pages for this address and names none in a Location header; link to one of them"
	default:
		if v.Outcome = visit.Failed; r.Status/100 == 3 {
			v.Outcome, v.Reason = visit.Unusable, v.Reason+": a redirect without a Location header, so it leads nowhere"
		}
	}
	return false
}

// readBody reads the body if it is a robots.txt, a sitemap or a feed. Otherwise it
// only looks at the first bytes, and reports whether they begin a document.
func (vr *visitor) readBody(v *visit.Visit, r *fetch.Response, task visit.Task) (isDocument bool, err error) {
	if task.Want == visit.WantHead || task.Want == visit.WantStatus {
		v.Outcome = visit.Declined
		return false, nil
	}
	if task.Want == visit.WantRobots {
		v.Robots, err = io.ReadAll(io.LimitReader(r.Body, robots.MaxSize))
		return false, err
	}
	contentType := r.Header.Get("Content-Type")
	prefix, err := r.Body.Peek(filter.PrefixBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	start := filter.Response{URL: v.URL, Header: v.Header, Body: prefix}
	refusal := refusalOf(start, task.Want)
	isDocument = refusal == ""

	// A page that is a plain list of URLs is a sitemap only if it was given as one.
	mayBeListing := task.Want != visit.WantPage ||
		vr.settings.Scope.Sitemaps && (!isDocument || bytes.IndexByte(prefix, '<') >= 0)
	if mayBeListing && sitemap.Sniff(contentType, prefix) || task.Want == visit.WantListing && !start.IsLLMsTxt() {
		listing, err := sitemap.Read(r.Body, contentType, r.Reserve)
		if errors.Is(err, sitemap.ErrNotListing) {
			v.Outcome, v.Reason = visit.Gone, "it is not a sitemap or feed"
			return false, nil
		}
		// Relative entries grow as they are resolved.
		if err := r.Reserve(int64(min(len(listing.Entries)*len(v.URL), maxListingBytes))); err != nil {
			return false, err
		}
		v.Listing = vr.analyser.resolveListing(v.URL, listing)
		return false, err
	}
	if !isDocument {
		v.Outcome, v.Reason = visit.Declined, refusal
	}
	return isDocument, nil
}

// readDocument reads a whole body into the buffer, and reports whether there is one to analyse.
func (vr *visitor) readDocument(v *visit.Visit, r *fetch.Response, task visit.Task, buffer *[]byte) (ok bool, err error) {
	prefix, _ := r.Body.Peek(filter.PrefixBytes) // readBody has seen any error
	isFile := filter.Response{URL: v.URL, Header: v.Header, Body: prefix}.Format() != filter.Page
	*buffer, err = r.ReadAll(*buffer, vr.settings.Fetch.MaxBody)
	if _, tooLarge := errors.AsType[fetch.TooLargeError](err); tooLarge && isFile {
		v.Outcome, v.Reason = outcomeOfUnread(limit.Error(err.Error()), task.Digest != 0), err.Error()
		return false, nil
	}
	return err == nil, err
}
