package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func diffCommand(a *app) *cobra.Command {
	var from, to int
	cmd := &cobra.Command{
		Use:     "diff URL [URL]",
		GroupID: groupInspect,
		Short:   "Show a page's last change, or what separates two versions or two pages",
		Long: `Compare the main text of two pages, or of one page before and after its last
change. A paragraph is marked - if removed, + if added and ~ if edited; in an
edited one, [-these words-] became {+those+}.`,
		Example: `  tiercel diff example.com/story example.com/print/story
  tiercel diff example.com/prices
  tiercel diff example.com/prices --from 2 --to 5`,
		Args: func(cmd *cobra.Command, urls []string) error {
			if len(urls) < 1 || len(urls) > 2 {
				return usagef("give one URL for its last change, or two to compare")
			}
			for flag, version := range map[string]int{"from": from, "to": to} {
				given := cmd.Flags().Changed(flag)
				if given && len(urls) == 2 {
					return usagef("--from and --to are versions of one URL, not of two")
				} else if given && version < 1 {
					return usagef("there is no version %d for --%s; a document's first version is 1", version, flag)
				}
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, urls []string) error {
			return a.withDB(cmd.Context(), func(db *storage.DB) error {
				comparison, err := compare(cmd.Context(), db, urls, from, to)
				if err != nil {
					return err
				}
				return a.print.report(comparison, func(sheet *term.Sheet) { writeComparison(sheet, comparison) })
			})
		},
	}
	cmd.Flags().IntVar(&from, "from", 0, "the older `version`, as history lists it (default: the one before --to)")
	cmd.Flags().IntVar(&to, "to", 0, "the newer `version` (default: the latest)")
	return cmd
}

func compare(ctx context.Context, db *storage.DB, urls []string, from, to int) (report.Comparison, error) {
	var ids []int64
	for _, url := range urls {
		page, err := report.Find(ctx, db, url)
		if err != nil {
			return report.Comparison{}, err
		}
		if from != 0 || to != 0 {
			return report.CompareVersions(ctx, db, page, from, to)
		}
		ids = append(ids, page.ID)
	}
	if len(ids) == 1 || ids[0] == ids[1] {
		return report.LastChange(ctx, db, ids[0])
	}
	return report.Compare(ctx, db, ids[0], ids[1])
}

func writeComparison(sheet *term.Sheet, c report.Comparison) {
	switch {
	case c.From != nil && c.Same:
		sheet.Linef("Versions %d and %d of %s are the same.", c.From.Number, c.To.Number, c.Old)
	case c.From != nil:
		sheet.Linef("--- %s  version %d, %s UTC", c.Old, c.From.Number, c.From.At.Format(time.DateTime))
		sheet.Linef("+++ %s  version %d, %s UTC", c.New, c.To.Number, c.To.At.Format(time.DateTime))
	case c.Same && c.Old == c.New:
		sheet.Linef("No change in the main text of %s is stored. To compare it with another page, name both.", c.Old)
	case c.Same:
		sheet.Linef("%s and %s have the same main text.", c.Old, c.New)
	case c.Old == c.New:
		sheet.Linef("--- %s  before", c.Old)
		sheet.Linef("+++ %s  as seen %s", c.New, c.ChangedAt.Relative(time.Now()))
	default:
		sheet.Linef("--- %s", c.Old)
		sheet.Linef("+++ %s", c.New)
	}
	for _, line := range c.Lines() {
		sheet.Wrap(line.Sign, line.Text)
	}
}
