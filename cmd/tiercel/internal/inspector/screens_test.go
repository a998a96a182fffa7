package inspector

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// shows fails unless the elements that a selector finds on a screen have the given words, without the site's origin.
func shows(t *testing.T, c *reporttest.Crawl, target, selector string, want ...string) {
	t.Helper()
	got := words(open(t, inspect(t, c.Setup.Database, Access{}), target, http.StatusOK).Find(selector))
	for i := range got {
		got[i] = c.Local(got[i])
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s at %s is %q, want %q", selector, target, got, want)
	}
}

func textOf(t *testing.T, c *reporttest.Crawl, target string) string {
	t.Helper()
	return c.Local(words(open(t, inspect(t, c.Setup.Database, Access{}), target, http.StatusOK).Find("main"))[0])
}

func lacks(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s has %q:\n%s", what, part, text)
		}
	}
}

func TestAPageThatFailsOrTurnsBlankShowsIt(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, "outage.hold=0") // or the first blank answer would count as a failure
	c.Set("/", testweb.Article("home", "/kept", "/blank"))
	c.Set("/kept", testweb.Article("kept"))
	c.Set("/blank", testweb.Page{Title: "Offer", Text: "Two falcons for the price of one."})
	c.Run(crawler.Options{})
	c.Set("/kept", testweb.Reply{Status: http.StatusInternalServerError})
	c.Set("/blank", testweb.Reply{Body: "<title>Offer</title>"})
	c.Run(crawler.Options{Refresh: true})

	shows(t, c, "/page?url=/kept", ".lead .tag.error", "failing")
	shows(t, c, "/", `.tiles a[href*=failing]`, "1 failing")
	shows(t, c, "/pages?role=failing", "tbody .url, tbody .tag.error", "/kept", "failing")
	contains(t, "the page", textOf(t, c, "/page?url=/kept"), "It is failing", "HTTP 500", "content is kept")

	shows(t, c, "/page?url=/blank", "#change del", "Two falcons for the price of one.")
}

func TestAnUnfinishedCrawlGetsNoAllClear(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/gone"))
	c.Run(crawler.Options{MaxPages: 1})
	check := textOf(t, c, "/audit/broken_links")
	contains(t, "the check", check, "the crawl is unfinished", "they are still queued")
	lacks(t, "the check", check, "None was found")
	shows(t, c, "/audit", ".clean")
}

func TestAClassIsExplainedByWhatDecidedIt(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, "history.keep=1ms")
	c.Set("/", testweb.Article("home", "/print", "/one", "/hidden", "/shown", "/two"))
	c.Set("/print", testweb.Article("story").WithHead(`<link rel="canonical" href="/story">`))
	c.Set("/story", testweb.Article("story"))
	c.Set("/hidden", testweb.Article("other").WithHead(`<meta name="robots" content="noindex">`))
	c.Set("/shown", testweb.Article("other"))
	c.Set("/one", testweb.Article("one", "/print", "/hidden"))
	c.Set("/two", testweb.Article("two", "/print", "/hidden"))
	c.Run(crawler.Options{})
	c.Run(crawler.Options{Refresh: true})

	for canonical, reason := range map[string]string{"/story": "names another member in rel=canonical", "/shown": "is noindex"} {
		for _, screen := range []string{"/class?url=", "/page?url="} {
			text := textOf(t, c, screen+canonical)
			contains(t, screen+canonical, text, "Rank does not decide here: the copy steps aside because it "+reason)
			lacks(t, screen+canonical, text, "takes over", "first page that was fetched")
		}
		shows(t, c, "/class?url="+canonical, ".gauge line, .election")
		contains(t, "the pruned election", textOf(t, c, "/class?url="+canonical), "older than history.keep")
	}
}

func TestNearCopiesShowWhatDiffersAroundTheirMainText(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	signed := func(year string) testweb.Page {
		page := testweb.Article("story")
		page.After = "<footer>Printed in " + year + "</footer>"
		return page
	}
	c.Set("/", testweb.Article("home", "/a", "/b"))
	c.Set("/a", signed("1999"))
	c.Set("/b", signed("2001"))
	c.Run(crawler.Options{})
	shows(t, c, "/class?url=/b", ".members .tag, .diff del, .diff ins", "canonical", "near 99%", "1999", "2001")
}

func TestLinksThroughRedirectsCountForWhereTheyEnd(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/old"))
	c.Set("/old", testweb.Redirect(http.StatusFound, "/older"))
	c.Set("/older", testweb.Redirect(http.StatusMovedPermanently, "/gone"))
	c.Run(crawler.Options{})
	text := textOf(t, c, "/page?url=/gone")
	contains(t, "the page", text, "1 link leads to it through a redirect from /old")
	lacks(t, "the page", text, "No other page links to it")
	shows(t, c, "/page?url=/gone", "#in tr", "/old linked from 1 page", "/older linked from 0 pages")
}

func TestAReplacedFileIsShown(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "crawl.db")
	handler := inspect(t, path, Access{})
	contains(t, "without a file", open(t, handler, "/", http.StatusServiceUnavailable).Text(), "there is no crawl")

	for _, step := range []struct {
		word    string
		links   []string
		replace func(content []byte) error
	}{
		{"falcon", nil, func(content []byte) error { return os.WriteFile(path, content, 0o600) }},
		{"heron", []string{"/1"}, func(content []byte) error {
			return cmp.Or(os.WriteFile(path+".new", content, 0o600), os.Rename(path+".new", path))
		}},
		{"osprey", []string{"/1", "/2"}, func(content []byte) error { return os.WriteFile(path, content, 0o600) }},
	} {
		c := reporttest.New(t)
		c.Set("/", testweb.Page{Text: "All about the " + step.word, Links: step.links})
		_, err := crawler.Crawl(t.Context(), crawler.Options{Setup: c.Setup, Seeds: []string{c.URL("/")}})
		expect.NoError(t, err)
		content, err := os.ReadFile(c.Setup.Database)
		expect.NoError(t, err)
		expect.NoError(t, step.replace(content))

		contains(t, "the overview", words(open(t, handler, "/", http.StatusOK).Find(".tiles"))[0], fmt.Sprint(1+len(step.links), " URL"))
		contains(t, "the search", open(t, handler, "/search?q="+step.word, http.StatusOK).Find("mark").Text(), step.word)
	}
}

func TestFiltersTakeHostsAndPathsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/Żółw", "/a%20b%E2%80%AE"))
	c.Run(crawler.Options{})
	hostPort := strings.TrimPrefix(c.URL(""), "http://")
	for _, host := range []string{"127.0.0.1", hostPort, c.URL("/any/path?q"), strings.ToUpper(c.URL(""))} {
		shows(t, c, "/pages?host="+url.QueryEscape(host), "section h2", "3 URLs CSV")
	}
	for _, host := range []string{"127.0.0.1:1", "other.test", "://"} {
		shows(t, c, "/pages?host="+url.QueryEscape(host), "section h2", "0 URLs")
	}
	for text, want := range map[string]string{"Żółw": "/Żółw", "żółw": "/Żółw", "%C5%BB": "/Żółw", "a b": "/a%20b%E2%80%AE"} {
		shows(t, c, "/pages?text="+url.QueryEscape(text), "tbody .url", want)
	}
}

func TestAHostIsNotInTroubleForWantOfACrawl(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, "layers.realtime.interval=1ms", "layers.daily.interval=1ms", "layers.base.interval=1ms")
	c.Set("/", testweb.Article("home"))
	c.Run(crawler.Options{})
	overview := textOf(t, c, "/")
	contains(t, "the overview", overview, "tiercel crawl --watch --db crawl.db")
	lacks(t, "the overview", overview, "late 127.0.0.1", " 1 requests")
}

func (shared sample) testCommandsNameTheDatabase(t *testing.T) {
	shows(t, shared.crawl, "/audit/broken_links", "code", "tiercel export broken_links --format csv --db crawl.db")
}

func (shared sample) testSearchCountsItsMatches(t *testing.T) {
	shows(t, shared.crawl, "/search?q=falcon", "section > h2", "1 document CSV")
	shows(t, shared.crawl, "/search?q=twins", "section > h2", "2 documents CSV")
}

func (shared sample) testAnOffsetBeyondTheEndShowsTheLastPart(t *testing.T) {
	handler := inspect(t, shared.crawl.Setup.Database, Access{})
	for target, want := range map[string]string{
		"/pages?state=ok&from=5000":   "/pages?from=0&state=ok#from",
		"/page?url=/&out=99":          "/page?out=10&url=%2F#out",
		"/search?q=falcon&from=40":    "/search?from=0&q=falcon#from",
		"/classes?from=9":             "/classes?from=0#from",
		"/class?url=/best&from=9":     "/class?from=0&url=%2Fbest#from",
		"/hosts?from=1":               "/hosts?from=0#from",
		"/audit/broken_links?from=77": "/audit/broken_links?from=0#from",
	} {
		if got := load(handler, target).Header().Get("Location"); got != want {
			t.Errorf("%s leads to %q, want %q", target, got, want)
		}
	}
}

func (shared sample) testEachListCanBeDownloaded(t *testing.T) {
	c := shared.crawl
	handler := inspect(t, c.Setup.Database, Access{})
	for screen, want := range map[string][]int{
		"/pages?state=redirect": {3}, "/classes": {2}, "/class?url=/best": {1}, "/hosts": {1}, "/search?q=twins": {2},
		"/audit/broken_links": {3}, "/page?url=/story": {1, 3, 2},
	} {
		var rows []int
		for _, link := range open(t, handler, screen, http.StatusOK).Find(".download").EachIter() {
			answer := send(handler, get(link.AttrOr("href", "")))
			contains(t, "the download's header", answer.Header().Get("Content-Disposition"), "attachment", ".csv")
			records, err := csv.NewReader(answer.Body).ReadAll()
			expect.NoError(t, err)
			rows = append(rows, len(records)-1)
		}
		if !slices.Equal(rows, want) {
			t.Errorf("the downloads of %s have %v rows, want %v", screen, rows, want)
		}
	}
	open(t, handler, "/csv/page", http.StatusNotFound) // a table
}

// A proxy that ends TLS stands between the browser and a loopback inspector, or one that has made its own token.
func (shared sample) testTokenBehindATLSProxy(t *testing.T) {
	for _, access := range []Access{AccessFor(netip.MustParseAddr("127.0.0.1"), "given"), AccessFor(netip.IPv4Unspecified(), "")} {
		backend := httptest.NewServer(inspect(t, shared.crawl.Setup.Database, access))
		defer backend.Close()
		target, err := url.Parse(backend.URL)
		expect.NoError(t, err)
		proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.SetXForwarded()
		}})
		defer proxy.Close()
		client := proxy.Client()
		visit := func(method, address, form string) (status int, arrivedAt string) {
			request, err := http.NewRequestWithContext(t.Context(), method, proxy.URL+address, strings.NewReader(form))
			expect.NoError(t, err)
			request.Header = http.Header{"Accept": {"text/html"}, "Content-Type": {"application/x-www-form-urlencoded"}}
			answer, err := client.Do(request)
			expect.NoError(t, err)
			expect.NoError(t, answer.Body.Close())
			return answer.StatusCode, strings.TrimPrefix(answer.Request.URL.String(), proxy.URL)
		}

		const screen = "/pages?state=ok"
		for _, test := range []struct {
			method, query, form string
			want                int
		}{
			{http.MethodGet, "", "", http.StatusUnauthorized},
			{http.MethodGet, "&token=wrong", "", http.StatusUnauthorized},
			{http.MethodPost, "", "token=wrong", http.StatusUnauthorized},
			{http.MethodGet, "&token=" + access.Token, "", http.StatusOK},
			{http.MethodPost, "", "token=" + access.Token, http.StatusOK},
		} {
			client.Jar, err = cookiejar.New(nil)
			expect.NoError(t, err)
			if status, at := visit(test.method, screen+test.query, test.form); status != test.want || strings.TrimSuffix(at, "&wrong-token=") != screen {
				t.Errorf("%+v ends with status %d at %s", test, status, at)
			}
		}
		answer, err := client.Get(proxy.URL + "/metrics?token=" + access.Token)
		expect.NoError(t, err)
		expect.NoError(t, answer.Body.Close())
		if cookies := answer.Cookies(); len(cookies) != 1 || !cookies[0].Secure {
			t.Errorf("the cookies %v would also be sent without TLS", cookies)
		}
	}
}
