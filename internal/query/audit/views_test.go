package audit

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// column returns a query's one column, without the site's origin.
func column(t *testing.T, c *reporttest.Crawl, query string) (all []string) {
	t.Helper()
	for text, err := range scan.Column[string](t.Context(), c.DB, query) {
		expect.NoError(t, err)
		all = append(all, c.Local(text))
	}
	return all
}

// sample has the tests that only read, which share a crawl.
type sample struct{ crawl *reporttest.Crawl }

func TestSample(t *testing.T) {
	t.Parallel()
	shared := sample{reporttest.Sample(t)}
	t.Run("AuditViews", shared.testAuditViews)
	t.Run("CountsAndCausesAgreeWithTheViews", shared.testCountsAndCausesAgreeWithTheViews)
	t.Run("JUnitFailsWhatTheGateFails", shared.testJUnitFailsWhatTheGateFails)
	t.Run("UnjudgedLinksAreCounted", shared.testUnjudgedLinksAreCounted)
}

func (shared sample) testAuditViews(t *testing.T) {
	for query, want := range map[string][]string{
		`SELECT format('%s %s "%s" %s %d', source_url, target_url, anchor, final_url, status) FROM broken_links ORDER BY 1`: {
			`/ /gone "Old offer" /gone 404`, `/ /moved "" /gone 404`, `/story /gone "" /gone 404`,
		},
		`SELECT format('%s %s %d %s %d %d', url, final_url, hops, chain, final_status, links) FROM redirect_chains`: {
			"/hop-1 /story 2 /hop-1 -> /hop-2 -> /story 200 1",
		},
		`SELECT format('%s %s %s %s', source_url, target_url, canonical_url, duplicate) FROM links_to_copies`: {
			"/ /first /best exact", "/ /reprint /story near",
		},
		`SELECT format('%s %s: %s', url, problem, reason) FROM canonical_issues ORDER BY url`: {
			"/bad-tag invalid: it is not a usable http or https URL",
			"/dead-tag broken: HTTP 404 Not Found",
			"/other-tag differs: its content is not the same",
		},
		`SELECT format('%s %d %s', title, pages, url) FROM repeated_titles`:        {"Twins 2 /twin-1", "Twins 2 /twin-2"},
		`SELECT format('%s %s %d', url, sitemap_url, status) FROM sitemap_orphans`: {"/orphan /sitemap.xml 200"},
		`SELECT json_array(host, pages, queued, ok, redirects, errors, blocked, skipped, documents, copies) FROM hosts`: {
			`["127.0.0.1",20,0,14,3,1,1,1,10,2]`,
		},
	} {
		expect.Equal(t, query, column(t, shared.crawl, query), want)
	}
}

// Checks of links are counted by the database, and with a baseline row by row. Both ways must give the view's rows.
func (shared sample) testCountsAndCausesAgreeWithTheViews(t *testing.T) {
	c := shared.crawl
	other := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{"/": testweb.Article("other")}
	})
	causes := func(r Result) (lines []string) {
		for _, cause := range r.Causes {
			var urls []string
			for _, example := range cause.Examples {
				urls = append(urls, example.URL)
			}
			slices.Sort(urls)
			lines = append(lines, c.Local(fmt.Sprint(cause.Label(), " ", cause.Severity, " ", cause.Count, " ", urls)))
		}
		slices.Sort(lines)
		return lines
	}
	for _, check := range Checks() {
		all, err := check.Run(t.Context(), c.DB, Options{WithFindings: true})
		expect.NoError(t, err)
		byRow, err := check.Run(t.Context(), c.DB, Options{Baseline: &Baseline{DB: other.DB}})
		expect.NoError(t, err)
		brief, err := check.Run(t.Context(), c.DB, Options{Causes: 1, Examples: 1})
		expect.NoError(t, err)
		want := len(column(t, c, `SELECT '' FROM `+check.Name))
		expect.Equal(t, check.Name+": counts", []int{all.Count, len(all.Findings), brief.Count}, []int{want, want, want})
		expect.Equal(t, check.Name+": causes", causes(byRow), causes(all))
		if check.Name == "broken_links" {
			expect.Equal(t, "broken links", causes(all), []string{"/gone: HTTP 404 Not Found error 2 [/ /story]", "/moved: HTTP 404 Not Found, at /gone error 1 [/]"})
			expect.Equal(t, "in brief", []int{len(brief.Causes), brief.MoreCauses(), brief.Causes[0].More()}, []int{1, 1, 1})
		}
	}
}

func (shared sample) testUnjudgedLinksAreCounted(t *testing.T) {
	r, err := Run(t.Context(), shared.crawl.DB, Checks(), Options{})
	expect.NoError(t, err)
	var notes []string
	for _, result := range r.Results {
		if result.NotRun != "" {
			notes = append(notes, result.Name+": "+result.NotRun)
		}
		for _, unjudged := range result.Unjudged {
			notes = append(notes, result.Name+": "+unjudged.String())
		}
	}
	expect.Equal(t, "notes", notes, []string{
		"broken_links: 1 link to 1 URL could not be judged: robots.txt forbids them",
		"broken_resources: crawl with --set audit.resources=true",
		"broken_external_links: crawl with --set audit.external=true",
		"broken_external_links: 1 link to 1 URL could not be judged: they are on other sites, and have not been asked for",
	})
}

func TestAuditLooksThroughRedirects(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	home := testweb.Article("home", "/original", "/to-copy", "/loop-1", "/to-listed", "/tagged", "/gone", "/")
	home.After = `<a href="/gone" rel="nofollow">Again</a>`
	for path, handler := range map[string]http.Handler{
		"/sitemap.xml": testweb.Reply{Type: "text/plain", Body: c.URL("/listed") + "\n"},
		"/":            home,
		"/original":    testweb.Article("same"),
		"/copy":        testweb.Article("same"),
		"/listed":      testweb.Article("listed"),
		"/tagged":      testweb.Article("tagged").WithHead(`<link rel="canonical" href="/to-listed">`),
		"/to-copy":     testweb.Redirect(http.StatusMovedPermanently, "/copy"),
		"/to-listed":   testweb.Redirect(http.StatusFound, "/listed"),
		"/loop-1":      testweb.Redirect(http.StatusFound, "/loop-2"),
		"/loop-2":      testweb.Redirect(http.StatusFound, "/loop-1"),
	} {
		c.Set(path, handler)
	}
	c.Run(crawler.Options{})

	expect.Equal(t, "links to copies", column(t, c, `SELECT target_url || ' ' || canonical_url FROM links_to_copies`), []string{"/to-copy /original"})
	expect.Equal(t, "broken links", column(t, c, `SELECT target_url FROM broken_links ORDER BY 1`), []string{"/gone", "/loop-1"})
	expect.Equal(t, "orphans", column(t, c, `SELECT url FROM sitemap_orphans`), nil)
	expect.Equal(t, "canonical issues", column(t, c, `SELECT url || ': ' || reason FROM canonical_issues`), []string{"/tagged: it redirects to /listed"})
}

// crawlOf crawls a site of these paths.
func crawlOf(t *testing.T, site func(c *reporttest.Crawl) map[string]http.Handler) *reporttest.Crawl {
	t.Helper()
	c := reporttest.New(t)
	for path, handler := range site(c) {
		c.Set(path, handler)
	}
	c.Run(crawler.Options{})
	return c
}

// findings returns what a check shows, a sorted line for each.
func findings(t *testing.T, c *reporttest.Crawl, name string) (lines []string) {
	t.Helper()
	check, _ := Named(name)
	result, err := check.Run(t.Context(), c.DB, Options{WithFindings: true})
	expect.NoError(t, err)
	for _, f := range result.Findings {
		lines = append(lines, c.Local(f.URL+" | "+f.Target+" | "+f.Detail))
	}
	slices.Sort(lines)
	return lines
}

func declaring(topic, canonical string) testweb.Page {
	return testweb.Article(topic).WithHead(`<link rel="canonical" href="` + canonical + `">`)
}

func movedTo(path string) http.Handler { return testweb.Redirect(http.StatusMovedPermanently, path) }

const noindex = `<meta name="robots" content="noindex">`

func TestAPageKeptThroughAFailureIsBroken(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/":          testweb.Article("home", "/page", "/to-page", "/to-tagged", "/tagged"),
			"/page":      testweb.Article("same"),
			"/tagged":    declaring("same", "/page"),
			"/to-page":   movedTo("/page"),
			"/to-tagged": movedTo("/tagged"),
		}
	})
	c.Set("/page", testweb.Reply{Status: http.StatusInternalServerError})
	c.Set("/to-tagged", testweb.Reply{Status: http.StatusForbidden})
	c.Run(crawler.Options{Refresh: true})
	const failure = "its last visit failed: HTTP 500 Internal Server Error"
	expect.Equal(t, "broken links", column(t, c, `SELECT format('%s %s %d %s', target_url, final_url, status, reason) FROM broken_links ORDER BY 1`), []string{
		"/page /page 500 " + failure,
		"/to-page /page 500 " + failure,
		"/to-tagged /to-tagged 403 its last visit failed: HTTP 403 Forbidden",
	})
	expect.Equal(t, "canonical issues", findings(t, c, "canonical_issues"), []string{"/tagged | /page | broken: " + failure})

	c.Set("/page", testweb.Article("same"))
	c.Set("/to-tagged", movedTo("/tagged"))
	c.Run(crawler.Options{Refresh: true})
	expect.Equal(t, "once mended", append(findings(t, c, "broken_links"), findings(t, c, "canonical_issues")...), nil)
}

func TestRedirectLoopsReadAsLoops(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/":     testweb.Article("home", "/self", "/l1", "/a", "/b", "/into"),
			"/self": movedTo("/self"),
			"/l1":   movedTo("/l2"),
			"/l2":   movedTo("/l1"),
			"/a":    movedTo("/b"),
			"/b":    movedTo("/a"),
			"/into": movedTo("/a"),
		}
	})
	expect.Equal(t, "loops", findings(t, c, "redirect_chains"), []string{
		"/a |  | a loop: /a -> /b -> /a",
		"/b |  | a loop: /b -> /a -> /b",
		"/into |  | a loop: /into -> /a -> /b -> /a",
		"/l1 |  | a loop: /l1 -> /l2 -> /l1",
		"/self |  | a loop: /self -> /self",
	})
}

func TestCanonicalIssuesNameTheFaultAndTheElected(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/robots.txt": testweb.Reply{Type: "text/plain", Body: "User-agent: *\nDisallow: /private\n"},
			"/":           testweb.Article("home", "/loop-a", "/chain-a", "/shown", "/staged", "/to-private", "/to-photo"),
			"/loop-a":     declaring("loop", "/loop-b"),
			"/loop-b":     declaring("loop", "/loop-a"),
			"/chain-a":    declaring("chain", "/chain-b"),
			"/chain-b":    declaring("chain", "/chain-c"),
			"/chain-c":    declaring("chain", "/chain-c"),
			"/shown":      declaring("hidden", "/hidden"),
			"/hidden":     testweb.Article("hidden").WithHead(noindex),
			"/to-photo":   declaring("photo", "/photo"),
			"/photo":      testweb.Reply{Type: "image/png", Body: "\x89PNG\r\n\x1a\n"},
			// What these declare is never fetched.
			"/staged":     declaring("staged", "http://production.test/staged"),
			"/to-private": declaring("private", "/private"),
		}
	})
	expect.Equal(t, "issues", findings(t, c, "canonical_issues"), []string{
		"/chain-a | /chain-b | chain: it declares /chain-c in turn; /chain-c was elected instead",
		"/loop-a | /loop-b | loop: it declares this page in turn; /loop-a was elected instead",
		"/shown | /hidden | noindex: it asks not to be indexed; /shown was elected instead",
		"/to-photo | /photo | differs: its content is not the same",
	})
}

func TestSitemapIssuesAreNoOrphans(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		each := func(before, after string, paths ...string) (text string) {
			for _, path := range paths {
				text += before + c.URL(path) + after
			}
			return text
		}
		return map[string]http.Handler{
			"/robots.txt": testweb.Reply{Type: "text/plain", Body: "User-agent: *\nDisallow: /private\n" + each("Sitemap: ", "\n", "/old.xml", "/lost.xml")},
			"/old.xml":    movedTo("/index.xml"),
			"/index.xml": testweb.Reply{
				Type: "application/xml",
				Body: "<sitemapindex>" + each("<sitemap><loc>", "</loc></sitemap>", "/map.txt", "/part.xml") + "</sitemapindex>",
			},
			"/map.txt":  testweb.Reply{Type: "text/plain", Body: each("", "\n", "/original", "/orphan", "/gone", "/to-gone", "/moved", "/private", "/hidden", "/copy")},
			"/":         testweb.Article("home", "/original", "/copy", "/hidden"),
			"/original": testweb.Article("same"),
			"/copy":     declaring("same", "/original"),
			"/hidden":   testweb.Article("hidden").WithHead(noindex),
			"/orphan":   testweb.Article("orphan"),
			"/moved":    movedTo("/original"),
			"/to-gone":  movedTo("/gone"),
		}
	})
	expect.Equal(t, "issues", findings(t, c, "sitemap_issues"), []string{
		"/copy | /map.txt | copy: its canonical is /original",
		"/gone | /map.txt | broken: HTTP 404 Not Found",
		"/hidden | /map.txt | noindex: it asks not to be indexed",
		"/lost.xml |  | a sitemap that is broken: HTTP 404 Not Found",
		"/moved | /map.txt | redirect: it redirects to /original",
		"/part.xml | /index.xml | broken: HTTP 404 Not Found",
		`/private | /map.txt | blocked: robots.txt says "Disallow: /private"`,
		"/to-gone | /map.txt | broken: HTTP 404 Not Found",
	})
	expect.Equal(t, "orphans", column(t, c, `SELECT url FROM sitemap_orphans`), []string{"/orphan"})
}

func TestNamed(t *testing.T) {
	if check, ok := Named(" Broken-Links"); !ok || check.Name != "broken_links" {
		t.Errorf("got %q, want broken_links", check.Name)
	}
	if _, ok := Named("pages"); ok {
		t.Error("a view that is no check was taken for one")
	}
}
