package inspector

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestAFileBesideItsPageIsNotEmpty(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	text := testweb.Prose("guide", 200)
	c.Set("/", testweb.Article("home", "/guide", "/guide.md"))
	c.Set("/guide", testweb.Page{Title: "Guide", Text: "</p><h1>Guide</h1><p>" + text, After: "<footer>The Guide Company</footer>"})
	c.Set("/guide.md", testweb.Reply{Type: "text/markdown", Body: "# Guide\n\n" + text})
	c.Run(crawler.Options{})

	shows(t, c, "/class?url=/guide.md", ".diff")
	contains(t, "the class", textOf(t, c, "/class?url=/guide.md"), "has the same main text", "There has been none")
	shows(t, c, "/pages?role=file", "tbody .url, tbody .plain", "/guide.md", "Markdown")
}

func TestARenderedPageIsMarked(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/app"))
	c.Set("/app", testweb.Article("app"))
	c.Run(crawler.Options{})
	db, err := sql.Open("sqlite", c.Setup.Database)
	expect.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `
		INSERT INTO _rendering (page, why, served)
		SELECT page, 'it is empty without JavaScript', body FROM _response JOIN _page ON id = page WHERE url LIKE '%/app'`)
	expect.NoError(t, err)
	shows(t, c, "/pages?order=url", "tbody .url, tbody .plain", "/", "/app", "rendered")
}

func TestAFailingCanonicalIsMarked(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/a", "/b", "/gone"))
	c.Set("/a", testweb.Article("same"))
	c.Set("/b", testweb.Article("same"))
	c.Run(crawler.Options{})
	c.Set("/a", testweb.Reply{Status: http.StatusInternalServerError})
	c.Run(crawler.Options{Refresh: true})

	shows(t, c, "/class?url=/b", ".members tbody tr:first-child .tag", "failing", "canonical")
	shows(t, c, "/classes", "td.most .tag", "failing")
	shows(t, c, "/hosts", "tbody .tag", "1 failing")
	records, err := csv.NewReader(load(inspect(t, c.Setup.Database, Access{}), "/csv/pages?role=failing").Body).ReadAll()
	expect.NoError(t, err)
	var failing []string
	for _, record := range records[1:] {
		failing = append(failing, record[slices.Index(records[0], "failing")])
	}
	expect.Equal(t, "failing in the CSV", failing, []string{"1", "1"})
}

// largeClass returns a crawl in which /0 has 70 exact copies.
func largeClass(t *testing.T) *reporttest.Crawl {
	t.Helper()
	c := reporttest.New(t)
	var paths []string
	for i := range 71 {
		paths = append(paths, fmt.Sprint("/", i))
		c.Set(paths[i], testweb.Article("same"))
	}
	c.Set("/", testweb.Article("home", paths...))
	c.Run(crawler.Options{})
	return c
}

func TestPagingThroughALargeClass(t *testing.T) {
	t.Parallel()
	c := largeClass(t)
	handler := inspect(t, c.Setup.Database, Access{})
	second := open(t, handler, "/class?url=/0&from-page=2", http.StatusOK)
	expect.Equal(t, "the position", words(second.Find(".pager p")), []string{"31–60 of 70"})
	expect.Equal(t, "the number", second.Find("#from-page").AttrOr("value", ""), "2")
	for id, want := range map[string]string{"first": "1–30", "previous": "1–30", "next": "61–70", "last": "61–70"} {
		link, _, _ := strings.Cut(second.Find("#from-"+id).AttrOr("href", ""), "#")
		shows(t, c, link, ".pager p", want+" of 70")
	}
	compare, _, _ := strings.Cut(second.Find(`.members a:contains("compare")`).Last().AttrOr("href", ""), "#")
	shows(t, c, compare, ".pager p, .members tr:last-child b", "31–60 of 70", "compared")
}
