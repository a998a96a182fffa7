package inspector

import (
	"context"
	"net/http"

	"github.com/tiercel-crawler/tiercel/internal/report"
)

// maxFindings is how many of a check's findings are kept for paging through.
const maxFindings = 1000

type checkSummary struct {
	report.Check
	Counting bool
}

type auditSummary struct {
	Gap    string
	Checks []checkSummary
}

func (in *inspector) audit(r *http.Request) (screen, error) {
	const examples = 3
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	s := screen{template: "audit", Title: "Audit", Section: "/audit"}
	var summaries []checkSummary
	for _, check := range report.Checks() {
		latest := in.checks[check.Name].get(ctx)
		if latest.err != nil {
			return screen{}, latest.err
		}
		if s.Reload = max(s.Reload, latest.reload()); !latest.At.IsZero() {
			check = latest.Value
			check.Findings = first(check.Findings, examples)
			if s.AsOf.IsZero() || latest.At.Before(s.AsOf) {
				s.AsOf = latest.At
			}
		}
		summaries = append(summaries, checkSummary{check, latest.At.IsZero()})
	}
	gap, err := report.AuditGap(r.Context(), in.db)
	s.Data = auditSummary{gap, summaries}
	return s, err
}

type findingList struct {
	report.Check
	Pager pager
}

func (in *inspector) findings(r *http.Request) (screen, error) {
	check, ok := report.CheckNamed(r.PathValue("check"))
	if !ok {
		return screen{}, errNoScreen
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	latest := in.checks[check.Name].get(ctx)
	if latest.err != nil || latest.At.IsZero() {
		return counting(check.Title, "/audit"), latest.err
	}
	l := findingList{latest.Value, newPager(r, "from", rowsPerScreen)}
	l.Findings = window(&l.Pager, l.Findings)
	return screen{template: "findings", Title: check.Title, Section: "/audit", Data: l, AsOf: latest.At, Reload: latest.reload()}, nil
}

type hostList struct {
	Hosts []report.Host
	Pager pager
}

func (in *inspector) hostList(r *http.Request) (screen, error) {
	const title, section = "Hosts", "/hosts"
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	latest := in.hosts.get(ctx)
	if latest.err != nil || latest.At.IsZero() {
		return counting(title, section), latest.err
	}
	l := hostList{Pager: newPager(r, "from", rowsPerScreen)}
	l.Hosts = window(&l.Pager, latest.Value)
	return screen{template: "hosts", Title: title, Section: section, Data: l, AsOf: latest.At, Reload: latest.reload()}, nil
}
