package audit

import (
	"net/http"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestARefreshThatStoppedEarlyIsAGap(t *testing.T) {
	t.Parallel()
	c := crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
		return map[string]http.Handler{"/": testweb.Article("home", "/a", "/b", "/gone"), "/a": testweb.Article("a"), "/b": testweb.Article("b")}
	})
	gapAfter := func(opts crawler.Options) string {
		c.Run(opts)
		gap, err := Gap(t.Context(), c.DB)
		expect.NoError(t, err)
		return gap
	}
	expect.Equal(t, "stopped", gapAfter(crawler.Options{Refresh: true, MaxPages: 1}), "the crawl is unfinished: pages are still to be fetched again")
	expect.Equal(t, "resumed", gapAfter(crawler.Options{}), "")
}
