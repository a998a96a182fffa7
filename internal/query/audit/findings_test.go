package audit

import (
	"bytes"
	"fmt"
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
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// alternates returns hreflang tags for pairs of a code and a URL.
func alternates(pairs ...string) (tags string) {
	for pair := range slices.Chunk(pairs, 2) {
		tags += `<link rel="alternate" hreflang="` + pair[0] + `" href="` + pair[1] + `"/>`
	}
	return tags
}

func sitemapOf(entries ...string) testweb.Reply {
	body := "<urlset><url>" + strings.Join(entries, "</url><url>") + "</url></urlset>"
	return testweb.Reply{Type: "application/xml", Body: strings.ReplaceAll(body, "<link", "<xhtml:link")}
}

func loc(url string) string { return "<loc>" + url + "</loc>" }

const hreflangIssues = `SELECT format('%s %s %s', url, problem, alternate_url) FROM hreflang_issues ORDER BY 1`

func TestAlternatesThatSearchEnginesIgnore(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		page := func(path string, others ...string) testweb.Page {
			return testweb.Article(path).WithHead(alternates("en", c.URL(path)) + alternates(others...))
		}
		return map[string]http.Handler{
			"/":         testweb.Article("home", "/region", "/relative", "/body", "/no-self", "/hidden", "/header"),
			"/region":   page("/region", "es-419", c.URL("/region")),
			"/relative": page("/relative", "de", "/relative", "fr", strings.TrimPrefix(c.URL("/relative"), "http:")),
			"/body":     withBody(testweb.Article("body"), alternates("en", c.URL("/body"), "de", c.URL("/head"))),
			"/head":     page("/head", "de", c.URL("/body"), "fr", c.URL("/no-self")),
			"/no-self":  testweb.Article("no self").WithHead(alternates("de", c.URL("/head"))),
			"/hidden":   testweb.Article("hidden").WithHead(noindex + alternates("de", c.URL("/head"))),
			"/header": testweb.Reply{
				Header: http.Header{"Link": {"<" + c.URL("/header") + ">; rel=alternate; hreflang=en, <" + c.URL("/gone") + ">; rel=alternate; hreflang=de"}},
				Body:   testweb.Article("header").String(),
			},
		}
	})
	expect.Equal(t, "issues", column(t, c, hreflangIssues), []string{
		"/body in_body /body", "/body in_body /head", "/head no_return_link /body", "/header broken /gone",
		"/no-self no_self_link /no-self", "/region invalid_lang /region", "/relative relative_url /relative", "/relative relative_url /relative",
	})
}

func TestAlternatesInASitemapCountLikeThoseInAPage(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		both := alternates("en", c.URL("/"), "de", c.URL("/de"))
		return map[string]http.Handler{
			"/sitemap.xml": sitemapOf(loc(c.URL("/"))+both, loc(c.URL("/de"))+both+alternates("nl", c.URL("/nl"), "it", c.URL("/it"))),
			"/":            testweb.Article("en", "/de").WithHead(both),
			"/de":          testweb.Article("de"),
			"/nl":          testweb.Article("nl"),
		}
	})
	expect.Equal(t, "issues", column(t, c, hreflangIssues), []string{"/de broken /it", "/de no_return_link /nl"})
	expect.Equal(t, "what alternates add to the checks of entries", append(findings(t, c, "sitemap_issues"), findings(t, c, "sitemap_orphans")...), nil)

	c.Set("/sitemap.xml", sitemapOf(loc(c.URL("/")), loc(c.URL("/de"))))
	c.Run(crawler.Options{Refresh: true})
	expect.Equal(t, "without them", column(t, c, hreflangIssues), []string{"/ no_return_link /de"})
}

func TestSitemapsOfAnotherHostOrCutShort(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/robots.txt": testweb.Reply{Type: "text/plain", Body: "Sitemap: " + c.URL("/built.xml") + "\nSitemap: " + c.URL("/cut.xml")},
			"/built.xml":  sitemapOf(loc("http://build.test:3000/a")),
			"/cut.xml":    testweb.Reply{Type: "application/xml", Body: "<urlset><url>" + loc(c.URL("/"))},
			"/":           testweb.Article("home"),
		}
	})
	expect.Equal(t, "issues", findings(t, c, "sitemap_issues"), []string{
		"/cut.xml |  | a sitemap that is malformed: it ends before its closing tag",
		"http://build.test:3000/a | /built.xml | other_host: it is on a site outside the crawl",
	})
}

func TestALinkThatIsNoURLIsBroken(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		const links = `<a href="htp://a.test/">Prices</a><a href="htp://a.test/">Again</a><a href="mailto:x@a.test">Write</a><a href="">Here</a>`
		return map[string]http.Handler{
			"/":  withBody(testweb.Article("home", "/a", "/gone"), links),
			"/a": withBody(testweb.Article("a", "https://"), links),
		}
	})
	expect.Equal(t, "rows", column(t, c, `SELECT format('%s %s "%s" %s', source_url, target_url, anchor, problem) FROM broken_links ORDER BY source_url, problem, target_url`), []string{
		`/ /gone "" failed`, `/ htp://a.test/ "Prices" invalid_url`, `/a htp://a.test/ "Prices" invalid_url`, `/a https:// "" invalid_url`,
	})
	check, _ := Named("broken_links")
	result, err := check.Run(t.Context(), c.DB, Options{Causes: 1, Examples: 1})
	expect.NoError(t, err)
	expect.Equal(t, "counts", []int{result.Count, result.CauseCount, result.Causes[0].Count, len(result.Causes[0].Examples)}, []int{4, 3, 2, 1})
	expect.Equal(t, "the first cause", result.Causes[0].Label(), "htp://a.test/: its scheme looks like a mistyped http")
}

func TestACanonicalInTheBodyIsOnlyAWarningAndTotalsAddUp(t *testing.T) {
	t.Parallel()
	const stray = `<link rel="canonical" href="/">`
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/":     testweb.Article("home", "/both", "/body", "/dead"),
			"/both": withBody(declaring("both", "/both"), stray),
			"/body": withBody(testweb.Article("body"), stray),
			"/dead": declaring("dead", "/gone"),
		}
	})
	expect.Equal(t, "issues", column(t, c, `SELECT format('%s %s %s', url, problem, declared_canonical) FROM canonical_issues ORDER BY 1`),
		[]string{"/body in_body /", "/both in_body /", "/dead broken /gone"})
	expect.Equal(t, "not indexable", column(t, c, `SELECT url FROM page_facts WHERE NOT indexable UNION ALL SELECT url FROM indexing_issues`), []string{"/dead"})

	r, err := Run(t.Context(), c.DB, Checks(), Options{Causes: 1, Examples: 1})
	expect.NoError(t, err)
	page := htmlOf(t, r)
	expect.Equal(t, "totals", page.Find(".totals p").Slice(0, 2).Text(), "1error2warnings")
	expect.Equal(t, "headings", page.Find("#canonical_issues-error h3, #canonical_issues-warning h3").Text(), "Canonical issues: 1Minor canonical issues: 2")
	var text bytes.Buffer
	sheet := term.NewSheet(&text)
	r.WriteText(sheet, func(check string) string { return "audit " + check })
	expect.NoError(t, sheet.Flush())
	errors, milder, _ := strings.Cut(text.String(), "WARNINGS")
	if !strings.Contains(errors, "Canonical issues: 1,") || !strings.Contains(milder, "Minor canonical issues: 2,") {
		t.Errorf("the text does not list each finding under its severity:\n%s", &text)
	}
}

func htmlOf(t *testing.T, r *Report) *goquery.Document {
	t.Helper()
	var out bytes.Buffer
	expect.NoError(t, r.WriteHTML(&out))
	page, err := goquery.NewDocumentFromReader(&out)
	expect.NoError(t, err)
	return page
}

func TestExamplesAreThePagesOfHighestRank(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		site := map[string]http.Handler{"/top": testweb.Article("top", "/gone")}
		var paths []string
		for i := range 6 {
			paths = append(paths, fmt.Sprint("/", i))
			site[paths[i]] = testweb.Article(paths[i], "/top", "/gone")
		}
		site["/"] = testweb.Article("home", paths...)
		return site
	})
	for _, name := range []string{"broken_links", "page_issues"} {
		check, _ := Named(name)
		result, err := check.Run(t.Context(), c.DB, Options{Examples: 1})
		expect.NoError(t, err)
		listed, err := check.ExamplesOf(t.Context(), c.DB, result.Causes[0].Name, report.Window{Limit: 2})
		expect.NoError(t, err)
		expect.Equal(t, name, c.Local(result.Causes[0].Examples[0].URL+" "+listed[0].URL), "/top /top")
	}
}

func TestTheReportNamesEverySeedAndOneThatFailsIsAnError(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{"/": testweb.Article("home")}
	})
	_, err := crawler.Crawl(t.Context(), crawler.Options{Setup: c.Setup, Seeds: []string{c.URL("/second/")}})
	expect.NoError(t, err)
	r, err := Run(t.Context(), c.DB, nil, Options{})
	expect.NoError(t, err)
	host := strings.TrimPrefix(c.URL(""), "http://")
	expect.Equal(t, "the heading", htmlOf(t, r).Find("h1").Text(), "Audit of "+host+" and "+host+"/second/")
	expect.Equal(t, "errors", findings(t, c, "indexing_issues"), []string{"/second/ |  | HTTP 404 Not Found"})
}
