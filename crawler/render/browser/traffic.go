package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/crawler/render/cdp"
)

const (
	// maxRepeats is how often a page may make the same request before that counts as polling.
	maxRepeats = 2
	// transitTime bounds the wait for a request on its way from the page, or a response
	// on its way there. The browser reports no end for a body that is never read.
	transitTime = time.Second
	maxFailures = 100
)

// cacheBuster matches the time or random number that makes each address of a poll unique.
var cacheBuster = regexp.MustCompile(`\b1\d{12}\b|\b0\.\d{8,}`)

// traffic follows a page's requests, to tell when it is quiet and what it did
// not get. It is safe for concurrent use.
type traffic struct {
	pageURL   string
	longPolls longPolls

	mu      sync.Mutex
	loading map[*transfer]bool
	// inTransit holds, by network id, since when the page has waited for the browser. The page
	// announces a request before it answers a later probe, while the interception may come after.
	inTransit  map[string]time.Time
	repeats    map[uint64]int
	failed     map[uint64]Failure
	lastActive time.Time
}

// transfer is a request that has been intercepted.
type transfer struct {
	networkID string
	key       uint64
	request   *Request
	isPoll    bool
	shape     uint64 // of a request for data
	// awaitedUntil, unless zero, is when a known long poll stops being waited for.
	awaitedUntil time.Time
	cancel       context.CancelFunc
}

func (t *transfer) isAwaited() bool {
	return !t.isPoll && (t.awaitedUntil.IsZero() || time.Now().Before(t.awaitedUntil))
}

func newTraffic(pageURL string, polls longPolls) *traffic {
	return &traffic{
		pageURL: pageURL, longPolls: polls,
		loading: map[*transfer]bool{}, inTransit: map[string]time.Time{},
		repeats: map[uint64]int{}, failed: map[uint64]Failure{}, lastActive: time.Now(),
	}
}

// observe takes an event of the Network domain, and ignores any other.
func (tr *traffic) observe(event cdp.Event) {
	var params struct {
		RequestID string
		URL       string
		Request   struct{ Method, URL string }
		Type      string
	}
	handle := func(update func()) {
		if json.Unmarshal(event.Params, &params) == nil {
			tr.mu.Lock()
			defer tr.mu.Unlock()
			update()
		}
	}
	switch event.Method {
	case "Network.requestWillBeSent":
		handle(func() {
			awaited := slices.Contains([]string{"Fetch", "XHR", "Script", "Stylesheet"}, params.Type) && strings.HasPrefix(params.Request.URL, "http")
			if awaited && !tr.isPoll(keyOf(params.Request.Method, params.Request.URL, nil)) {
				tr.inTransit[params.RequestID] = time.Now()
			}
		})
	case "Network.loadingFinished", "Network.loadingFailed":
		handle(func() { tr.arrive(params.RequestID) })
	case "Network.webSocketCreated":
		handle(func() {
			tr.fail(xxh3.HashString(params.URL), Failure{URL: params.URL, Err: errors.New("WebSockets are not supported")})
		})
	}
}

// keyOf returns what is equal for the repeats of a request.
func keyOf(method, url string, body []byte) uint64 {
	return xxh3.HashSeed(body, xxh3.HashString(method+cacheBuster.ReplaceAllString(url, "")))
}

// isPoll reports whether a further request would be polling. One that tries again after a failure is not.
func (tr *traffic) isPoll(key uint64) bool {
	_, isRetry := tr.failed[key]
	return tr.repeats[key] >= maxRepeats && !isRetry
}

// forgetRepeats takes no request so far for a poll. The pages of a list look like one if
// they differ only in a time or a header, but they add text.
func (tr *traffic) forgetRepeats() {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for key := range tr.repeats {
		if tr.isPoll(key) {
			tr.lastActive = time.Now() // its next repeat may be on its way, unawaited
		}
	}
	clear(tr.repeats)
	for t := range tr.loading {
		t.isPoll = false
	}
}

// arrive notes that the page has a response, or no longer wants it.
func (tr *traffic) arrive(networkID string) {
	if _, ok := tr.inTransit[networkID]; ok {
		delete(tr.inTransit, networkID)
		tr.lastActive = time.Now()
	}
	for t := range tr.loading {
		if t.networkID == networkID {
			t.cancel()
		}
	}
}

// begin notes a request that is about to be loaded. The context ends if the page drops it.
func (tr *traffic) begin(ctx context.Context, networkID string, request *Request) (_ context.Context, finish func(*Response, error)) {
	key := keyOf(request.Method, request.URL, request.Body)
	t := &transfer{networkID: networkID, key: key, request: request}
	ctx, t.cancel = context.WithCancel(ctx)
	if request.Kind == Data {
		t.shape = shapeOf(request, tr.pageURL)
		if tr.longPolls.has(t.shape) {
			t.awaitedUntil = time.Now().Add(longPollGrace)
		}
	}

	tr.mu.Lock()
	defer tr.mu.Unlock()
	t.isPoll = tr.isPoll(key)
	if t.isPoll {
		delete(tr.inTransit, networkID)
	}
	tr.repeats[key]++
	tr.loading[t] = true
	return ctx, func(response *Response, err error) { tr.finish(t, response, err) }
}

func (tr *traffic) finish(t *transfer, response *Response, err error) {
	t.cancel()
	tr.mu.Lock()
	defer tr.mu.Unlock()
	delete(tr.loading, t)
	if !t.isPoll {
		tr.lastActive = time.Now()
	}
	if _, ok := tr.inTransit[t.networkID]; ok {
		tr.inTransit[t.networkID] = time.Now()
	}
	switch {
	case t.request.Kind == Style && err == nil && response.Status >= http.StatusInternalServerError: // the page would show what it hides
		tr.fail(t.key, t.failure(response.Status, errors.New(response.Reason)))
	case !t.bearsContent():
		delete(tr.failed, t.key)
	case errors.Is(err, context.Canceled):
		tr.fail(t.key, t.failure(0, errors.New("the page gave up waiting for it")))
	case err != nil:
		tr.fail(t.key, t.failure(0, err))
	case response.Status >= http.StatusBadRequest:
		tr.fail(t.key, t.failure(response.Status, errors.New(response.Reason)))
	case isGraphQLError(response.Body):
		tr.fail(t.key, t.failure(response.Status, errors.New("its answer has errors and no data")))
	default:
		delete(tr.failed, t.key)
	}
}

// isGraphQLError recognises the way in which GraphQL servers report a failure, with status 200.
func isGraphQLError(body []byte) bool {
	const maxErrorBytes = 64 << 10
	var answer struct {
		Data   map[string]any
		Errors []struct{ Message string }
	}
	if len(body) > maxErrorBytes || json.Unmarshal(body, &answer) != nil {
		return false
	}
	for _, field := range answer.Data {
		if field != nil {
			return false
		}
	}
	return len(answer.Errors) > 0
}

func (t *transfer) bearsContent() bool { return t.request.Kind == Data || t.request.Kind == Script }

func (t *transfer) failure(status int, err error) Failure {
	return Failure{URL: t.request.URL, Status: status, IsScript: t.request.Kind != Data, Err: err}
}

func (tr *traffic) fail(key uint64, failure Failure) {
	if len(tr.failed) < maxFailures {
		tr.failed[key] = failure
	}
}

// activity describes a page's requests at one moment. Polls are left out.
type activity struct {
	pending        bool
	contentPending bool          // a script or data
	quietFor       time.Duration // since a request last ended
}

func (tr *traffic) activity() activity {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	a := activity{quietFor: time.Since(tr.lastActive)}
	loading := map[string]bool{}
	for t := range tr.loading {
		loading[t.networkID] = true
		if t.isAwaited() {
			a.pending, a.contentPending = true, a.contentPending || t.bearsContent()
		}
	}
	for id, since := range tr.inTransit {
		switch {
		case loading[id]:
		case time.Since(since) > transitTime:
			delete(tr.inTransit, id)
		default:
			a.pending, a.contentPending = true, true
		}
	}
	return a
}

// learnLongPolls takes the requests for data that are under way for long polls.
func (tr *traffic) learnLongPolls() {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for t := range tr.loading {
		if t.request.Kind == Data && t.awaitedUntil.IsZero() {
			tr.longPolls.learn(t.shape)
		}
	}
}

// failures returns the requests that failed or still have no answer, by URL.
func (tr *traffic) failures() []Failure {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for t := range tr.loading {
		_, isRetry := tr.failed[t.key]
		if t.bearsContent() && !t.isPoll && !isRetry {
			tr.fail(t.key, t.failure(0, errors.New("no answer in time")))
		}
	}
	return slices.SortedFunc(maps.Values(tr.failed), func(a, b Failure) int { return cmp.Compare(a.URL, b.URL) })
}
