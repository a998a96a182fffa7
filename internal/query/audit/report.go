package audit

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Report is the results of some checks on one crawl.
type Report struct {
	// Site is the crawl's first seed.
	Site    string
	Crawled time.Time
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
	group.Go(func() error {
		var crawled int64
		err := scan.First(ctx, db, `
			SELECT ifnull((SELECT url FROM _pages WHERE is_seed LIMIT 1), ''), ifnull(max(fetched_at), 0), count(*)
			FROM _pages WHERE works AND NOT is_listing`, nil, &r.Site, &crawled, &r.Pages)
		r.Crawled = time.UnixMilli(crawled).UTC()
		return err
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
		n += result.CountOf(s)
	}
	return n
}

// ResultsOf returns the results of the checks of a severity.
func (r *Report) ResultsOf(s Severity) []Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool { return result.Severity != s })
}
