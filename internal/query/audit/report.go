package audit

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Report is the results of some checks on one crawl.
type Report struct {
	Subject report.Subject
	Crawled report.Time
	// Pages counts those that were read.
	Pages int
	// Gap, unless empty, is why the checks may miss faults.
	Gap string
	// SinceBaseline says that the findings of an earlier crawl are left out.
	SinceBaseline bool
	Results       []Result
}

// concurrentChecks bounds the connections, each with its own cache, that one audit uses.
const concurrentChecks = 4

// Run runs checks, and returns their results in the same order.
func Run(ctx context.Context, db *storage.DB, checks []Check, opts Options) (*Report, error) {
	r := &Report{SinceBaseline: opts.Baseline != nil, Results: make([]Result, len(checks))}
	// The gap is read first, since a running crawl may finish after the checks have missed its last pages.
	var err error
	if r.Gap, err = Gap(ctx, db); err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentChecks)
	group.Go(func() (err error) {
		r.Subject, err = report.ReadSubject(ctx, db)
		return err
	})
	group.Go(func() error {
		return scan.First(ctx, db, `SELECT max(fetched_at), count(*) FROM _pages WHERE state = ? AND NOT is_listing`,
			[]any{urlstate.OK}, &r.Crawled, &r.Pages)
	})
	for i, check := range checks {
		group.Go(func() (err error) {
			r.Results[i], err = check.Run(ctx, db, opts)
			return err
		})
	}
	return r, group.Wait()
}

// CountOf counts the findings of a severity in all checks.
func (r *Report) CountOf(s Severity) (n int) {
	for _, result := range r.Results {
		n += result.BySeverity[s]
	}
	return n
}

// PartsOf returns what is listed under a severity. The counts of the parts add up to CountOf.
func (r *Report) PartsOf(s Severity) (parts []Result) {
	for _, result := range r.Results {
		part, isListed := result.Part(s)
		if isListed {
			parts = append(parts, part)
		}
	}
	return parts
}
