package audit

import (
	"context"
	"database/sql"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Unjudged counts links or resources that are not known to work or to be broken.
type Unjudged struct {
	Why   string `json:"why"`
	Links int    `json:"links"`
	URLs  int    `json:"urls"`
}

func (u Unjudged) String() string {
	return term.Count(u.Links, "link", "links") + " to " + term.Count(u.URLs, "URL", "URLs") + " could not be judged: " + u.Why
}

// Gap returns why the checks may miss faults of the site, or "" if the crawl is fit to be judged.
func Gap(ctx context.Context, db *storage.DB) (gap string, err error) {
	settings, err := storage.StoredSettings(ctx, db)
	if err != nil {
		return "", err
	}
	err = scan.First(ctx, db, `
		WITH down AS (
			SELECT origin FROM (SELECT origin, count(*) AS pages FROM _pages WHERE failing GROUP BY origin) failed
			WHERE pages > 1 AND pages > (SELECT count(*) FROM _pages WHERE works AND url >= failed.origin || '/' AND url < failed.origin || '0'))
		SELECT CASE
		WHEN EXISTS (SELECT 1 FROM _outages)
			THEN (SELECT min(origin) FROM _outages) || ' is held through an outage, and its findings are those from before'
		WHEN EXISTS (SELECT 1 FROM _pages WHERE queued)
			THEN 'the crawl is unfinished: URLs are still queued'
		WHEN NOT EXISTS (SELECT 1 FROM _pages WHERE works AND NOT is_listing)
			THEN 'the crawl has no page that works'
		WHEN EXISTS (SELECT 1 FROM down)
			THEN 'most pages of ' || (SELECT min(origin) FROM down) || ' are failing, which hides their other faults'
		WHEN EXISTS (SELECT 1 FROM _pages WHERE recheck = :requested AND due IS NOT NULL)
			THEN 'the crawl is unfinished: pages are still to be fetched again'
		WHEN :resources AND EXISTS (SELECT 1 FROM _resources WHERE at IS NULL AND page IS NULL AND on_crawled_origin)
			THEN 'the crawl is unfinished: resources are still to be checked'
		WHEN :external AND EXISTS (SELECT 1 FROM _external WHERE at IS NULL)
			THEN 'the crawl is unfinished: external links are still to be checked'
		ELSE '' END`, []any{
		sql.Named("requested", int(urlstate.RecheckRequested)),
		sql.Named("resources", settings.Audit.Resources), sql.Named("external", settings.Audit.External),
	}, &gap)
	return gap, err
}

// readCoverage notes what the check could not look at, so that "none" is not taken for more than it says.
func (r *Result) readCoverage(ctx context.Context, db *storage.DB) error {
	if r.needsFacts {
		lacking, err := lacksFacts(ctx, db)
		if lacking && r.Count == 0 {
			r.NotRun = factsAdvice
		}
		return err
	}
	if r.optIn != nil && r.Count == 0 {
		settings, err := storage.StoredSettings(ctx, db)
		if err != nil {
			return err
		}
		if !r.optIn.isOn(settings.Audit) {
			r.NotRun = "crawl with --set " + r.optIn.key + "=true"
		}
	}
	if r.unjudged == "" {
		return nil
	}
	fields := func(u *Unjudged) []any { return []any{&u.Why, &u.Links, &u.URLs} }
	for u, err := range scan.Rows(ctx, db, fields, `
		WITH unjudged AS MATERIALIZED (SELECT why, links FROM `+r.unjudged+`)
		SELECT why, sum(links), count(*) FROM unjudged WHERE links > 0 GROUP BY why ORDER BY 2 DESC`) {
		if err != nil {
			return err
		}
		r.Unjudged = append(r.Unjudged, u)
	}
	return nil
}

const factsAdvice = "an earlier release read these pages; `tiercel rebuild` reads them again without fetching"

// lacksFacts reports whether some stored page has not been read by this release yet.
func lacksFacts(ctx context.Context, db *storage.DB) (lacking bool, err error) {
	err = scan.First(ctx, db, `SELECT EXISTS (SELECT 1 FROM _pages_without_facts)`, nil, &lacking)
	return lacking, err
}
