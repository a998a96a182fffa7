package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/report"
	"github.com/tiercel-crawler/tiercel/internal/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Result is what a check found.
type Result struct {
	Check
	Count int `json:"count"`
	// Findings are the first rows of the check's view, if they were asked for.
	Findings   []Finding `json:"findings"`
	CauseCount int       `json:"cause_count"`
	// Causes are the gravest, and of those the commonest.
	Causes []Cause `json:"causes"`
	// Known counts the findings that were left out because the baseline has them too.
	Known int `json:"in_baseline,omitzero"`
	// Unjudged is what the check could not look at.
	Unjudged []Unjudged `json:"unjudged,omitzero"`
	// NotRun, unless empty, says why the check could look at nothing.
	NotRun string `json:"not_run,omitzero"`

	counts [Error + 1]int // of findings, by severity
}

// Cause is what several findings have in common, and can often be mended in one place.
type Cause struct {
	Name string `json:"cause"`
	// URL is set if the cause is one URL, such as a broken one that many pages link to.
	URL string `json:"url,omitzero"`
	// IsPage says that the crawl knows URL as a page, which it does not of a resource.
	IsPage   bool      `json:"-"`
	Summary  string    `json:"summary"`
	Severity Severity  `json:"severity"`
	Count    int       `json:"count"`
	Examples []Finding `json:"examples"`

	target int64 // the id of URL, if countLinks found the cause
}

// Label describes the cause in one line.
func (c Cause) Label() string {
	if c.URL == "" {
		return c.Summary
	}
	return c.URL + ": " + c.Summary
}

// More counts the findings that are not among the examples.
func (c Cause) More() int { return c.Count - len(c.Examples) }

// CountOf counts the findings of a severity. A check's harmless cases are milder than the check.
func (r Result) CountOf(s Severity) int { return r.counts[s] }

// Gravest returns the severity of the gravest finding, or the check's if there is none.
func (r Result) Gravest() Severity {
	if r.Count > 0 && r.counts[r.Severity] == 0 {
		return r.Severity - 1
	}
	return r.Severity
}

// MoreCauses counts the causes that are not listed.
func (r Result) MoreCauses() int { return r.CauseCount - len(r.Causes) }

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
	case c.identity == byFamily:
		cause.URL, cause.Summary, cause.IsPage = f.Cause, "these pages are much like it", true
	}
	if f.mild {
		cause.Severity--
	}
	return cause
}

// IsByTarget reports whether the check's causes are URLs, and its examples the pages that point to them.
func (c Check) IsByTarget() bool { return c.links != nil }

// Example returns a finding without what its cause already says.
func (c Check) Example(f Finding) Finding {
	switch {
	case c.links != nil:
		return Finding{URL: f.URL}
	case c.problems == nil && c.identity != byFamily: // the cause is the detail
		return Finding{URL: f.URL, Target: f.Target}
	}
	return Finding{URL: f.URL, Target: f.Target, Detail: f.Detail}
}

// Describe returns what is to be said of an example besides its URL.
func (c Check) Describe(f Finding) string {
	switch {
	case f.Target == "", f.Target == f.URL && f.Detail != "":
		return f.Detail
	case f.Detail == "":
		return c.Relation + " " + report.ReadableURL(f.Target)
	}
	return c.Relation + " " + report.ReadableURL(f.Target) + " (" + f.Detail + ")"
}
