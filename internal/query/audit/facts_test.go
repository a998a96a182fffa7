package audit

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func described(text string) string { return `<meta name="description" content="` + text + `">` }

func withBody(page testweb.Page, html string) testweb.Page {
	page.After = html
	return page
}

func TestFactsAndWhatIsWrongWithThem(t *testing.T) {
	t.Parallel()
	const deep = 1500 // Go reads such JSON, and SQLite does not
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/sitemap.xml": testweb.Reply{Type: "text/plain", Body: c.URL("/a") + "\n" + c.URL("/b") + "\n"},
			"/":            testweb.Article("home", "/a", "/b", "/bare", "/copy", "/two", "/header", "/notes.txt").WithHead(noindex),
			"/a": testweb.Article("a").WithHead(described("Same") + `<link rel="canonical" href="/a"><link rel="canonical" href="a#x">` +
				`<script type="application/ld+json">{"@type": ["Product", "Offer"], "sku": "K"}</script>`),
			"/b": testweb.Article("b").WithHead(described("Same") +
				`<script type="application/ld+json">{"a":` + strings.Repeat("[", deep) + strings.Repeat("]", deep) + `}</script>`),
			"/bare":      testweb.Reply{Body: "<p>Only five words are here."},
			"/copy":      testweb.Article("a"),
			"/notes.txt": testweb.Reply{Type: "text/plain", Body: "No title."},
			"/two":       declaring("two", "/a").WithHead(`<link rel="canonical" href="/a"><link rel="canonical" href="/b">`),
			"/header": testweb.Reply{
				Header: http.Header{"Link": {`</b>; rel="canonical"`}, "X-Robots-Tag": {"noindex"}}, Body: declaring("header", "/header").String(),
			},
		}
	})
	for query, want := range map[string][]string{
		`SELECT format('%s %s: %s', url, problem, reason) FROM indexing_issues ORDER BY url`: {
			"/ noindex_seed: noindex", "/header conflicting_canonicals: it names /b and /header", "/two conflicting_canonicals: it names /a and /b",
		},
		`SELECT url || ': ' || why_not FROM page_facts WHERE NOT indexable ORDER BY url`: {
			"/: it is noindex", "/copy: it is a copy of /a", "/header: it is noindex", "/two: its rel=canonical names /a",
		},
		`SELECT json_array(words, bytes, inlinks, outlinks, h1_count, elapsed_ms >= 0) FROM page_facts WHERE url LIKE '%/bare'`: {"[5,28,1,0,0,1]"},
		`SELECT url || ' ' || problem FROM page_issues ORDER BY 1`: {
			"/a no_h1", "/a repeated_description", "/b no_h1", "/b repeated_description",
			"/bare no_description", "/bare no_h1", "/bare no_title", "/bare not_in_sitemap", "/bare thin",
		},
		`SELECT url || ' ' || type || ' ' || json_extract(json, '$.sku') FROM structured_data`: {"/a Product K", "/a Offer K"},
	} {
		expect.Equal(t, query, column(t, c, query), want)
	}
}

func TestFragmentsAndAlternates(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		home := testweb.Article("home", "/b#there", "/b#named", "/b#caff%C3%A8", "/b#TOP", "/b#", "/b#/route", "/b#page=2", "/b#there:~:text=x",
			"/b#nowhere", "/b#There", "/old#there", "/old#lost", "/gone#x", "/notes.txt#x", "#here", "#absent")
		return map[string]http.Handler{
			"/": withBody(home, `<i id="here"></i>`).WithHead(alternates(
				"en", c.URL("/"), "de", c.URL("/de?a=1&amp;b=2"), "fr", c.URL("/fr"), "it", "/it", "es", c.URL("/old"), "nl", c.URL("/nl"),
				"en-UK", "/b", "pl", "mailto:x", "pt", "http://other.test/")),
			"/b":          withBody(testweb.Article("b"), `<i id="there"></i><a name="named"></a><i id="caffè"></i>`),
			"/old":        movedTo("/b"),
			"/notes.txt":  testweb.Reply{Type: "text/plain", Body: "Notes."},
			"/de?a=1&b=2": testweb.Reply{Header: http.Header{"Link": {"<" + c.URL("/") + ">; rel=alternate; hreflang=en"}}, Body: testweb.Article("de").String()},
			"/fr":         testweb.Article("fr"),
			"/nl":         testweb.Article("nl").WithHead(noindex + alternates("en", c.URL("/"), "fr", c.URL("/fr"))),
		}
	})
	expect.Equal(t, "fragments", column(t, c, `SELECT target_url || '#' || fragment FROM broken_fragments ORDER BY 1`),
		[]string{"/#absent", "/b#There", "/b#nowhere", "/old#lost"})
	expect.Equal(t, "alternates are no links", findings(t, c, "broken_links"), []string{"/ | /gone | HTTP 404 Not Found"})
	check, _ := Named("broken_links")
	result, err := check.Run(t.Context(), c.DB, Options{})
	expect.NoError(t, err)
	expect.Equal(t, "nor are they counted as links", result.Count, 1)
	expect.Equal(t, "alternates", column(t, c, `SELECT url || ' ' || lang || ' ' || problem FROM hreflang_issues WHERE lang IS NOT NULL ORDER BY 1`), []string{
		"/ en-UK invalid_lang", "/ es not_indexable", "/ fr no_return_link", "/ it broken", "/ nl not_indexable", "/ pl broken",
	})
}

func TestAnOriginalIsNotBlamedForItsClone(t *testing.T) {
	t.Parallel()
	post := func(path, date string) testweb.Page {
		return testweb.Article("post").WithHead(`<link rel="canonical" href="` + path + `"><meta property="article:published_time" content="` + date + `">`)
	}
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/sitemap.xml": testweb.Reply{Type: "text/plain", Body: c.URL("/clone") + "\n" + c.URL("/original") + "\n"},
			"/":            testweb.Article("home", "/clone", "/original"),
			"/clone":       post("/clone", "2022-03-20T12:00:00+00:00"),
			"/original":    post("/original", "2022-03-01T12:00:00+0200"),
		}
	})
	expect.Equal(t, "issues", column(t, c, `SELECT format('%s %s %s, of %s: %s', url, problem, cause, canonical_url, reason) FROM canonical_issues`), []string{
		"/clone differs each_names_itself, of /clone: it repeats /original, which was published earlier, and each names itself",
	})
	expect.Equal(t, "sitemap issues", findings(t, c, "sitemap_issues"), nil)
	expect.Equal(t, "links to copies", findings(t, c, "links_to_copies"), []string{"/ | /clone | an exact copy of /original"})
}

func TestStagingAgainstProduction(t *testing.T) {
	t.Parallel()
	live := reporttest.New(t)
	release := func(c *reporttest.Crawl, changes map[string]http.Handler) {
		site := map[string]http.Handler{
			"/a": testweb.Article("a", "/long-broken").WithHead(described("Old")), "/b": testweb.Article("b"), "/c": testweb.Article("c"),
			"/d": testweb.Page{Title: "D", Text: "It costs ten."}, "/removed": testweb.Article("removed"),
			// Neither a canonical that names production nor the site's own address in the text is a difference.
			"/same": testweb.Page{Title: "Same", Text: "Visit " + c.URL("/"), Head: `<link rel="canonical" href="` + live.URL("/same") + `">`},
		}
		maps.Copy(site, changes)
		maps.DeleteFunc(site, func(_ string, handler http.Handler) bool { return handler == nil })
		c.Set("/", testweb.Article("home", slices.Sorted(maps.Keys(site))...))
		for path, handler := range site {
			c.Set(path, handler)
		}
		c.Run(crawler.Options{})
	}
	staging := reporttest.New(t)
	release(live, nil)
	release(staging, map[string]http.Handler{
		"/a": testweb.Article("a", "/long-broken").WithHead(described("New")), "/b": testweb.Article("b").WithHead(noindex),
		"/c": testweb.Reply{Status: http.StatusNotFound}, "/d": testweb.Page{Title: "D", Text: "It costs twelve."},
		"/removed": nil, "/added": testweb.Article("added"),
	})

	baseline := &Baseline{DB: live.DB}
	caveats, err := baseline.Caveats(t.Context(), staging.DB)
	expect.NoError(t, err)
	if len(caveats) != 1 || !strings.Contains(caveats[0], "--map") {
		t.Errorf("without a mapping, the caveats are %q", caveats)
	}
	mapping, err := ParseMapping(live.URL("") + "=" + staging.URL("/"))
	expect.NoError(t, err)
	baseline.Mappings = Mappings{mapping}

	var differences []string
	expect.NoError(t, baseline.Compare(t.Context(), staging.DB, func(d Difference) error {
		differences = append(differences, staging.Local(fmt.Sprintf("%s %s: %v, %v", d.URL, d.Field, d.Old, d.New)))
		return nil
	}))
	expect.Equal(t, "differences", differences, []string{
		"/a description: Old, New", "/added page: <nil>, /added", "/b indexable: true, false", "/c status: 200, 404",
		"/d text: It costs ten., It costs twelve.", "/removed page: /removed, <nil>",
	})

	check, _ := Named("broken_links")
	result, err := check.Run(t.Context(), staging.DB, Options{Baseline: baseline})
	expect.NoError(t, err)
	if result.Count != 1 || result.Known != 1 || result.Causes[0].URL != staging.URL("/c") {
		t.Errorf("the new broken links are %+v", result)
	}
}

func TestMappings(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.test=https://b.test":          "https://b.test/x https://a.test.other/x https://b.test/new/x",
		"HTTPS://A.test:443/=https://a.test/new": "https://a.test/new/x https://a.test.other/x https://a.test/new/x",
	} {
		mapping, err := ParseMapping(text)
		expect.NoError(t, err)
		var got []string
		for _, url := range []string{"https://a.test/x", "https://a.test.other/x", "https://a.test/new/x"} {
			got = append(got, Mappings{mapping}.apply(url))
		}
		expect.Equal(t, text, strings.Join(got, " "), want)
	}
	for _, text := range []string{"", "https://a.test", "a.test=b.test", "https://a.test=ftp://b.test"} {
		if _, err := ParseMapping(text); err == nil {
			t.Errorf("%q was taken for a mapping", text)
		}
	}
}

func TestEachSimilarPageIsInARow(t *testing.T) {
	t.Parallel()
	// York, which is fetched last, is like both others, but more like Hull. Those two have too little in common.
	town := func(name string, from, to int) testweb.Page {
		var words []string
		for n := from; n < to; n++ {
			words = append(words, fmt.Sprintf("word%c%c", 'a'+n/26, 'a'+n%26))
		}
		return testweb.Page{Title: "Roof repair in " + name, Text: strings.Join(words, " ")}
	}
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/":      testweb.Article("home", "/leeds", "/hull", "/york"),
			"/leeds": town("Leeds", 0, 300), "/hull": town("Hull", 110, 410), "/york": town("York", 60, 360),
		}
	})
	expect.Equal(t, "pairs", column(t, c, `SELECT url || ' ' || other_url FROM similar_pages`), []string{"/york /hull", "/leeds /york"})
}

func TestNoindexForOneSearchEngine(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(c *reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{
			"/sitemap.xml": testweb.Reply{Type: "text/plain", Body: c.URL("/bing") + "\n" + c.URL("/news") + "\n"},
			"/":            testweb.Article("home", "/bing", "/news").WithHead(`<meta name="Googlebot" content="noindex,follow">`),
			"/bing":        testweb.Reply{Header: http.Header{"X-Robots-Tag": {"bingbot: noindex"}}, Body: testweb.Article("bing").String()},
			"/news":        testweb.Article("news").WithHead(`<meta name="googlebot-news" content="noindex">`),
		}
	})
	expect.Equal(t, "indexing issues", findings(t, c, "indexing_issues"), []string{"/ |  | Googlebot: noindex,follow"})
	expect.Equal(t, "sitemap issues", column(t, c, `SELECT url || ' ' || problem FROM sitemap_issues`), []string{"/bing noindex"})
	expect.Equal(t, "indexable", column(t, c, `SELECT url FROM page_facts WHERE indexable`), []string{"/news"})
}
