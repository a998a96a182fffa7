package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/report"
	"github.com/tiercel-crawler/tiercel/internal/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "diff URL [URL]",
		GroupID: groupInspect,
		Short:   "Show what separates two pages, or a page's last change",
		Long: `Compare the main text of two pages, or of one page before and after its last
change. A paragraph is marked - if removed, + if added and ~ if edited; in an
edited one, [-these words-] became {+those+}.`,
		Example: `  tiercel diff example.com/story example.com/print/story
  tiercel diff example.com/prices`,
		Args: func(_ *cobra.Command, urls []string) error {
			if len(urls) < 1 || len(urls) > 2 {
				return usagef("give one URL for its last change, or two to compare")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, urls []string) error {
			return a.withDB(cmd.Context(), func(db *storage.DB) error {
				comparison, err := compare(cmd.Context(), db, urls)
				if err != nil {
					return err
				}
				return a.printReport(cmd, comparison, func(sheet *term.Sheet) { writeComparison(sheet, comparison) })
			})
		},
	}
}

func compare(ctx context.Context, db *storage.DB, urls []string) (report.Comparison, error) {
	var ids []int64
	for _, url := range urls {
		page, err := report.Find(ctx, db, url)
		if err != nil {
			return report.Comparison{}, err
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
