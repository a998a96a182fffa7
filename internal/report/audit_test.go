package report

import (
	"net/http"
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testweb"
)

// rows returns a query's one column, without the site's origin.
func rows(t *testing.T, c *reporttest.Crawl, query string) []string {
	t.Helper()
	r := newReader(t.Context(), c.DB)
	all := list(r, single[string], query)
	must(t, r.err)
	for i := range all {
		all[i] = c.Local(all[i])
	}
	return all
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
		equal(t, query, rows(t, shared.crawl, query), want)
	}
}

func (shared sample) testChecksCountAllAndListTheGravest(t *testing.T) {
	c := shared.crawl
	counts := map[string]int{}
	for _, check := range Checks() {
		all, err := check.Run(t.Context(), c.DB, Window{})
		must(t, err)
		top, err := check.Run(t.Context(), c.DB, Window{Limit: 1})
		must(t, err)
		counts[check.Name] = top.Count
		equal(t, check.Name+": count", top.Count, len(all.Findings))
		equal(t, check.Name+": first", top.Findings, all.Findings[:min(1, len(all.Findings))])
		for i, finding := range all.Findings {
			if i > 0 && finding.Rank > all.Findings[i-1].Rank {
				t.Errorf("%s is not in order of rank: %+v", check.Name, all.Findings)
			}
		}
	}
	equal(t, "counts", counts, map[string]int{
		"broken_links": 3, "redirect_chains": 1, "links_to_copies": 2, "canonical_issues": 3, "repeated_titles": 2,
		"sitemap_issues": 0, "sitemap_orphans": 1,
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

	equal(t, "links to copies", rows(t, c, `SELECT target_url || ' ' || canonical_url FROM links_to_copies`), []string{"/to-copy /original"})
	equal(t, "broken links", rows(t, c, `SELECT target_url FROM broken_links ORDER BY 1`), []string{"/gone", "/loop-1"})
	equal(t, "orphans", rows(t, c, `SELECT url FROM sitemap_orphans`), nil)
	equal(t, "canonical issues", rows(t, c, `SELECT url || ': ' || reason FROM canonical_issues`), []string{"/tagged: it redirects to /listed"})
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
	check, _ := CheckNamed(name)
	check, err := check.Run(t.Context(), c.DB, Window{})
	must(t, err)
	for _, f := range check.Findings {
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
	equal(t, "broken links", rows(t, c, `SELECT format('%s %s %d %s', target_url, final_url, status, reason) FROM broken_links ORDER BY 1`), []string{
		"/page /page 500 " + failure,
		"/to-page /page 500 " + failure,
		"/to-tagged /to-tagged 403 its last visit failed: HTTP 403 Forbidden",
	})
	equal(t, "canonical issues", findings(t, c, "canonical_issues"), []string{"/tagged | /page | broken: " + failure})

	c.Set("/page", testweb.Article("same"))
	c.Set("/to-tagged", movedTo("/tagged"))
	c.Run(crawler.Options{Refresh: true})
	equal(t, "once mended", append(findings(t, c, "broken_links"), findings(t, c, "canonical_issues")...), nil)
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
	equal(t, "loops", findings(t, c, "redirect_chains"), []string{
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
	equal(t, "issues", findings(t, c, "canonical_issues"), []string{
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
	equal(t, "issues", findings(t, c, "sitemap_issues"), []string{
		"/copy | /map.txt | copy: its canonical is /original",
		"/gone | /map.txt | broken: HTTP 404 Not Found",
		"/hidden | /map.txt | noindex: it asks not to be indexed",
		"/lost.xml |  | a sitemap that is broken: HTTP 404 Not Found",
		"/moved | /map.txt | redirect: it redirects to /original",
		"/part.xml | /index.xml | broken: HTTP 404 Not Found",
		`/private | /map.txt | blocked: robots.txt says "Disallow: /private"`,
		"/to-gone | /map.txt | broken: HTTP 404 Not Found",
	})
	equal(t, "orphans", rows(t, c, `SELECT url FROM sitemap_orphans`), []string{"/orphan"})
}

func TestCheckNamed(t *testing.T) {
	if check, ok := CheckNamed(" Broken-Links"); !ok || check.Name != "broken_links" {
		t.Errorf("got %q, want broken_links", check.Name)
	}
	if _, ok := CheckNamed("pages"); ok {
		t.Error("a view that is no check was taken for one")
	}
}
