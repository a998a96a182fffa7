package subresource

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// site echoes each request. The query parameter cache sets the answer's Cache-Control.
type site struct {
	*httptest.Server
	loader *Loader
	task   visit.Task

	mu   sync.Mutex
	hits []string
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	settings := config.Default().Fetch
	settings.UserAgent, settings.MaxBody = "tiercel/test", 1000
	settings.Sites = []config.Site{{Host: "127.0.0.1", BearerEnv: "TOKEN"}}
	fetcher, err := fetch.New(settings, fetch.Options{LookupEnv: func(name string) (string, bool) { return "a-long-token", name == "TOKEN" }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fetcher.Close)
	s.loader = NewLoader(settings, fetcher)
	s.task = visit.Task{URL: s.URL + "/", AllowPrivate: true, PlainLoginHosts: []string{"127.0.0.1"}}
	s.task.Render.Rules = visit.RequestRules{PerHost: 2, ObeyRobots: true, SkipActions: true, Exclude: []string{"/admin/"}}
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.hits = append(s.hits, strings.TrimSpace(r.URL.Path+" "+r.Header.Get("If-None-Match")))
	s.mu.Unlock()
	w.Header().Set("Cache-Control", r.URL.Query().Get("cache"))
	w.Header().Set("Vary", r.URL.Query().Get("vary"))
	w.Header().Set("Etag", "1")
	switch body, _ := io.ReadAll(r.Body); {
	case r.URL.Path == "/robots.txt":
		http.Redirect(w, r, "/rules", http.StatusFound)
	case r.URL.Path == "/busy":
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusTooManyRequests)
	case r.URL.Path == "/rules":
		fmt.Fprint(w, "User-agent: tiercel\nDisallow: /private")
	case r.Header.Get("If-None-Match") != "":
		w.WriteHeader(http.StatusNotModified)
	default:
		w.Header().Set("Set-Cookie", "session=1")
		fmt.Fprintln(w, r.Method, string(body), r.UserAgent(), r.Header.Get("X-App"), r.Header.Get("Cookie"), r.Header.Get("Authorization") == "Bearer a-long-token")
	}
}

func (s *site) load(t *testing.T, request browser.Request) string {
	t.Helper()
	if request.Method = cmp.Or(request.Method, http.MethodGet); strings.HasPrefix(request.URL, "/") {
		request.URL = s.URL + request.URL
	}
	response, err := s.loader.Page(s.task).Load(t.Context(), &request)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(string(response.Body))
}

func TestRequestsFollowTheRulesOfTheCrawl(t *testing.T) {
	s := newSite(t)
	header := http.Header{"User-Agent": {"HeadlessChrome"}, "X-App": {"shop"}, "Cookie": {"theme=dark"}}
	for _, test := range []struct {
		request browser.Request
		want    string
	}{
		{browser.Request{Method: "POST", URL: "/api", Header: header, Body: []byte("query")}, "POST query tiercel/test shop theme=dark true"},
		{browser.Request{URL: "/api", Header: http.Header{"Cookie": {"a=1; " + loginMarker + "=1; b=2"}}}, " a=1; b=2 true"},
		{browser.Request{URL: "/api", Initiators: []string{s.URL, "https://other.test"}}, " false"},
		{browser.Request{Kind: browser.Frame, URL: "/logout"}, "scope.skip_actions"},
		{browser.Request{Kind: browser.Frame, URL: "/admin/purge"}, "scope.exclude"},
		{browser.Request{URL: "/private/data"}, `robots.txt says "Disallow: /private"`},
		{browser.Request{URL: strings.Replace(s.URL, "127.0.0.1", "localhost", 1) + "/api"}, "fetch.allow_private"},
		{browser.Request{Method: "PUT", URL: "/api", Body: make([]byte, 1000)}, "fetch.max_body"},
	} {
		if got := s.load(t, test.request); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.request.URL, got, test.want)
		}
	}
	if want := []string{"/robots.txt", "/rules", "/api", "/api", "/api", "/api"}; !slices.Equal(s.hits, want) {
		t.Errorf("requests: %q", s.hits)
	}
}

func TestAPageKeepsThePauseThatItsHostAsksFor(t *testing.T) {
	s := newSite(t)
	page := s.loader.Page(s.task)
	if _, err := page.Load(t.Context(), &browser.Request{URL: s.URL + "/busy"}); err != nil || page.RetryAfter() != 7*time.Second {
		t.Errorf("the pause is %v (%v)", page.RetryAfter(), err)
	}
}

func TestScriptsAreCachedAsTheServerAllows(t *testing.T) {
	for _, test := range []struct {
		cache string
		watch bool
		want  []string
	}{
		{"", false, []string{"/a.js"}},
		{"", true, []string{"/a.js", "/a.js 1"}},
		{"private,max-age=600", true, []string{"/a.js"}},
		{"max-age=0", false, []string{"/a.js", "/a.js 1"}},
		{"no-cache", false, []string{"/a.js", "/a.js 1"}},
		{"no-store", false, []string{"/a.js", "/a.js"}},
	} {
		s := newSite(t)
		s.task.Render.Rules.Watch = test.watch
		s.loader.NoteRobots(&visit.Visit{URL: s.URL + "/robots.txt", Outcome: visit.Gone, Status: http.StatusNotFound})
		var pages sync.WaitGroup
		for range 2 {
			pages.Go(func() {
				if got := s.load(t, browser.Request{Kind: browser.Script, URL: "/a.js?cache=" + test.cache}); !strings.HasPrefix(got, "GET") {
					t.Errorf("%q: the script is %q", test.cache, got)
				}
			})
		}
		if pages.Wait(); !slices.Equal(s.hits, test.want) {
			t.Errorf("%q, watching %v: requests %q", test.cache, test.watch, s.hits)
		}
	}
}

func TestACachedScriptIsOnlyForRequestsThatWouldGetTheSame(t *testing.T) {
	from := func(page string) browser.Request { return browser.Request{Header: http.Header{"Referer": {page}}} }
	for _, test := range []struct {
		vary          string
		first, second browser.Request
		want          int
	}{
		{"Accept-Encoding", from("/a"), from("/b"), 1},
		{"Accept-Encoding,referer", from("/a"), from("/a"), 1},
		{"Accept-Encoding,referer", from("/a"), from("/b"), 2},
		{"*", from("/a"), from("/a"), 2},
		{"", browser.Request{}, browser.Request{Initiators: []string{"https://other.test"}}, 2},
	} {
		s := newSite(t)
		s.task.Render.Rules.ObeyRobots = false
		for _, request := range []browser.Request{test.first, test.second} {
			request.Kind, request.URL = browser.Script, "/a.js?vary="+test.vary
			s.load(t, request)
		}
		if !slices.Equal(s.hits, slices.Repeat([]string{"/a.js"}, test.want)) {
			t.Errorf("Vary: %s: requests %q, want %d", test.vary, s.hits, test.want)
		}
	}
}

func TestPagesAndTheirRequestsShareTheLimitOfAHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loader := NewLoader(config.Fetch{}, nil)
		task := visit.Task{URL: "https://example.com/", Render: visit.RenderTask{Rules: visit.RequestRules{PerHost: 2}}}
		releasePage, _ := loader.Admit(t.Context(), task)
		admitted := make(chan func(), 3)
		for _, host := range []string{"example.com", "example.com", "example.org"} {
			go func() {
				release, _ := loader.Page(task).admit(t.Context(), host)
				admitted <- release
			}()
		}
		if synctest.Wait(); len(admitted) != 2 {
			t.Errorf("%d requests were admitted beside the page, want 2", len(admitted))
		}
		releasePage()
		for range 3 {
			(<-admitted)()
		}
	})
}
