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
	return c.Count == 0 && c.Gap == "" && c.NotRun == "" && !c.Counting
}

// runCheck reads the gap first, since a running crawl may finish after the check has missed its last pages.
func runCheck(ctx context.Context, db *storage.DB, check audit.Check) (c checkResult, err error) {
	if c.Gap, err = audit.Gap(ctx, db); err != nil {
		return c, err
	}
	c.Result, err = check.Run(ctx, db, audit.Options{Causes: maxCauses, Examples: examplesPerCause})
	return c, err
}

type auditSummary struct {
	Gap    string
	Groups []severityGroup
}

type severityGroup struct {
	Severity audit.Severity
	Checks   []checkResult
}

func (c *openCrawl) audit(r *http.Request) (screen, error) {
	const causesShown = 3
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	s := screen{template: "audit", Title: "Audit", Section: "/audit"}
	var summary auditSummary
	for _, check := range audit.Checks() {
		latest := c.checks[check.Name].get(ctx)
		if latest.err != nil {
			return screen{}, latest.err
		}
		result := latest.Value
		result.Check, result.Counting, result.Causes = check, latest.At.IsZero(), first(result.Causes, causesShown)
		if s.Reload = max(s.Reload, latest.reload()); !result.Counting && (s.AsOf.IsZero() || latest.At.Before(s.AsOf)) {
			s.AsOf = latest.At
		}
		if n := len(summary.Groups); n == 0 || summary.Groups[n-1].Severity != check.Severity {
			summary.Groups = append(summary.Groups, severityGroup{Severity: check.Severity})
		}
		group := &summary.Groups[len(summary.Groups)-1]
		group.Checks, summary.Gap = append(group.Checks, result), cmp.Or(summary.Gap, result.Gap)
	}
	s.Data = summary
	return s, nil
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
	if latest.err != nil || latest.At.IsZero() {
		return counting(check.Title, "/audit"), latest.err
	}
	l := causeList{latest.Value, newPager(r, "from", causesPerScreen)}
	s := screen{template: "check", Title: check.Title, Section: "/audit", AsOf: latest.At, Reload: latest.reload()}

	// A cause that has been mended since its link was made falls back to the list.
	name := r.URL.Query().Get("cause")
	if i := slices.IndexFunc(l.Causes, func(cause audit.Cause) bool { return cause.Name == name }); i >= 0 {
		cause := l.Causes[i]
		l.Pager.Limit, l.Pager.Total = rowsPerScreen, cause.Count
		findings, err := check.FindingsOf(r.Context(), c.db, name, l.Pager.Window)
		if err != nil {
			return screen{}, err
		}
		cause.Examples = nil
		for _, finding := range findings {
			cause.Examples = append(cause.Examples, check.Example(finding))
		}
		s.template, l.Causes = "cause", []audit.Cause{cause}
	} else {
		l.Causes = window(&l.Pager, l.Causes)
	}
	s.Data, s.pagers = l, []pager{l.Pager}
	return s, nil
}
