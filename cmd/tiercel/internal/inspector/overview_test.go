package inspector

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

const concerns = ".concerns .tag, .concerns div > a"

func (shared sample) testTheOverviewNamesTheSiteAndItsErrors(t *testing.T) {
	c := shared.crawl
	shows(t, c, "/", "h1", "Overview of "+strings.TrimPrefix(c.URL(""), "http://"))
	shows(t, c, "/", concerns, "3 errors", "Broken links", "3 errors", "Canonical issues")
	shows(t, c, "/", ".next .command",
		"tiercel audit --out report.html --db crawl.db", "tiercel crawl --refresh --db crawl.db", "tiercel crawl --watch --db crawl.db")
}

func TestTheOverviewOfAnUnfinishedCrawlWithAFailedSeed(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/a", "/b"))
	_, err := crawler.Crawl(t.Context(), crawler.Options{Setup: c.Setup, Seeds: []string{c.URL("/lost"), c.URL("/")}, MaxPages: 2})
	expect.NoError(t, err)
	shows(t, c, "/", concerns, "failed seed", "/lost", "unfinished", "2 URLs are still queued", "1 error", "Indexing issues")
	shows(t, c, "/", ".next li:first-child", "Finish the crawl tiercel crawl --db crawl.db")
}

func TestAPinnedPageThatIsGoneNeedsAttention(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, `layers.pins=[{match: "/prices", layer: daily}]`)
	c.Set("/", testweb.Article("home", "/prices"))
	c.Set("/prices", testweb.Article("prices"))
	c.Run(crawler.Options{})
	c.Set("/prices", testweb.Reply{Status: http.StatusGone})
	c.Run(crawler.Options{Refresh: true})
	shows(t, c, "/", concerns, "1 error", "Broken links", "watched page", "/prices")
}

func TestTheOverviewOfASoundSite(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home"))
	c.Run(crawler.Options{})
	shows(t, c, "/", concerns+", .found")
	contains(t, "the overview", textOf(t, c, "/"), "Nothing pressing")
	lacks(t, "the screens", textOf(t, c, "/")+textOf(t, c, "/classes"), "of 0 pages")
}

func TestAHeldSiteIsMarkedEverywhere(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	var paths []string
	for i := range 12 {
		paths = append(paths, fmt.Sprint("/", i))
		c.Set(paths[i], testweb.Article(paths[i]))
	}
	c.Set("/", testweb.Article("home", paths...))
	c.Run(crawler.Options{})
	for _, path := range append(paths, "/") {
		c.Set(path, testweb.Reply{Status: http.StatusNotFound})
	}
	c.Run(crawler.Options{Refresh: true})

	shows(t, c, "/", ".concerns li:first-child .command", "tiercel crawl --accept-outages --db crawl.db")
	shows(t, c, "/hosts", "tbody .tag", "held")
	shows(t, c, "/pages?role=held", "section h2", "13 URLs CSV")
	shows(t, c, "/pages?text=/11", "tbody .tag", "held")
	contains(t, "a page", textOf(t, c, "/page?url=/11"), "Its site has been held")
	shows(t, c, "/audit", ".clean")
}
