package report

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/storage"
)

// sample has the tests that only read. They share a crawl, since one is slow under the race detector.
type sample struct{ crawl *reporttest.Crawl }

func TestSample(t *testing.T) {
	t.Parallel()
	shared := sample{reporttest.Sample(t)}
	t.Run("DiffOfCrawledPages", shared.testDiffOfCrawledPages)
	t.Run("ExplainSaysWhy", shared.testExplainSaysWhy)
	t.Run("ExplainGivesTheMarginOfAnElection", shared.testExplainGivesTheMarginOfAnElection)
	t.Run("FindTakesURLsAsPeopleTypeThem", shared.testFindTakesURLsAsPeopleTypeThem)
	t.Run("PagesPassAFilter", shared.testPagesPassAFilter)
	t.Run("WindowsCoverAllPagesInEachOrder", shared.testWindowsCoverAllPagesInEachOrder)
	t.Run("LinksAndFetchesOfAPage", shared.testLinksAndFetchesOfAPage)
	t.Run("Classes", shared.testClasses)
	t.Run("StatusCountsTheCrawl", shared.testStatusCountsTheCrawl)
	t.Run("ActivityLeavesOutProbes", shared.testActivityLeavesOutProbes)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func find(t *testing.T, c *reporttest.Crawl, path string) Page {
	t.Helper()
	page, err := Find(t.Context(), c.DB, path)
	expect.NoError(t, err)
	return page
}

func paths(c *reporttest.Crawl, pages []Page) (all []string) {
	for _, page := range pages {
		all = append(all, c.Local(page.URL))
	}
	return all
}

// later reads a crawl on a clock that is ahead.
func later(t *testing.T, c *reporttest.Crawl, ahead time.Duration, read func(*testing.T, *storage.DB)) {
	t.Helper()
	then := time.Now().Add(ahead)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(then))
		db, err := storage.Open(t.Context(), c.Setup.Database)
		expect.NoError(t, err)
		defer db.Close()
		read(t, db)
	})
}

// rows returns a query's one column, without the site's origin.
func rows(t *testing.T, c *reporttest.Crawl, query string) []string {
	t.Helper()
	r := newReader(t.Context(), c.DB)
	all := list(r, single[string], query)
	expect.NoError(t, r.err)
	for i := range all {
		all[i] = c.Local(all[i])
	}
	return all
}
