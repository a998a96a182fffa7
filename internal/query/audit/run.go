package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Options says how much a Result lists. It always counts all.
type Options struct {
	// Causes and Examples, which is for each cause, are limits. 0 means all.
	Causes, Examples int
	// WithFindings asks for as many Findings as Causes allows.
	WithFindings bool
	// Baseline, unless nil, is an earlier crawl whose findings are left out.
	Baseline *Baseline
}

// Run returns what the check finds in a crawl.
func (c Check) Run(ctx context.Context, db *storage.DB, opts Options) (Result, error) {
	r := Result{Check: c, Findings: []Finding{}, Causes: []Cause{}}
	group, byTarget := r.groupFindings, c.links != nil && opts.Baseline == nil
	if byTarget {
		group = r.countLinks
	}
	if err := group(ctx, db, opts); err != nil {
		return r, err
	}
	slices.SortStableFunc(r.Causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Count, a.Count), cmp.Compare(a.URL, b.URL))
	})
	for _, cause := range r.Causes {
		r.Count += cause.Count
		r.counts[cause.Severity] += cause.Count
	}
	if r.CauseCount = len(r.Causes); opts.Causes > 0 && r.CauseCount > opts.Causes {
		r.Causes = slices.Clone(r.Causes[:opts.Causes])
	}
	if byTarget {
		if err := r.addSources(ctx, db, opts.Examples); err != nil {
			return r, err
		}
	}
	err := r.readCoverage(ctx, db)
	return r, err
}

// groupFindings reads every row of the view.
func (r *Result) groupFindings(ctx context.Context, db *storage.DB, opts Options) error {
	known, err := opts.Baseline.findings(ctx, db, r.Check)
	if err != nil {
		return err
	}
	index := map[string]int{}
	for f, err := range r.findings(ctx, db, 0) {
		if err != nil {
			return err
		}
		if known(f) {
			r.Known++
			continue
		}
		i, seen := index[f.Cause]
		if !seen {
			i, index[f.Cause] = len(r.Causes), len(r.Causes)
			r.Causes = append(r.Causes, r.causeOf(f))
		}
		cause := &r.Causes[i]
		if cause.Count++; hasRoom(cause.Examples, opts.Examples) {
			cause.Examples = append(cause.Examples, r.Example(f))
		}
		if opts.WithFindings && hasRoom(r.Findings, opts.Causes) {
			r.Findings = append(r.Findings, f)
		}
	}
	return nil
}

func hasRoom(list []Finding, limit int) bool { return limit == 0 || len(list) < limit }

// countLinks has the database count the links to each faulty target. It leaves the examples to addSources.
func (r *Result) countLinks(ctx context.Context, db *storage.DB, opts Options) error {
	type target struct {
		Finding
		id    int64
		links int
	}
	query := fmt.Sprintf(`WITH t(id, url, detail, mild) AS (%s) SELECT id, url, detail, mild, (SELECT count(*) FROM %s) FROM t`,
		r.links.targets, r.links.sources)
	for t, err := range scan.Rows(ctx, db, func(t *target) []any { return []any{&t.id, &t.Target, &t.Detail, &t.mild, &t.links} }, query) {
		if err != nil {
			return err
		}
		if t.Cause = t.Target; t.links > 0 {
			cause := r.causeOf(t.Finding)
			cause.Count, cause.target = t.links, t.id
			r.Causes = append(r.Causes, cause)
		}
	}
	if !opts.WithFindings || len(r.Causes) == 0 {
		return nil
	}
	for f, err := range r.findings(ctx, db, opts.Causes) {
		if err != nil {
			return err
		}
		r.Findings = append(r.Findings, f)
	}
	return nil
}

// addSources gives the causes that countLinks found, and that are listed, their examples.
func (r *Result) addSources(ctx context.Context, db *storage.DB, limit int) error {
	type source struct {
		cause int
		url   string
	}
	var targets [][]any
	for _, cause := range r.Causes {
		targets = append(targets, []any{cause.target, cause.Severity < r.Severity})
	}
	list, err := json.Marshal(targets)
	if err != nil || len(targets) == 0 {
		return err
	}
	query := `
		WITH t(n, id, mild) AS (SELECT key, json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?))
		SELECT n, url FROM t CROSS JOIN _pages p WHERE p.id IN (SELECT source FROM ` + r.links.sources + ` LIMIT ?)`
	for s, err := range scan.Rows(ctx, db, func(s *source) []any { return []any{&s.cause, &s.url} }, query, string(list), cmp.Or(limit, -1)) {
		if err != nil {
			return err
		}
		r.Causes[s.cause].Examples = append(r.Causes[s.cause].Examples, Finding{URL: s.url})
	}
	return nil
}

func (c Check) causeOf(f Finding) Cause {
	cause := Cause{Name: f.Cause, Summary: cmp.Or(c.problems[f.Cause], f.Cause), Severity: c.Severity}
	switch {
	case c.links != nil:
		cause.URL, cause.Summary, cause.IsPage = f.Target, f.Detail, !c.links.toResources
	case c.identity == bySimilarGroup:
		cause.URL, cause.Summary, cause.IsPage = f.Cause, "these pages are much like it", true
	}
	if f.mild {
		cause.Severity--
	}
	return cause
}
