package audit

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Finding is one row of a check's view. URL is the page to mend, and Target another URL.
type Finding struct {
	URL    string      `json:"url"`
	Rank   report.Rank `json:"pagerank,omitzero"`
	Target string      `json:"target,omitzero"`
	Detail string      `json:"detail,omitzero"`
	// Cause is equal for findings that have the same cause.
	Cause string `json:"cause,omitzero"`

	mild bool
}

func (f *Finding) fields() []any {
	return []any{&f.URL, &f.Rank, &f.Target, &f.Detail, &f.Cause, &f.mild}
}

// findings yields the first rows of the check's view, or all for a limit of 0.
func (c Check) findings(ctx context.Context, db *storage.DB, limit int) iter.Seq2[Finding, error] {
	query := fmt.Sprintf(`SELECT %s FROM %s LIMIT %d`, c.columns, c.Name, cmp.Or(limit, -1))
	all := scan.Rows(ctx, db, (*Finding).fields, query)
	if c.identity != bySimilarGroup {
		return all
	}
	// Each row points to the first of a group of similar pages, or to a page of an earlier row.
	return func(yield func(Finding, error) bool) {
		first := map[string]string{}
		for f, err := range all {
			f.Cause = cmp.Or(first[f.Target], f.Target)
			first[f.URL] = f.Cause
			if !yield(f, err) {
				return
			}
		}
	}
}

// FindingsOf returns some of the findings that have a cause.
func (c Check) FindingsOf(ctx context.Context, db *storage.DB, cause string, w report.Window) (found []Finding, err error) {
	for f, err := range c.findings(ctx, db, 0) {
		if err != nil {
			return nil, err
		}
		if f.Cause != cause {
			continue
		}
		if w.Offset--; w.Offset < 0 {
			if found = append(found, f); len(found) == w.Limit {
				break
			}
		}
	}
	return found, nil
}
