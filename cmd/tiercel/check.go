package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func checkCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "check",
		GroupID: groupMaintain,
		Short:   "Verify the file and every invariant of the crawl",
		Long: `Verify the file, the stored bodies and every invariant of the crawl, and exit
with 1 if anything is wrong. It changes nothing, and may run during a crawl.`,
		Example: `  tiercel check --db backup.db`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withDB(cmd.Context(), func(db *storage.DB) error {
				problems, err := db.Check(cmd.Context())
				for _, problem := range problems {
					err = cmp.Or(err, a.print.conclude(map[string]any{"ok": false, "problem": problem}, "%s", term.Safe(problem)))
				}
				if err != nil {
					return err
				}
				if len(problems) > 0 {
					return fmt.Errorf("%s is not sound; `tiercel crawl --refresh` mends bodies, "+
						"`tiercel rebuild` texts, classes and documents, and a backup anything else", a.database)
				}
				return a.print.conclude(map[string]bool{"ok": true}, "%s is sound.", a.database)
			})
		},
	}
}
