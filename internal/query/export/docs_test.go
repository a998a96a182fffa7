package export

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

const (
	databasePage = "../../../docs/database.md"
	auditPage    = "../../../docs/audit.md"
)

// quotedNames returns the names that stand in backticks.
func quotedNames(text string) (names []string) {
	for _, match := range regexp.MustCompile("`([a-z][a-z_]*)`").FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestDocumentedViewsAreThoseOfTheSchema(t *testing.T) {
	f := crawled(t)
	_, page, _ := strings.Cut(readFile(t, databasePage), "\n## Views\n")
	page, _, _ = strings.Cut(page, "\n## ")
	firstCell := regexp.MustCompile(`(?m)^\|[^|]*`)
	sections := strings.Split(page, "\n### ")
	_, elsewhere, _ := strings.Cut(sections[0], "The views")
	documented := quotedNames(elsewhere)
	_, checks, _ := strings.Cut(readFile(t, auditPage), "\n## Checks\n")
	checks, _, _ = strings.Cut(checks, "\n#")
	documented = append(documented, quotedNames(strings.Join(firstCell.FindAllString(checks, -1), ""))...)
	for _, section := range sections[1:] {
		view, _, _ := strings.Cut(section, "\n")
		documented = append(documented, view)
		firstCells := firstCell.FindAllString(section, -1)
		var columns []string
		for _, column := range decodeLines[struct{ Name string }](t, f.query(`PRAGMA table_info(`+view+`)`, JSONLines)) {
			columns = append(columns, column.Name)
		}
		wantEqual(t, slices.Sorted(slices.Values(quotedNames(strings.Join(firstCells, "")))), slices.Sorted(slices.Values(columns)))
	}
	views, err := f.Views(t.Context())
	expect.NoError(t, err)
	wantEqual(t, slices.Sorted(slices.Values(documented)), views)
}

func TestDocumentedQueriesFindSomething(t *testing.T) {
	f, near := newFixture(t), testweb.Article("deep")
	near.Text += "<p>One more.</p>"
	home := testweb.Article("home", "/1", "/near")
	home.After = `<a href="/pricing">Prices</a> <a href="http://elsewhere.test/">Partner</a>`
	f.Set("/", home)
	f.Set("/near", near)
	f.Set("/1", testweb.Article(1, "/2"))
	f.Set("/2", testweb.Article(2, "/3"))
	f.Set("/3", testweb.Article(3, "/4"))
	f.Set("/4", testweb.Article("deep"))
	for _, text := range []string{"Free.", "No longer free."} {
		f.Set("/pricing", testweb.Page{Title: "Pricing", Text: text})
		f.crawl()
	}

	page := strings.ReplaceAll(readFile(t, databasePage), "https://example.com", f.URL(""))
	var queries []string
	for _, block := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(page, -1) {
		queries = append(queries, strings.Split(block[1], "\n\n")...)
	}
	if len(queries) < 12 {
		t.Errorf("found only %d queries", len(queries))
	}
	for _, inline := range regexp.MustCompile(`tiercel sql "(.*)"`).FindAllStringSubmatch(page, -1) {
		f.query(inline[1], Table)
	}
	for _, query := range queries {
		if f.query(query, JSONLines) == "" {
			t.Errorf("no rows from:\n%s", query)
		}
	}
}
