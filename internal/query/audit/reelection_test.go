package audit

import (
	"net/http"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestAnotherElectionIsNoNewFinding(t *testing.T) {
	t.Parallel()
	post := func(path string) testweb.Page {
		return testweb.Article("post").WithHead(`<link rel="canonical" href="` + path + `">`)
	}
	// Of two equal pages, the one that is fetched first is elected.
	crawlInOrder := func(links ...string) *reporttest.Crawl {
		return crawlOf(t, func(*reporttest.Crawl) map[string]http.Handler {
			return map[string]http.Handler{
				"/": testweb.Article("home", links...), "/a": post("/a"), "/b": post("/b"), "/c": testweb.Article("post"),
				"/to-a": movedTo("/a"), "/to-b": movedTo("/b"),
			}
		})
	}
	before, after := crawlInOrder("/a", "/b", "/to-a", "/to-b"), crawlInOrder("/b", "/a", "/to-a", "/to-b", "/c")
	const elected = `SELECT DISTINCT canonical_url FROM links_to_copies`
	expect.Equal(t, "elected", append(column(t, before, elected), column(t, after, elected)...), []string{"/a", "/b"})

	baseline := &Baseline{DB: before.DB, Mappings: Mappings{{Old: before.URL("/"), New: after.URL("/")}}}
	report, err := Run(t.Context(), after.DB, Checks(), Options{Baseline: baseline})
	expect.NoError(t, err)
	var fresh []string
	for _, result := range report.Results {
		for _, cause := range result.Causes {
			fresh = append(fresh, result.Name+" "+after.Local(cause.Name))
		}
	}
	expect.Equal(t, "new findings", fresh, []string{"links_to_copies /c"})
}
