package inspector

import (
	"context"
	"iter"
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/storage"
)

// maxMatches is how many results of a search can be downloaded.
const maxMatches = 10_000

// table is a list as a download has it. Its values are those that export.Exporter.WriteRows takes.
type table struct {
	columns []string
	rows    iter.Seq2[[]any, error]
}

func (c *openCrawl) table(r *http.Request, name string) (table, error) {
	ctx, query := r.Context(), r.URL.Query()
	switch name {
	case "pages":
		return table{append(pageColumns(), "held", "file_type", "rendered"), mapRows(report.AllPages(ctx, c.db, filterOf(query)), func(p report.Page) []any {
			return append(pageRow(p), flag(p.Held), p.FileType, flag(p.IsRendered))
		})}, nil
	case "classes":
		return classTable(report.Classes(ctx, c.db, report.Window{}, report.Window{})), nil
	case "search":
		matches, err := c.db.Search(ctx, query.Get("q"), maxMatches, 0)
		return table{[]string{"url", "title", "snippet", "copies"}, mapRows(each(matches), func(m storage.Match) []any {
			return []any{m.URL, m.Title, m.Snippet, int64(m.Copies)}
		})}, err
	case "class", "inlinks", "outlinks", "fetches", "versions":
		page, err := report.Find(ctx, c.db, query.Get("url"))
		if err != nil {
			return table{}, err
		}
		return c.tableOfPage(ctx, name, page)
	}
	return table{}, errNoScreen
}

func (c *openCrawl) tableOfPage(ctx context.Context, name string, page report.Page) (table, error) {
	switch name {
	case "versions":
		versions, err := report.Versions(ctx, c.db, page)
		return table{[]string{"version", "at", "title"}, mapRows(each(versions), func(v report.Version) []any {
			return []any{int64(v.Number), timeCell(v.At), v.Title}
		})}, err
	case "class":
		class, err := report.ClassOf(ctx, c.db, page.ID, report.Window{})
		return classTable(each([]report.Class{class})), err
	case "fetches":
		fetches, _, err := report.Fetches(ctx, c.db, page.ID, report.Window{})
		return table{[]string{"at", "status", "changed", "layer", "elapsed_ms"}, mapRows(each(fetches), func(f report.Fetch) []any {
			return []any{timeCell(f.At), orEmpty(int64(f.Status)), flag(f.Changed), f.Layer.String(), time.Duration(f.Elapsed).Milliseconds()}
		})}, err
	}
	direction := report.Inbound
	if name == "outlinks" {
		direction = report.Outbound
	}
	links, _, err := report.Links(ctx, c.db, page.ID, direction, report.Window{})
	return table{append(pageColumns(), "anchor"), mapRows(each(links), func(l report.Link) []any { return append(pageRow(l.Page), l.Anchor) })}, err
}

func pageColumns() []string {
	return []string{"url", "title", "state", "failing", "status", "reason", "pagerank", "duplicate", "noindex", "layer", "last_fetched"}
}

func pageRow(p report.Page) []any {
	return []any{
		p.URL, p.Title, p.State.String(), flag(p.LastVisitFailed()), orEmpty(int64(p.Status)), p.Reason, orEmpty(float64(p.Rank)),
		p.Duplicate, flag(p.NoIndex), p.Layer.String(), timeCell(p.LastFetched),
	}
}

// classTable has a row for each copy.
func classTable(classes iter.Seq2[report.Class, error]) table {
	columns := []string{"class", "canonical_url", "url", "duplicate", "similarity", "pagerank", "handled"}
	return table{columns, func(yield func([]any, error) bool) {
		for class, err := range classes {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, p := range class.Copies {
				if !yield([]any{class.Code, class.Canonical.URL, p.URL, p.Duplicate, float64(p.Similarity), orEmpty(float64(p.Rank)), flag(p.Handled)}, nil) {
					return
				}
			}
		}
	}}
}

func each[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

func mapRows[T any](items iter.Seq2[T, error], row func(T) []any) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		for item, err := range items {
			if !yield(row(item), err) {
				return
			}
		}
	}
}

func orEmpty[N int64 | float64](n N) any {
	if n == 0 {
		return nil
	}
	return n
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func timeCell(t report.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.Format(time.DateTime)
}
