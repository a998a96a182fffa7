package main

import (
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// How many causes of a check are listed by default, and how many examples of each.
const (
	briefCauses, briefExamples = 3, 3
	namedCauses, namedExamples = 50, 10
	fileCauses                 = 200 // in an HTML or JUnit report
)

// auditPlan is what the command line asks for.
type auditPlan struct {
	checks  []audit.Check
	named   bool // the checks were chosen by name
	gate    audit.Gate
	options audit.Options
}

func (f *auditFlags) plan(cmd *cobra.Command, names []string) (plan auditPlan, err error) {
	shown, err := audit.Select(names)
	if err != nil {
		return plan, usageError{err}
	}
	ignored, err := audit.Select(f.ignore)
	if err != nil {
		return plan, usagef("--ignore: %w", err)
	}
	plan.gate, err = audit.ParseGate(f.failOn)
	switch {
	case err != nil:
		return plan, usagef("--fail-on: %w", err)
	case len(plan.gate) == 0 && cmd.Flags().Changed("fail-on"):
		return plan, usagef("--fail-on needs error, warning or the name of a check")
	case f.limit < 0:
		return plan, usagef("--limit must be 0 or more")
	}
	plan.named = len(shown) > 0
	for _, check := range audit.Checks() {
		_, gated := plan.gate[check.Name]
		wanted := !plan.named || shown[check.Name] || gated
		if wanted && !ignored[check.Name] {
			plan.checks = append(plan.checks, check)
		}
	}

	plan.options = audit.Options{Causes: briefCauses, Examples: briefExamples, WithFindings: f.format == "json"}
	if f.format == "html" || f.format == "junit" {
		plan.options.Causes, plan.options.Examples = fileCauses, namedExamples
	} else if plan.named {
		plan.options.Causes, plan.options.Examples = namedCauses, namedExamples
	}
	if cmd.Flags().Changed("limit") {
		plan.options.Causes = f.limit
		if f.limit == 0 {
			plan.options.Examples = 0
		}
	}
	return plan, nil
}

// judge returns an error if the audit fails the build, and warns of what the gate does not see.
func (plan auditPlan) judge(r *audit.Report, log *slog.Logger) error {
	var failed []string
	for _, result := range r.Results {
		_, gated := plan.gate[result.Name]
		failures := plan.gate.Failures(result)
		switch {
		case failures > 0:
			failed = append(failed, result.Name+" has "+term.Count(failures, "finding", "findings"))
		case plan.gate.Misses(result):
			failed = append(failed, result.Name+" was not checked ("+result.NotRun+")")
		case gated && result.NotRun != "":
			log.Warn(result.Name + " was not checked: " + result.NotRun)
		}
	}
	if r.Gap != "" && len(plan.gate) > 0 {
		failed = append(failed, r.Gap)
	} else if r.Gap != "" {
		log.Warn("the audit may miss faults, as " + r.Gap)
	}
	if len(failed) > 0 {
		return fmt.Errorf("the audit failed: %s", strings.Join(failed, ", "))
	}
	return nil
}
