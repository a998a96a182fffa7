package inspector

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestEachPageWaitsInItsLaneBeforeTheInterval(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, `layers.pins=[{match: "/news", layer: realtime}]`)
	c.Set("/", testweb.Article("home", "/news", "/a", "/b"))
	c.Set("/news", testweb.Article("news"))
	c.Set("/a", testweb.Article("a"))
	c.Set("/b", testweb.Article("b"))
	c.Run(crawler.Options{})
	shows(t, c, "/", "#upcoming tr:first-child .url", "/news")

	percentOf := func(text string) float64 {
		value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		expect.NoError(t, err)
		return value
	}
	drawn := 0
	for _, lane := range open(t, inspect(t, c.Setup.Database, Access{}), "/", http.StatusOK).Find(".lane").EachIter() {
		interval := percentOf(lane.Find("line").AttrOr("x1", ""))
		for _, column := range lane.Find("rect.accent").EachIter() {
			pages, _, _ := strings.Cut(column.Text(), " ")
			drawn += int(percentOf(pages))
			start, width := percentOf(column.AttrOr("x", "")), percentOf(column.AttrOr("width", ""))
			if start < 0 || start+width > interval+0.02 {
				t.Errorf("%q is drawn from %g to %g, and the interval at %g", column.Text(), start, start+width, interval)
			}
		}
	}
	expect.Equal(t, "pages in the chart", drawn, 4)
}
