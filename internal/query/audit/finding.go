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

	mild    bool // it is one severity milder than its check
	invalid bool // its Target is no URL
}

func (f *Finding) fields() []any {
	return []any{&f.URL, &f.Rank, &f.Target, &f.Detail, &f.Cause, &f.mild, &f.invalid}
}

// sql selects a Finding's fields from the view v.
func (c columns) sql() string {
	return fmt.Sprintf(`v.%[1]s, ifnull((SELECT rank FROM _pages WHERE url = v.%[1]s), 0), ifnull(%s, ''), ifnull(%s, ''), %s, %s, %s`,
		c.url, cmp.Or(c.target, "NULL"), cmp.Or(c.detail, "NULL"), c.cause, cmp.Or(c.mild, "FALSE"), cmp.Or(c.invalid, "FALSE"))
}

// allRows is the condition that every row meets.
const allRows = "TRUE"

// findings yields the first rows of the check's view that meet an SQL condition, or all for a limit of 0.
func (c Check) findings(ctx context.Context, db *storage.DB, condition string, limit int) iter.Seq2[Finding, error] {
	query := fmt.Sprintf(`SELECT %s FROM %s v WHERE %s LIMIT %d`, c.columns.sql(), c.Name, condition, cmp.Or(limit, -1))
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

// ExamplesOf returns some of the findings that have a cause, as examples, highest rank first.
func (c Check) ExamplesOf(ctx context.Context, db *storage.DB, name string, w report.Window) ([]Finding, error) {
	var cause Cause
	for f, err := range c.findings(ctx, db, allRows, 0) {
		if err != nil {
			return nil, err
		}
		if f.Cause == name {
			cause.add(c.Example(f), w.Offset+w.Limit)
		}
	}
	examples := highestRanked(cause.Examples, w.Offset+w.Limit)
	return examples[min(w.Offset, len(examples)):], nil
}
