package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func dupesCommand(a *app) *cobra.Command {
	const defaultLimit = 20
	var limit int
	cmd := &cobra.Command{
		Use:     "dupes [URL]",
		GroupID: groupInspect,
		Short:   "List the classes of pages with the same content",
		Long: `List the classes that have copies, or the class of one URL. Each copy is shown
with its similarity to the canonical, and its PageRank. A copy that is noindex or
names its canonical is handled. Classes with other copies come first, and of
those the largest.`,
		Example: `  tiercel dupes
  tiercel dupes example.com/print/story
  tiercel dupes --json | jq -r '.copies[].url'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, urls []string) error {
			if limit < 0 {
				return usagef("--limit must be 0 or more")
			}
			if !cmd.Flags().Changed("limit") && (a.print.json || len(urls) > 0) {
				limit = 0
			}
			return a.withDB(cmd.Context(), func(db *storage.DB) error {
				if len(urls) > 0 {
					return a.print.class(cmd.Context(), db, urls[0], report.Window{Limit: limit})
				}
				return a.print.classes(cmd.Context(), db, report.Window{Limit: limit})
			})
		},
	}
	cmd.Flags().IntVar(&limit, "limit", defaultLimit, "show at most `N` classes, and N copies of each; 0, as with --json or a URL, shows all")
	return cmd
}

func (p printer) class(ctx context.Context, db *storage.DB, url string, copies report.Window) error {
	page, err := report.Find(ctx, db, url)
	if err != nil {
		return err
	}
	class, err := report.ClassOf(ctx, db, page.ID, copies)
	if err != nil {
		return err
	}
	return p.report(class, func(sheet *term.Sheet) {
		if class.Size == 1 {
			sheet.Linef("%s has no copies.", page.URL)
			return
		}
		p.writeClass(sheet, class)
		sheet.Headingf("%s", class.Why)
	})
}

func (p printer) classes(ctx context.Context, db *storage.DB, window report.Window) error {
	sheet, shown := term.NewSheet(p.out), 0
	for class, err := range report.Classes(ctx, db, window, window) {
		if err == nil && p.json {
			err = printJSON(p.out, class)
		} else if err == nil {
			p.writeClass(sheet, class)
			sheet.Linef("")
		}
		if err != nil {
			return err
		}
		shown++
	}
	content, err := report.ReadContent(ctx, db)
	if err != nil || p.json {
		return err
	}
	sheet.Linef("The crawl holds %s, %s.", term.Count(content.Documents, "document", "documents"), describeCopies(content))
	if left := content.Shared - shown; left > 0 {
		sheet.Linef("%s left out; see all with: %s", term.Count(left, "more class is", "more classes are"), p.invocation("dupes --limit 0"))
	}
	return sheet.Flush()
}

func (p printer) writeClass(sheet *term.Sheet, class report.Class) {
	sheet.Linef("%s, class %s  %s", term.Count(class.Size, "page", "pages"), class.Code, class.Canonical.Title)
	rows := [][]any{{"canonical", "", "rank", class.Canonical.Rank, class.Canonical.URL}}
	for _, page := range class.Copies {
		url := page.URL
		if page.Handled {
			url += "  (handled)"
		}
		rows = append(rows, []any{page.Duplicate, page.Likeness(), "rank", page.Rank, url})
	}
	sheet.Table("lrlrl", rows)
	if left := class.Size - len(rows); left > 0 {
		sheet.Linef("  and %s more: %s", term.Number(left), p.invocation("dupes "+shellWord(class.Canonical.URL)))
	}
}
