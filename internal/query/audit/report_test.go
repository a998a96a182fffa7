package audit

import (
	"bytes"
	"encoding/xml"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestGate(t *testing.T) {
	failing := func(words string) (names []string) {
		gate, err := ParseGate(strings.Split(words, ","))
		expect.NoError(t, err)
		for _, check := range Checks() {
			if gate.Fails(check.Name, check.Severity) {
				names = append(names, check.Name)
			}
		}
		return names
	}
	expect.Equal(t, "any", failing("any"), failing("warning"))
	expect.Equal(t, "error", failing("ERROR"), []string{"indexing_issues", "broken_links", "broken_resources", "canonical_issues"})
	expect.Equal(t, "warning", failing("warning"), Names()[:len(Names())-len(noticeChecks())])
	expect.Equal(t, "a notice by its name", failing("page-issues"), []string{"page_issues"})

	for words, want := range map[string]bool{"error": false, "warning": true, "any": true, "error,canonical_issues": true} {
		gate, err := ParseGate(strings.Split(words, ","))
		expect.NoError(t, err)
		expect.Equal(t, words+" fails a harmless canonical issue", gate.Fails("canonical_issues", Warning), want)
	}
}

func (shared sample) testJUnitFailsWhatTheGateFails(t *testing.T) {
	r, err := Run(t.Context(), shared.crawl.DB, Checks(), Options{})
	expect.NoError(t, err)
	var out bytes.Buffer
	expect.NoError(t, r.WriteJUnit(&out, Gate{"broken_links": Notice}))
	var read junitReport
	expect.NoError(t, xml.Unmarshal(out.Bytes(), &read))
	var failed []string
	for _, suite := range read.Suites {
		for _, test := range suite.Cases {
			if test.Failure != nil {
				failed = append(failed, shared.crawl.Local(test.Class+" "+test.Name+": "+test.Failure.Message))
			}
		}
	}
	expect.Equal(t, "failures", failed, []string{
		"broken_links /gone: HTTP 404 Not Found: 2 findings", "broken_links /moved: HTTP 404 Not Found, at /gone: 1 finding",
	})
	expect.Equal(t, "totals", []int{read.Failures, read.Skipped, len(read.Suites)}, []int{2, 2, len(Checks()) + 1})
}

func TestReportsKeepCrawledTextAsText(t *testing.T) {
	t.Parallel()
	const title = `]]></failure><script>go()</script>`
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		titled := func(topic string, links ...string) testweb.Page {
			page := testweb.Article(topic, links...)
			page.Title = strings.ReplaceAll(title, "<", "&lt;")
			return page
		}
		return map[string]http.Handler{"/": titled("home", "/other"), "/other": titled("other")}
	})
	r, err := Run(t.Context(), c.DB, Checks(), Options{})
	expect.NoError(t, err)

	var out bytes.Buffer
	expect.NoError(t, r.WriteHTML(&out))
	page, err := goquery.NewDocumentFromReader(&out)
	expect.NoError(t, err)
	expect.Equal(t, "what the page runs or loads", page.Find("script, link, [src]").Length(), 0)
	expect.Equal(t, "the title in HTML", page.Find("#repeated_titles-warning .cause b").Text(), title)

	expect.NoError(t, r.WriteJUnit(&out, nil))
	var read junitReport
	expect.NoError(t, xml.Unmarshal(out.Bytes(), &read))
	i := slices.IndexFunc(read.Suites, func(s junitSuite) bool { return s.Name == "repeated_titles" })
	expect.Equal(t, "the title in XML", read.Suites[i].Cases[0].Name, title)
	expect.Equal(t, "failures without a gate", read.Failures, 1)
}

func TestHandledCopiesAreQuiet(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, "scope.follow_nofollow=true")
	home := testweb.Article("home", "/a", "/b", "/b-copy", "/a-named")
	home.After = `<a rel="nofollow" href="/a-print"></a><a rel="nofollow" href="/b-print"></a>`
	for path, page := range map[string]testweb.Page{
		"/": home, "/a": testweb.Article("a"), "/a-print": testweb.Article("a").WithHead(noindex), "/a-named": declaring("a", "/a"),
		"/b": declaring("b", "/b"), "/b-copy": testweb.Article("b"), "/b-print": testweb.Article("b"),
	} {
		c.Set(path, page)
	}
	c.Run(crawler.Options{})
	check, _ := Named("links_to_copies")
	result, err := check.Run(t.Context(), c.DB, Options{})
	expect.NoError(t, err)
	var causes []string
	for _, cause := range result.Causes {
		causes = append(causes, c.Local(cause.URL)+" "+cause.Severity.String())
	}
	expect.Equal(t, "causes", causes, []string{"/b-copy warning", "/b-print warning", "/a-named notice"})
	var canonicals []string
	for class, err := range report.Classes(t.Context(), c.DB, report.Window{}, report.Window{}) {
		expect.NoError(t, err)
		canonicals = append(canonicals, c.Local(class.Canonical.URL))
	}
	expect.Equal(t, "classes", canonicals, []string{"/b", "/a"})
	expect.Equal(t, "the view", column(t, c, `SELECT target_url || ' ' || handled FROM links_to_copies ORDER BY 1`), []string{"/a-named 1", "/b-copy 0", "/b-print 0"})
}

func TestFeedsAreNoSitemaps(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/": testweb.Article("home", "/other", "/staged", "/third").WithHead(`<link rel="alternate" type="application/rss+xml" href="/feed">`),
			"/feed": testweb.Reply{Type: "text/xml", Body: "<rss><channel><item><link>" + c.URL("/gone") + "</link></item>" +
				"<item><link>" + c.URL("/unlinked") + "</link></item></channel></rss>"},
			"/sitemap.xml": testweb.Reply{Type: "text/plain", Body: c.URL("/other") + "\n" + c.URL("/staged") + "\n"},
			"/unlinked":    testweb.Article("unlinked"),
			"/other":       declaring("other", "/third"),
			"/third":       testweb.Article("third"),
			"/staged":      declaring("staged", "https://production.test/staged"),
		}
	})
	expect.Equal(t, "fetched", column(t, c, `SELECT url FROM pages WHERE found_on LIKE '%/feed' ORDER BY 1`), []string{"/gone", "/unlinked"})
	expect.Equal(t, "issues", column(t, c, `SELECT format('%s %s %s: %s', url, problem, cause, reason) FROM sitemap_issues`),
		[]string{"/other copy other_canonical: its rel=canonical names /third"})
	expect.Equal(t, "orphans", findings(t, c, "sitemap_orphans"), nil)
}

func TestDoorwayPagesAreOneCause(t *testing.T) {
	t.Parallel()
	towns := []string{"/Leeds", "/York", "/Hull", "/Bath", "/Ely"}
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		site := map[string]http.Handler{"/": testweb.Article("home", append(towns, "/about")...), "/about": testweb.Article("about")}
		for _, town := range towns {
			site[town] = testweb.Page{Title: "Roof repair in " + town[1:], Text: "We serve " + town[1:] + ". " + testweb.Prose("roofs", 400)}
		}
		return site
	})
	check, _ := Named("similar_pages")
	result, err := check.Run(t.Context(), c.DB, Options{})
	expect.NoError(t, err)
	if result.CauseCount != 1 {
		t.Fatalf("the causes are %+v", result.Causes)
	}
	family := []string{c.Local(result.Causes[0].URL)}
	for _, example := range result.Causes[0].Examples {
		family = append(family, c.Local(example.URL))
	}
	expect.Equal(t, "the family", family, towns)

	c.Set(towns[0], testweb.Reply{Status: http.StatusGone})
	c.Run(crawler.Options{Refresh: true})
	expect.Equal(t, "without the first", column(t, c, `SELECT url FROM similar_pages UNION SELECT other_url FROM similar_pages`), slices.Sorted(slices.Values(towns[1:])))
}
