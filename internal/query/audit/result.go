package audit

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// Result is what a check found.
type Result struct {
	Check
	Count int `json:"count"`
	// BySeverity splits Count. A check's harmless cases are one severity milder than the check.
	BySeverity map[Severity]int `json:"by_severity"`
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

	causesBySeverity map[Severity]int
}

// Cause is what several findings have in common, and can often be mended in one place.
type Cause struct {
	Name string `json:"cause"`
	// URL is set if the cause is one URL, such as a broken one that many pages link to.
	URL string `json:"url,omitzero"`
	// IsPage says that the crawl knows URL as a page, which it does not of a resource.
	IsPage   bool     `json:"-"`
	Summary  string   `json:"summary"`
	Severity Severity `json:"severity"`
	Count    int      `json:"count"`
	// Examples are the findings on the pages of highest rank.
	Examples []Finding `json:"examples"`

	targetID int64 // of URL, if groupByTarget counted the cause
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

// Part returns a result with only the findings of one severity, and whether a report lists it under that
// severity: always under the check's own, and under the milder one if there are such findings.
func (r Result) Part(s Severity) (part Result, isListed bool) {
	part = r
	if s != r.Severity {
		part = Result{Check: r.Check}
		part.Title, part.Severity = r.mildTitle, s
	}
	part.Count, part.CauseCount = r.BySeverity[s], r.causesBySeverity[s]
	part.Causes = slices.DeleteFunc(slices.Clone(r.Causes), func(c Cause) bool { return c.Severity != s })
	return part, s == r.Severity || part.Count > 0
}

// MoreCauses counts the causes that are not listed.
func (r Result) MoreCauses() int { return r.CauseCount - len(r.Causes) }

// IsByTarget reports whether the check's causes are URLs, and its examples the pages that point to them.
func (c Check) IsByTarget() bool { return c.links != nil }

// Example returns a finding without what its cause already says.
func (c Check) Example(f Finding) Finding {
	causeIsDetail := c.problems == nil && c.identity != bySimilarGroup
	switch {
	case c.links != nil:
		return Finding{URL: f.URL, Rank: f.Rank}
	case causeIsDetail:
		return Finding{URL: f.URL, Rank: f.Rank, Target: f.Target}
	}
	return Finding{URL: f.URL, Rank: f.Rank, Target: f.Target, Detail: f.Detail}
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
