package inspector

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// thousandHosts rank in the order of their numbers. Each links to the first 30, and the last but one copies the last.
func thousandHosts() (g report.HostGraph) {
	name := func(i int) string { return fmt.Sprintf("h%d.test", i) }
	for i := range 1000 {
		g.Hosts = append(g.Hosts, report.Host{Name: name(i), Documents: 5, DomainRank: report.Rank(1000 - i)})
		for to := range 30 {
			if to != i {
				g.Links = append(g.Links, report.Tie{From: name(i), To: name(to), Count: 1})
			}
		}
	}
	g.Copies = []report.Tie{{From: name(998), To: name(999), Count: 9}}
	return g
}

func namesOf(hosts []mapHost) (names []string) {
	for _, host := range hosts {
		names = append(names, host.Name)
	}
	return names
}

func TestAMapOfAThousandHostsNamesAFew(t *testing.T) {
	m := drawHostMap(thousandHosts(), "unknown.test", 12)
	expect.Equal(t, "the first and last rows", slices.Delete(namesOf(m.Rows), 2, 9), []string{"h0.test", "h1.test", "h9.test", "h998.test", "h999.test"})
	expect.Equal(t, "dots", len(m.Dots()), 988)
	expect.Equal(t, "arcs", []int{len(m.Links.Drawn), len(m.Copies.Drawn)}, []int{maxArcs, 1})
	expect.Equal(t, "who copies whom", []string{m.Rows[10].Source, m.Rows[11].Source}, []string{"h999.test", ""})
	expect.Equal(t, "hosts that link to the first", m.Rows[0].LinkedFrom, 999)
}

func TestAMapAroundAHostHasOnlyItsTies(t *testing.T) {
	m := drawHostMap(thousandHosts(), "h998.test", 5)
	expect.Equal(t, "rows", namesOf(m.Rows), []string{"h0.test", "h1.test", "h2.test", "h998.test", "h999.test"})
	expect.Equal(t, "links", []int{len(m.Links.Drawn), len(m.Links.All)}, []int{3, 30})
}

func TestTheMapOfARealCrawl(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	mirror := strings.Replace(c.URL(""), "127.0.0.1", "localhost", 1)
	c.Set("/", testweb.Article("home", "/story", "http://elsewhere.test/"))
	c.Set("/story", testweb.Article("story"))
	c.Set("/mirror", testweb.Article("story", c.URL("/"), c.URL("/story")))
	_, err := crawler.Crawl(t.Context(), crawler.Options{Setup: c.Setup, Seeds: []string{c.URL("/"), mirror + "/mirror"}})
	expect.NoError(t, err)

	for _, target := range []string{"/", "/hosts", "/hosts?around=localhost"} {
		shows(t, c, target, ".map li.accent .host, .map li.near .host", "127.0.0.1", "localhost")
		shows(t, c, target, ".map title", "localhost has 2 links to 127.0.0.1", "localhost has 1 copy of a page on 127.0.0.1")
	}
}
