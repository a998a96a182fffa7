package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

func addCommand(a *app) *cobra.Command {
	var seedFile string
	cmd := &cobra.Command{
		Use:     "add [URL...]",
		GroupID: groupCrawl,
		Short:   "Add seeds to a crawl, before it begins or while it runs",
		Long: `Add seeds to a crawl, which is made if there is none. A running crawl takes them
within a second; otherwise the next one does.`,
		Example: `  tiercel add https://example.org/
  tiercel add --seeds more.txt`,
		Annotations: readsSettings(),
		RunE: func(cmd *cobra.Command, urls []string) error {
			var list io.Reader
			if seedFile != "" {
				file, err := openInput(cmd, "seeds", seedFile)
				if err != nil {
					return err
				}
				defer file.Close()
				list = file
			} else if len(urls) == 0 {
				return usagef("give a URL or --seeds")
			}
			added, err := crawler.AddSeeds(cmd.Context(), a.setup(), urls, list)
			if err != nil {
				return err
			}
			return a.print.conclude(map[string]int{"added": added}, "Added %s.", term.Count(added, "seed", "seeds"))
		},
	}
	cmd.Flags().StringVar(&seedFile, "seeds", "", "a text or CSV `file` of seeds; - reads standard input")
	return cmd
}
