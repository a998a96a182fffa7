package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func addCommand(a *app) *cobra.Command {
	var seedFile string
	cmd := &cobra.Command{
		Use:     "add [URL...]",
		GroupID: groupCrawl,
		Short:   "Add seeds to a crawl, also while it runs",
		Long:    "Add seeds to a crawl. A running crawl takes them within a second; otherwise the next one does.",
		Example: `  tiercel add https://example.org/
  tiercel add --seeds more.txt`,
		Annotations: readsSettings(),
		RunE: func(cmd *cobra.Command, urls []string) error {
			list := seeds.List{Args: urls, Report: func(err error) { a.log.Warn("skipped a seed: " + err.Error()) }}
			if seedFile != "" {
				file, err := openInput(cmd, "seeds", seedFile)
				if err != nil {
					return err
				}
				defer file.Close()
				list.File = file
			} else if len(urls) == 0 {
				return usagef("give a URL or --seeds")
			}
			run, err := a.settings(cmd.Context())
			if err != nil {
				return err
			}
			return a.withDB(cmd.Context(), func(db *storage.DB) error {
				added, err := storage.LeaveSeeds(cmd.Context(), db, list.All(run.SeedNormalizer()))
				if err = cmp.Or(err, list.Err()); err != nil {
					return err
				}
				if added == 0 {
					return errors.New("none of the seeds is a usable URL")
				}
				return a.print.conclude(map[string]int{"added": added}, "Added %s.", term.Count(added, "seed", "seeds"))
			})
		},
	}
	cmd.Flags().StringVar(&seedFile, "seeds", "", "a text or CSV `file` of seeds; - reads standard input")
	return cmd
}
