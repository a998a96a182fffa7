package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// linkQuery counts a check's findings target by target. One bad link in a menu
// has a row for every page, and reading all those rows would take far longer.
type linkQuery struct {
	// targets selects the id, url, detail and mildness of each faulty target.
	targets string
	// sources is the FROM and WHERE of the column source, for the target t.
	sources     string
	toResources bool
}

const linksToTarget = `_clickable WHERE target = t.id`

// groupByTarget has the database count the links to each faulty target. It leaves their examples to addSources.
func (r *Result) groupByTarget(ctx context.Context, db *storage.DB, opts Options) error {
	type target struct {
		Finding
		id    int64
		links int
	}
	fields := func(t *target) []any { return []any{&t.id, &t.Target, &t.Detail, &t.mild, &t.links} }
	query := fmt.Sprintf(`WITH t(id, url, detail, mild) AS (%s) SELECT id, url, detail, mild, (SELECT count(*) FROM %s) FROM t`,
		r.links.targets, r.links.sources)
	for t, err := range scan.Rows(ctx, db, fields, query) {
		if err != nil {
			return err
		}
		if t.links > 0 {
			t.Cause = t.Target
			cause := r.causeOf(t.Finding)
			cause.Count, cause.targetID = t.links, t.id
			r.Causes = append(r.Causes, cause)
		}
	}
	if r.columns.invalid != "" { // such links have no target to be counted by
		if err := r.groupFindings(ctx, db, r.columns.invalid, Options{Examples: opts.Examples}); err != nil {
			return err
		}
	}
	if !opts.WithFindings || len(r.Causes) == 0 {
		return nil
	}
	for f, err := range r.findings(ctx, db, allRows, opts.Causes) {
		if err != nil {
			return err
		}
		r.Findings = append(r.Findings, f)
	}
	return nil
}

// addSources gives the causes that groupByTarget counted, and that are listed, the pages of highest rank as their examples.
func (r *Result) addSources(ctx context.Context, db *storage.DB, limit int) error {
	type target struct {
		Cause int   `json:"cause"`
		ID    int64 `json:"id"`
		Mild  bool  `json:"mild"`
	}
	var targets []target
	for i, cause := range r.Causes {
		if cause.targetID != 0 {
			targets = append(targets, target{i, cause.targetID, cause.Severity < r.Severity})
		}
	}
	list, err := json.Marshal(targets)
	if err != nil || len(targets) == 0 {
		return err
	}

	type source struct {
		cause int
		Finding
	}
	query := `
		WITH t(cause, id, mild) AS (SELECT value ->> 'cause', value ->> 'id', value ->> 'mild' FROM json_each(?))
		SELECT t.cause, p.url, ifnull(p.rank, 0) FROM t CROSS JOIN _pages p
		WHERE p.id IN (SELECT source FROM ` + r.links.sources + ` ORDER BY (SELECT rank FROM _pages WHERE id = source) DESC, source LIMIT ?)`
	for s, err := range scan.Rows(ctx, db, func(s *source) []any { return []any{&s.cause, &s.URL, &s.Rank} }, query, string(list), cmp.Or(limit, -1)) {
		if err != nil {
			return err
		}
		r.Causes[s.cause].Examples = append(r.Causes[s.cause].Examples, s.Finding)
	}
	return nil
}
