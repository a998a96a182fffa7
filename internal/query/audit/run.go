package audit

import (
	"cmp"
	"context"
	"slices"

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
	var err error
	if c.links != nil && opts.Baseline == nil {
		err = r.groupByTarget(ctx, db, opts)
	} else {
		err = r.groupFindings(ctx, db, allRows, opts)
	}
	if err != nil {
		return r, err
	}
	r.sumUp(opts.Causes)
	if err := r.addSources(ctx, db, opts.Examples); err != nil {
		return r, err
	}
	for i := range r.Causes {
		r.Causes[i].Examples = highestRanked(r.Causes[i].Examples, opts.Examples)
	}
	err = r.readCoverage(ctx, db)
	return r, err
}

// groupFindings reads each row of the view that meets an SQL condition.
func (r *Result) groupFindings(ctx context.Context, db *storage.DB, condition string, opts Options) error {
	isKnown, err := opts.Baseline.knows(ctx, db, r.Check)
	if err != nil {
		return err
	}
	index := map[string]int{} // into r.Causes
	for f, err := range r.findings(ctx, db, condition, 0) {
		if err != nil {
			return err
		}
		if isKnown(f) {
			r.Known++
			continue
		}
		_, seen := index[f.Cause]
		if !seen {
			index[f.Cause] = len(r.Causes)
			r.Causes = append(r.Causes, r.causeOf(f))
		}
		r.Causes[index[f.Cause]].add(r.Example(f), opts.Examples)
		hasRoom := opts.Causes == 0 || len(r.Findings) < opts.Causes
		if opts.WithFindings && hasRoom {
			r.Findings = append(r.Findings, f)
		}
	}
	return nil
}

// sumUp counts all causes, and keeps up to limit of the gravest and commonest.
func (r *Result) sumUp(limit int) {
	slices.SortStableFunc(r.Causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Count, a.Count), cmp.Compare(a.URL, b.URL))
	})
	r.BySeverity, r.causesBySeverity = map[Severity]int{}, map[Severity]int{}
	for _, cause := range r.Causes {
		r.Count += cause.Count
		r.BySeverity[cause.Severity] += cause.Count
		r.causesBySeverity[cause.Severity]++
	}
	r.CauseCount = len(r.Causes)
	if limit > 0 && r.CauseCount > limit {
		r.Causes = slices.Clone(r.Causes[:limit])
	}
}

// causeOf returns a finding's cause, with nothing counted yet.
func (c Check) causeOf(f Finding) Cause {
	cause := Cause{Name: f.Cause, Summary: cmp.Or(c.problems[f.Cause], f.Cause), Severity: c.Severity}
	switch {
	case f.invalid:
		cause.Summary = f.Target + ": " + f.Detail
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

// add counts a finding. A cause may have millions, so it drops those that cannot be among its examples.
func (c *Cause) add(example Finding, limit int) {
	c.Count++
	c.Examples = append(c.Examples, example)
	if len(c.Examples) == 2*limit {
		c.Examples = highestRanked(c.Examples, limit)
	}
}

// highestRanked sorts findings by the rank of their pages, and keeps up to limit; 0 keeps all.
func highestRanked(findings []Finding, limit int) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Rank, a.Rank) })
	if limit > 0 && len(findings) > limit {
		return findings[:limit]
	}
	return findings
}
