package inspector

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	// maxCauses is how many of a check's causes are kept for paging through.
	maxCauses = 1000
	// examplesPerCause are shown until all of a cause's findings are asked for.
	examplesPerCause = 3
)

// checkResult is a check's result, with why it may miss faults.
type checkResult struct {
	audit.Result
	Gap string
	// Counting says that there is no result yet.
	Counting bool
}

// IsClean reports whether the check vouches for the site.
func (c checkResult) IsClean() bool {
	sawAll := c.Gap == "" && c.NotRun == "" && !c.Counting
	return sawAll && c.Count == 0
}

// runCheck reads the gap first, since a running crawl may finish after the check has missed its last pages.
func runCheck(ctx context.Context, db *storage.DB, check audit.Check) (c checkResult, err error) {
	if c.Gap, err = audit.Gap(ctx, db); err != nil {
		return c, err
	}
	c.Result, err = check.Run(ctx, db, audit.Options{Causes: maxCauses, Examples: examplesPerCause})
	return c, err
}

// auditResults is the latest result of each check, the gravest check first.
type auditResults struct {
	Checks []checkResult
	Gap    string
	freshness
}

// auditResults covers the checks from a severity up. It waits for those that are under way until ctx ends.
func (c *openCrawl) auditResults(ctx context.Context, from audit.Severity) (all auditResults, err error) {
	for _, check := range audit.Checks() {
		if check.Severity < from {
			break
		}
		latest := c.checks[check.Name].get(ctx)
		if latest.err != nil {
			return all, latest.err
		}
		result := latest.Value
		result.Check, result.Counting = check, latest.At.IsZero()
		all.Checks, all.Gap = append(all.Checks, result), cmp.Or(all.Gap, result.Gap)
		all.include(latest.freshness())
	}
	return all, nil
}

// Errors counts the findings of that severity.
func (all auditResults) Errors() (n int) {
	for _, check := range all.Checks {
		n += check.BySeverity[audit.Error]
	}
	return n
}

// IsCounting reports whether some check has no result yet.
func (all auditResults) IsCounting() bool {
	return slices.ContainsFunc(all.Checks, func(c checkResult) bool { return c.Counting })
}

// severityGroup is what the checks found of one severity.
type severityGroup struct {
	Severity audit.Severity
	Count    int
	Parts    []checkResult
}

// Groups returns the findings by severity, with a few causes of each check.
func (all auditResults) Groups() (groups []severityGroup) {
	const causesShown = 3
	for _, severity := range audit.Severities() {
		group := severityGroup{Severity: severity}
		for _, check := range all.Checks {
			part, isListed := check.Part(severity)
			if isListed {
				part.Causes = first(part.Causes, causesShown)
				check.Result = part
				group.Parts, group.Count = append(group.Parts, check), group.Count+part.Count
			}
		}
		groups = append(groups, group)
	}
	return groups
}

func (c *openCrawl) audit(r *http.Request) (screen, error) {
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	all, err := c.auditResults(ctx, audit.Notice)
	return screen{template: "audit", Title: "Audit", Section: "/audit", Data: all, freshness: all.freshness}, err
}

type causeList struct {
	checkResult
	Pager pager
}

// check lists a check's causes, or the findings of the cause that the query names.
func (c *openCrawl) check(r *http.Request) (screen, error) {
	const causesPerScreen = 25
	check, ok := audit.Named(r.PathValue("check"))
	if !ok {
		return screen{}, errNoScreen
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	latest := c.checks[check.Name].get(ctx)
	if !latest.isReady() {
		return counting(check.Title, "/audit"), latest.err
	}
	l := causeList{latest.Value, newPager(r, "from", causesPerScreen)}
	s := screen{template: "check", Title: check.Title, Section: "/audit", freshness: latest.freshness()}

	// A cause that has been mended since its link was made falls back to the list.
	name := r.URL.Query().Get("cause")
	i := slices.IndexFunc(l.Causes, func(cause audit.Cause) bool { return cause.Name == name })
	if i >= 0 {
		cause := l.Causes[i]
		l.Pager = newPager(r, "from", rowsPerScreen)
		l.Pager.Total = cause.Count
		var err error
		if cause.Examples, err = check.ExamplesOf(r.Context(), c.db, name, l.Pager.Window); err != nil {
			return screen{}, err
		}
		s.template, l.Causes = "cause", []audit.Cause{cause}
	} else {
		l.Causes = window(&l.Pager, l.Causes)
	}
	s.Data, s.pagers = l, []pager{l.Pager}
	return s, nil
}
