package main

import (
	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

func removeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "remove URL...",
		GroupID: groupCrawl,
		Short:   "Forget seeds, and the pages that only they led to",
		Long: `Forget seeds, and the pages that only they led to, also while a crawl runs. Those
pages lose their content, and their documents are listed as removed in the changes.
A page that another seed leads to stays.`,
		Example: `  tiercel sql 'SELECT * FROM seeds'
  tiercel remove https://example.org/`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, urls []string) error {
			done, err := crawler.RemoveSeeds(cmd.Context(), a.setup(), urls)
			if err != nil {
				return err
			}
			pages := "See which documents went with: " + a.print.invocation("changes --since 5m")
			if !done {
				pages = "The running crawl drops the pages within seconds."
			}
			return a.print.conclude(map[string]int{"removed": len(urls)}, "Removed %s. %s", term.Count(len(urls), "seed", "seeds"), pages)
		},
	}
}
