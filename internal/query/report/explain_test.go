package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

func explain(t *testing.T, c *reporttest.Crawl, path string) *Explanation {
	t.Helper()
	e, err := Explain(t.Context(), c.DB, find(t, c, path).ID)
	expect.NoError(t, err)
	return e
}

func sentences(c *reporttest.Crawl, why Why) string {
	return c.Local(strings.Join([]string{why.Found, why.State, why.Rank, why.Class, why.Layer, why.Due}, "\n"))
}

func (shared sample) testExplainSaysWhy(t *testing.T) {
	c := shared.crawl
	for path, want := range map[string][]string{
		"/":                      {"It is a seed", "status 200, text/html", "1 page links to it", "its own canonical", "It is due in"},
		"/best":                  {"through a link, 2 links from a seed", "7 pages link to it", "a canonical, with 1 copy"},
		"/first":                 {"an exact copy of /best", "class of 2 pages", "Copies are rechecked rarely"},
		"/reprint":               {"a near copy (9", "% alike) of /story"},
		"/news":                  {"It is estimated to change every"},
		"/twin-1":                {"It was unchanged each time that it was read again"},
		"/hidden":                {"It is noindex"},
		"/other-tag":             {"Its rel=canonical names /story"},
		"/orphan":                {"in a sitemap or feed, and no links lead to it", "No other page links to it"},
		"/sitemap.xml":           {"where sitemaps usually are", "status 200, a sitemap or feed"},
		"/hop-1":                 {"redirects for good, by status 301, to /hop-2", "Its rank goes to"},
		"/hop-2":                 {"through a redirect"},
		"/moved":                 {"redirects temporarily, by status 302, to /gone"},
		"/gone":                  {"failed: HTTP 404 Not Found", "has no rank"},
		"/private":               {"It is not fetched", "robots.txt"},
		"/photo":                 {"It is not read", "image/png"},
		"http://elsewhere.test/": {"It is not fetched", "It is not scheduled"},
	} {
		text := sentences(c, explain(t, c, path).Why)
		contains(t, text, want...)
	}

	expect.Equal(t, "anchors", explain(t, c, "/news").Anchors, []Anchor{{"The news", 1}})
	var way []string
	for _, step := range explain(t, c, "/hop-2").Path {
		way = append(way, fmt.Sprint(step.By, " ", c.Local(step.URL)))
	}
	expect.Equal(t, "path", way, []string{"seed /", "link /hop-1", "redirect /hop-2"})
}

func (shared sample) testExplainGivesTheMarginOfAnElection(t *testing.T) {
	c := shared.crawl
	best, first := find(t, c, "/best"), explain(t, c, "/first")
	expect.Equal(t, "bar", float64(first.Threshold), 1.25*float64(best.Rank))
	if e := first.LastElection; e == nil || e.OldURL != first.URL || e.NewURL != best.URL {
		t.Errorf("the last election is %+v, want /best over /first", e)
	}
	var canonical, bar, own, short float64
	_, margin, _ := strings.Cut(first.Why.Class, "The canonical has")
	_, err := fmt.Sscanf(margin, " a PageRank of %f, so a copy needs more than %f to take over; with %f, this one is %f short",
		&canonical, &bar, &own, &short)
	expect.NoError(t, err)
	expect.Equal(t, "ranks", []float64{canonical, own}, []float64{float64(best.Rank.shown()), float64(first.Rank.shown())})
	expect.Equal(t, "the printed figures add up", own+short, bar)
}

func TestExplainSaysWhyACopyStepsAside(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/shy", "/modest", "/plain"))
	c.Set("/shy", testweb.Article("same").WithHead(`<meta name="robots" content="noindex">`))
	c.Set("/modest", testweb.Article("same").WithHead(`<link rel="canonical" href="/plain">`))
	c.Set("/plain", testweb.Article("same"))
	c.Run(crawler.Options{})
	contains(t, explain(t, c, "/shy").Why.Class, "steps aside because it is noindex")
	contains(t, explain(t, c, "/modest").Why.Class, "steps aside because it names another member")
}

func TestExplainAQueuedPage(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/next"))
	c.Run(crawler.Options{MaxPages: 1})
	contains(t, sentences(c, explain(t, c, "/next").Why), "waits in its host's queue", "It is due now.")
}

func TestExplainAPinnedPageThatIsLate(t *testing.T) {
	t.Parallel()
	c := pinned(t)
	id := find(t, c, "/live").ID
	later(t, c, 16*time.Hour, func(t *testing.T, db *storage.DB) {
		t.Helper()
		e, err := Explain(t.Context(), db, id)
		expect.NoError(t, err)
		contains(t, sentences(c, e.Why), "in realtime, where a page waits at most 4h", "pinned there by the pattern /live", "12h late")
	})
}
