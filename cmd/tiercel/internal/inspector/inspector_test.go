package inspector

import (
	"database/sql"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

// sample has the tests that only read. They share a crawl, since one is slow under the race detector.
type sample struct{ crawl *reporttest.Crawl }

func TestSample(t *testing.T) {
	t.Parallel()
	shared := sample{reporttest.Sample(t)}
	t.Run("LoopbackRefusesOtherHostNames", shared.testLoopbackRefusesOtherHostNames)
	t.Run("Token", shared.testToken)
	t.Run("EveryAnswerForbidsScriptsAndFrames", shared.testEveryAnswerForbidsScriptsAndFrames)
	t.Run("ScreensShowTheCrawl", shared.testScreensShowTheCrawl)
	t.Run("CommandsNameTheDatabase", shared.testCommandsNameTheDatabase)
	t.Run("SearchCountsItsMatches", shared.testSearchCountsItsMatches)
	t.Run("AnOffsetBeyondTheEndShowsTheLastPart", shared.testAnOffsetBeyondTheEndShowsTheLastPart)
	t.Run("TheOverviewNamesTheSiteAndItsErrors", shared.testTheOverviewNamesTheSiteAndItsErrors)
	t.Run("AWrongTokenIsSaidAndAPastedOneTaken", shared.testAWrongTokenIsSaidAndAPastedOneTaken)
	t.Run("EachListCanBeDownloaded", shared.testEachListCanBeDownloaded)
	t.Run("TokenBehindATLSProxy", shared.testTokenBehindATLSProxy)
	t.Run("WhatIsNotThereIsSaid", shared.testWhatIsNotThereIsSaid)
	t.Run("EveryLinkWorksAndNoneChangesTheCrawl", shared.testEveryLinkWorksAndNoneChangesTheCrawl)
}

func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s has no %q:\n%s", what, part, text)
		}
	}
}

func inspect(tb testing.TB, database string, access Access) http.Handler {
	tb.Helper()
	return New(tb.Context(), Options{
		Command:  func(arguments ...string) string { return "tiercel " + strings.Join(arguments, " ") + " --db crawl.db" },
		Database: database, Access: access, Logger: slog.New(slog.NewTextHandler(tb.Output(), nil)),
	})
}

func send(handler http.Handler, request *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, request)
	return answer
}

func get(target string) *http.Request { return httptest.NewRequest(http.MethodGet, target, nil) }

func isIncomplete(answer *httptest.ResponseRecorder) bool {
	return strings.Contains(answer.Body.String(), `http-equiv="refresh" content="1"`)
}

// load follows a screen's refreshes, as a browser does, until it is complete.
func load(handler http.Handler, target string) *httptest.ResponseRecorder {
	for {
		if answer := send(handler, get(target)); !isIncomplete(answer) {
			return answer
		}
	}
}

func open(t *testing.T, handler http.Handler, target string, status int) *goquery.Document {
	t.Helper()
	answer := load(handler, target)
	if answer.Code != status {
		t.Errorf("%s has status %d, want %d", target, answer.Code, status)
	}
	doc, err := goquery.NewDocumentFromReader(answer.Body)
	expect.NoError(t, err)
	return doc
}

// words returns the text of each selected element, with a space where a block or cell ends.
func words(selection *goquery.Selection) []string {
	return selection.Map(func(_ int, s *goquery.Selection) string {
		s = s.Clone()
		s.Find("th, td, li, dt, dd, small, h2, b").AppendHtml(" ").PrependHtml(" ")
		return strings.Join(strings.Fields(s.Text()), " ")
	})
}

// sampleScreens returns the address of every screen of the sample crawl.
func sampleScreens() []string {
	screens := []string{"/", "/pages", "/page?url=/news", "/page?url=/story", "/classes", "/class?url=/best", "/class?url=/story", "/audit", "/hosts", "/search?q=falcon", "/versions?url=/news", "/pages?from=10", "/?live", "/audit/page_issues?cause=no_description"}
	for _, check := range audit.Checks() {
		screens = append(screens, "/audit/"+check.Name)
	}
	return screens
}

func (shared sample) testScreensShowTheCrawl(t *testing.T) {
	c := shared.crawl
	handler := inspect(t, c.Setup.Database, Access{})
	for _, test := range []struct {
		target, selector string
		want             []string
	}{
		{"/", ".tiles a", []string{"21 URLs known", "10 documents", "2 copies of 2 pages", "0 queued", "1 failing", "6 audit errors"}},
		{"/", `.legend a[href*="role="]`, []string{"11 canonical", "1 exact", "1 near"}},
		{"/pages?state=redirect&order=url", "tbody .url", []string{"/hop-1", "/hop-2", "/moved"}},
		{"/pages?state=redirect&role=copy", "option[selected]", []string{"redirect", "copy"}},
		{"/pages?from=20", ".pager p, .pager a", []string{"21–21 of 21", "First", "Previous"}},
		{"/pages?from=-1&text=twins", "section h2", []string{"2 URLs CSV"}},
		{"/page?url=/news", ".chips li", []string{"The news 1"}},
		{"/versions?url=/news&from=2&to=1", "#change del, #change ins", []string{"twelve", "ten"}},
		{"/page?url=/news", "#change del, #change ins", []string{"ten", "twelve"}},
		{"/page?url=/news", "#fetches .tag", []string{"changed"}},
		{"/page?url=/story", ".graph li", []string{"/", "/best", "/", "/gone"}},
		{"/page?url=/story", "#in h2, #out h2", []string{"Linked from 1 page directly CSV", "Redirects that lead here", "Links to 3 URLs CSV"}},
		{"/classes", "td.most small", []string{"/best", "/story"}},
		{"/class?url=/first", ".members .url, .members .tag", []string{"/best", "canonical", "/first", "exact"}},
		{"/class?url=/first", ".election .url", []string{"/best", "/first"}},
		{"/class?url=/story", ".diff ins", []string{"Reprinted with permission."}},
		{"/class?url=/story", `.members a[href$="#variant"]`, []string{"variant"}},
		{"/page?url=/reprint", "#variant .text", []string{"Reprinted with permission."}},
		{"/audit", ".severity.error, .severity.warning", []string{"Errors: 6", "Warnings: 6"}},
		{"/audit", ".tiles.error a", []string{"0 Indexing issues", "3 Broken links", "not checked Broken resources", "3 Canonical issues"}},
		{"/audit/broken_links", ".cause p", []string{"/gone: HTTP 404 Not Found 2 errors", "/moved: HTTP 404 Not Found, at /gone 1 error"}},
		{"/audit/broken_links?cause=" + url.QueryEscape(c.URL("/moved")), ".cause li", []string{"on /"}},
		{"/audit/redirect_chains", ".cause li", []string{"/hop-1 ends at /story (2 hops)"}},
		{"/hosts", "tbody tr", []string{"127.0.0.1 1.00 20 10 2 0 3 1 1"}},
		{"/search?q=FALCON", "article h2, mark", []string{"News", "falcon"}},
		{"/search?q=/story", "main .url", []string{"/story"}},
		{`/search?q=%22c%2B%2B+(`, "mark", nil},
	} {
		got := words(open(t, handler, test.target, http.StatusOK).Find(test.selector))
		for i := range got {
			got[i] = c.Local(got[i])
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s at %s is %q, want %q", test.selector, test.target, got, test.want)
		}
	}
}

func (shared sample) testWhatIsNotThereIsSaid(t *testing.T) {
	handler := inspect(t, shared.crawl.Setup.Database, Access{})
	for target, want := range map[string]string{
		"/nowhere":                   "no such screen",
		"/audit/pages":               "no such screen",
		"/page":                      "give an http or https URL",
		"/page?url=/stor":            "the nearest known URL",
		"/versions?url=/news&from=7": "versions 1 to 2 are stored",
		"/versions?url=/hidden":      "it is noindex",
		"/class?url=/gone":           "has no text and so no class",
	} {
		contains(t, target, open(t, handler, target, http.StatusNotFound).Find("main").Text(), want)
	}
}

// tour opens every screen that links lead to, and the search for a word.
func tour(t *testing.T, handler http.Handler, word string, look func(target string, doc *goquery.Document)) {
	t.Helper()
	for targets, i := []string{"/", "/search?q=" + url.QueryEscape(word)}, 0; i < len(targets); i++ {
		doc := open(t, handler, targets[i], http.StatusOK)
		look(targets[i], doc)
		for _, link := range doc.Find(`[href^="/"]:not([href="/metrics"]), [src]`).EachIter() {
			target, _, _ := strings.Cut(link.AttrOr("src", link.AttrOr("href", "")), "#")
			if link.Is("[download]") {
				contains(t, "the type of "+target, send(handler, get(target)).Header().Get("Content-Type"), "text/csv")
			} else if !slices.Contains(targets, target) {
				targets = append(targets, target)
			}
		}
	}
}

func (shared sample) testEveryLinkWorksAndNoneChangesTheCrawl(t *testing.T) {
	c := shared.crawl
	if testing.Short() {
		t.Skip("it loads about a hundred screens")
	}
	state := func() (all []string) {
		for row, err := range c.DB.Query(t.Context(), `
			SELECT json_array(url, state, pagerank, canonical_url, next_fetch, fetch_count) FROM pages
			UNION ALL SELECT count(*) FROM changes`) {
			expect.NoError(t, err)
			all = append(all, "")
			expect.NoError(t, row.Scan(&all[len(all)-1]))
		}
		return all
	}
	before, requests := state(), len(c.Hits())
	handler, pages := inspect(t, c.Setup.Database, Access{}), map[string]bool{}
	tour(t, handler, "falcon", func(target string, doc *goquery.Document) {
		if strings.HasPrefix(target, "/page?") {
			pages[doc.Find(".lead a").AttrOr("href", "")] = true
		}
		for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
			if answer := send(handler, httptest.NewRequest(method, target, nil)); answer.Code != http.StatusMethodNotAllowed {
				t.Errorf("%s %s has status %d", method, target, answer.Code)
			}
		}
	})
	if len(pages) != 21 {
		t.Errorf("links lead to %d pages, want all 21", len(pages))
	}
	if !slices.Equal(state(), before) || len(c.Hits()) != requests {
		t.Error("looking changed the crawl, or made a request")
	}
}

func TestCrawledMarkupStaysText(t *testing.T) {
	t.Parallel()
	const (
		markup  = `"><blink onclick='go()'>loud</blink><script>go()</script>`
		escaped = `&quot;&gt;&lt;blink onclick='go()'&gt;loud&lt;/blink&gt;&lt;script&gt;go()&lt;/script&gt;`
	)
	c := reporttest.New(t)
	page := func(topic, more string) testweb.Page {
		return testweb.Page{
			Title: escaped, Head: `<link rel="canonical" href="javascript:` + escaped + `">`,
			Text:  testweb.Prose(topic, 300) + "</p><p>" + escaped + more,
			After: `<nav><a href="/copy">` + escaped + `</a><a href="/other">Other</a><a href="/gone?` + escaped + `">Gone</a></nav>`,
		}
	}
	c.Set("/", page("one", ""))
	c.Set("/copy", page("one", " and "+escaped))
	c.Set("/other", page("two", ""))
	c.Run(crawler.Options{})
	defer c.Hold(storage.Worker{Name: markup, State: storage.WorkerRefused, Reason: markup, Seen: time.Now()})()

	var shownOn []string
	tour(t, inspect(t, c.Setup.Database, Access{}), markup, func(target string, doc *goquery.Document) {
		if doc.Find(`blink, script, [onclick], [href^="javascript"]`).Length() > 0 {
			t.Errorf("%s has crawled markup", target)
		}
		if strings.Contains(doc.Find("main").Text(), markup) {
			path, _, _ := strings.Cut(target, "?")
			shownOn = append(shownOn, path)
		}
	})
	for _, path := range []string{"/", "/pages", "/page", "/classes", "/class", "/audit", "/search"} {
		if !slices.Contains(shownOn, path) {
			t.Errorf("%s does not show the markup as text", path)
		}
	}
}

func TestACrawlWithNothingFetchedHasEveryScreen(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	defer c.Hold()()
	handler := inspect(t, c.Setup.Database, Access{})
	for _, target := range []string{"/", "/?live", "/pages", "/classes", "/audit", "/audit/broken_links", "/hosts", "/search", "/search?q=word", "/metrics"} {
		open(t, handler, target, http.StatusOK)
	}
	if open(t, handler, livePath, http.StatusOK).Find(`meta[http-equiv=refresh]`).Length() != 1 {
		t.Error("the live overview does not load itself again")
	}
	contains(t, "the audit", open(t, handler, "/audit", http.StatusOK).Find(".lead.alert").Text(), "no page that works")
}

func TestSearchSaysSoWhileItsIndexIsBehind(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Page{Text: "A tiercel is a male falcon."})
	c.Run(crawler.Options{})
	other, err := sql.Open("sqlite", c.Setup.Database+"?_txlock=immediate")
	expect.NoError(t, err)
	defer other.Close()
	writing, err := other.BeginTx(t.Context(), nil)
	expect.NoError(t, err)

	handler := inspect(t, c.Setup.Database, Access{})
	waiting := send(handler, get("/search?q=falcon")).Body.String()
	contains(t, "the first answer", waiting, "catching up")
	lacks(t, "a screen that loads itself again", waiting, "<input")
	expect.NoError(t, writing.Rollback())
	contains(t, "the last answer", load(handler, "/search?q=falcon").Body.String(), "<mark>falcon</mark>")

	c.Set("/", testweb.Page{Text: "A tiercel is a male hawk."})
	c.Run(crawler.Options{Refresh: true})
	writing, err = other.BeginTx(t.Context(), nil)
	expect.NoError(t, err)
	handler = inspect(t, c.Setup.Database, Access{})
	answer := send(handler, get("/search?q=hawk"))
	for isIncomplete(answer) && !strings.Contains(answer.Body.String(), "<progress") {
		answer = send(handler, get("/search?q=hawk"))
	}
	contains(t, "the answer with an index", answer.Body.String(), "indexing text, 0 of 1 page")
	expect.NoError(t, writing.Rollback())
	contains(t, "the last answer", load(handler, "/search?q=hawk").Body.String(), "<mark>hawk</mark>")
}

func TestWorkersAndMetrics(t *testing.T) {
	t.Parallel()
	c := reporttest.Sample(t)
	defer c.Hold(
		storage.Worker{Name: "east", State: storage.WorkerActive, Visits: 1200, Seen: time.Now()},
		storage.Worker{Name: "west", State: storage.WorkerRefused, Reason: "another version", Seen: time.Now()},
	)()
	handler := inspect(t, c.Setup.Database, Access{})
	overview := strings.Join(words(open(t, handler, "/", http.StatusOK).Find("main")), "")
	contains(t, "the overview", overview, "crawling", "east active 1,200", "west refused another version 0")

	metrics := load(handler, "/metrics").Body.String()
	contains(t, "/metrics", metrics, "# TYPE tiercel_requests_total counter", "# TYPE tiercel_pages gauge")
	for _, sample := range []string{
		`running 1`, `pages{state="ok"} 14`, `pages{state="queued"} 0`, `documents 10`, `classes 11`, `copies{kind="near"} 1`,
		`layer_interval_seconds{layer="daily"} 86400`, `layer_late_pages{layer="realtime"} 0`, `troubled_hosts{problem="late"} 0`,
		`workers{state="active"} 1`, `workers{state="refused"} 1`, `workers{state="gone"} 0`, `worker_visits_total{worker="east"} 1200`,
	} {
		contains(t, "/metrics", metrics, "\ntiercel_"+sample+"\n")
	}

	manual, err := os.ReadFile("../../../../docs/inspector.md")
	expect.NoError(t, err)
	for _, name := range regexp.MustCompile(`# TYPE (tiercel_\w+)`).FindAllStringSubmatch(metrics, -1) {
		if !strings.Contains(string(manual), "`"+name[1]) {
			t.Errorf("docs/inspector.md does not name %s", name[1])
		}
	}
}
