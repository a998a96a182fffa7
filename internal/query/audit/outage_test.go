package audit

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

func counts(t *testing.T, c *reporttest.Crawl) (byCheck map[string]int, gap string) {
	t.Helper()
	r, err := Run(t.Context(), c.DB, Checks(), Options{})
	expect.NoError(t, err)
	byCheck = map[string]int{"pages": r.Pages}
	for _, result := range r.Results {
		byCheck[result.Name] = result.Count
	}
	return byCheck, r.Gap
}

func TestAHeldSiteKeepsItsFindingsAndIsAGap(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]http.Handler{
		"a holding page": testweb.Page{Title: "Maintenance", Text: "We will be back soon."},
		"not found":      testweb.Reply{Status: http.StatusNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := reporttest.New(t, "audit.resources=true")
			paths := []string{"/gone", "/hop"}
			for i := range 12 {
				paths = append(paths, fmt.Sprint("/", i))
				c.Set(paths[len(paths)-1], testweb.Article(fmt.Sprint("page ", i)))
			}
			c.Set("/", withBody(testweb.Article("home", paths...), `<img src="/lost.png"><img src="/ok.png">`))
			c.Set("/hop", movedTo("/0"))
			c.Set("/ok.png", testweb.Reply{Type: "image/png", Body: "png"})
			c.Run(crawler.Options{})
			before, _ := counts(t, c)
			expect.Equal(t, "broken before", []int{before["broken_links"], before["broken_resources"]}, []int{1, 1})

			for _, path := range append(paths, "/", "/lost.png", "/ok.png") {
				c.Set(path, answer)
			}
			c.Run(crawler.Options{Refresh: true})
			during, gap := counts(t, c)
			expect.Equal(t, "findings", during, before)
			if !strings.Contains(gap, "is held") {
				t.Errorf("the gap is %q", gap)
			}
		})
	}
}

func TestAWebPageIsNoImageOrScript(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t, "audit.resources=true")
	c.Set("/", withBody(testweb.Article("home"), `<img src="/lost.png"><img src="/moved.png"><img src="/thumb.php"><script src="/js.php"></script>`))
	c.Set("/lost.png", testweb.Page{Text: "Welcome to our shop."})
	c.Set("/moved.png", movedTo("/"))
	c.Set("/thumb.php", testweb.Reply{Type: "text/html", Body: "\x89PNG\r\n"})
	c.Set("/js.php", testweb.Reply{Type: "text/html", Body: `document.write("<p>")`})
	const broken = `SELECT target_url FROM broken_resources ORDER BY 1`
	c.Run(crawler.Options{})
	expect.Equal(t, "at first", column(t, c, broken), []string{"/lost.png", "/moved.png"})

	c.Set("/lost.png", testweb.Reply{Type: "image/png", Body: "png"})
	c.Run(crawler.Options{Refresh: true})
	expect.Equal(t, "once one is restored", column(t, c, broken), []string{"/moved.png"})
}

// Such a site is held only after several visits, but its failures hide findings from the first.
func TestASiteThatMostlyFailsIsAGap(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/a", "/b", "/c"))
	for _, path := range []string{"/a", "/b", "/c"} {
		c.Set(path, testweb.Article(path))
	}
	c.Run(crawler.Options{})
	gapOnceFailing := func(paths ...string) string {
		for _, path := range paths {
			c.Set(path, testweb.Reply{Status: http.StatusInternalServerError})
		}
		c.Run(crawler.Options{Refresh: true})
		_, gap := counts(t, c)
		return gap
	}
	expect.Equal(t, "with one of four", gapOnceFailing("/a"), "")
	if gap := gapOnceFailing("/b", "/c"); !strings.Contains(gap, "are failing") {
		t.Errorf("with three of four, the gap is %q", gap)
	}
}
