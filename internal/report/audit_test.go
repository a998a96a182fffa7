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
		equal(t, check.Name+": first", top.Findings, all.Findings[:1])
		for i, finding := range all.Findings[1:] {
			if finding.Rank > all.Findings[i].Rank {
				t.Errorf("%s is not in order of rank: %+v", check.Name, all.Findings)
			}
		}
	}
	equal(t, "counts", counts, map[string]int{
		"broken_links": 3, "redirect_chains": 1, "links_to_copies": 2, "canonical_issues": 3, "repeated_titles": 2, "sitemap_orphans": 1,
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
	if chains := rows(t, c, `SELECT url FROM redirect_chains WHERE final_reason LIKE '%loop%'`); !slices.Contains(chains, "/loop-1") {
		t.Errorf("the loops are %q, want /loop-1", chains)
	}
}

func TestCheckNamed(t *testing.T) {
	if check, ok := CheckNamed(" Broken-Links"); !ok || check.Name != "broken_links" {
		t.Errorf("got %q, want broken_links", check.Name)
	}
	if _, ok := CheckNamed("pages"); ok {
		t.Error("a view that is no check was taken for one")
	}
}
