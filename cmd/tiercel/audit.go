package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/report"
	"github.com/tiercel-crawler/tiercel/internal/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

// anyCheck stands for all checks.
const anyCheck = "any"

func (a *app) auditCommand() *cobra.Command {
	const briefLimit, namedLimit = 3, 50
	var (
		failOn []string
		limit  int
	)
	cmd := &cobra.Command{
		Use:     "audit [CHECK...]",
		GroupID: groupInspect,
		Short:   "Find broken links, redirect chains and other faults of a site",
		Long: `Sum up a site's faults, the gravest first. Each check is also a view to query or
export:

  ` + strings.Join(checkNames(), "\n  "),
		Example: `  tiercel audit
  tiercel audit broken_links
  tiercel audit --fail-on broken_links,canonical_issues   # exit 1 if there are any`,
		ValidArgs: checkNames(),
		RunE: func(cmd *cobra.Command, names []string) error {
			shown, err := checksNamed(names)
			if err != nil {
				return err
			}
			gates, err := checksNamed(failOn)
			switch {
			case err != nil:
				return fmt.Errorf("--fail-on: %w", err)
			case len(gates) == 0 && cmd.Flags().Changed("fail-on"):
				return usagef("--fail-on needs the name of a check, or %s", anyCheck)
			case limit < 0:
				return usagef("--limit must be 0 or more")
			case len(names) > 0 && !cmd.Flags().Changed("limit"):
				limit = namedLimit
			}
			return a.withDB(cmd.Context(), func(db *storage.DB) error { return a.audit(cmd, db, shown, gates, limit) })
		},
	}
	cmd.Flags().StringSliceVar(&failOn, "fail-on", nil, "exit 1 if one of these `checks` finds something, or the crawl is unfinished or empty; "+anyCheck+" stands for all")
	cmd.Flags().IntVar(&limit, "limit", briefLimit, fmt.Sprintf("show `N` findings of each check, or %d of a named one; 0 shows all", namedLimit))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(append(checkNames(), anyCheck), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func checkNames() (names []string) {
	for _, check := range report.Checks() {
		names = append(names, check.Name)
	}
	return names
}

// checksNamed returns the names as the checks spell them.
func checksNamed(typed []string) (names []string, err error) {
	for _, name := range typed {
		check, ok := report.CheckNamed(name)
		switch {
		case ok:
			names = append(names, check.Name)
		case name == anyCheck:
			names = append(names, checkNames()...)
		default:
			return nil, usagef("%q is no check; there are %s and %s", name, strings.Join(checkNames(), ", "), anyCheck)
		}
	}
	return names, nil
}

// audit runs the checks that are shown, or all if none is, and those that gate.
func (a *app) audit(cmd *cobra.Command, db *storage.DB, shown, gates []string, limit int) error {
	// Asked first, since a running crawl may finish after the checks have missed its last pages.
	gap, err := report.AuditGap(cmd.Context(), db)
	if err != nil {
		return err
	}
	var failed []string
	for _, check := range report.Checks() {
		gated := slices.Contains(gates, check.Name)
		if len(shown) > 0 && !gated && !slices.Contains(shown, check.Name) {
			continue
		}
		check, err := check.Run(cmd.Context(), db, report.Window{Limit: limit})
		if err == nil {
			err = a.printReport(cmd, check, func(sheet *term.Sheet) { a.writeCheck(sheet, check, len(shown) > 0) })
		}
		if err != nil {
			return err
		}
		if gated && check.Count > 0 {
			failed = append(failed, check.Name+" has "+term.Count(check.Count, "finding", "findings"))
		}
	}
	if len(shown) == 0 && !a.json {
		if err := a.printHosts(cmd, db); err != nil {
			return err
		}
	}
	if gap != "" && len(gates) > 0 {
		failed = append(failed, gap)
	} else if gap != "" {
		a.log.Warn("the audit may miss faults, as " + gap)
	}
	if len(failed) > 0 {
		return fmt.Errorf("the audit failed: %s", strings.Join(failed, ", "))
	}
	return nil
}

func (a *app) writeCheck(sheet *term.Sheet, check report.Check, named bool) {
	if check.Count == 0 {
		sheet.Linef("%s: none", check.Title)
		return
	}
	sheet.Linef("%s: %s. %s", check.Title, term.Number(check.Count), check.Advice)
	for _, finding := range check.Findings {
		if finding.Rank > 0 {
			sheet.Linef("  %s  (rank %s)", finding.URL, finding.Rank)
		} else {
			sheet.Linef("  %s", finding.URL)
		}
		if finding.Target != "" {
			sheet.Linef("    %s %s", strings.ToLower(check.Headings[1]), finding.Target)
		}
		if finding.Detail != "" {
			sheet.Linef("    %s", finding.Detail)
		}
	}
	if left := check.Count - len(check.Findings); left > 0 {
		more := "audit " + check.Name
		if named {
			more = "export " + check.Name + " --format csv"
		}
		sheet.Linef("  and %s more: %s", term.Number(left), a.invocation(more))
	}
	sheet.Linef("")
}

func (a *app) printHosts(cmd *cobra.Command, db *storage.DB) error {
	hosts, err := report.Hosts(cmd.Context(), db)
	if err != nil {
		return err
	}
	sheet := term.NewSheet(cmd.OutOrStdout())
	writeFirst(sheet, "Hosts:", "lrrrrr", hosts, func(h report.Host) []any {
		return []any{
			h.Name, term.Count(h.Pages, "URL", "URLs"), term.Count(h.Documents, "document", "documents"),
			term.Count(h.Copies, "copy", "copies"), term.Count(h.Redirects, "redirect", "redirects"), term.Count(h.Errors, "error", "errors"),
		}
	})
	return sheet.Flush()
}
