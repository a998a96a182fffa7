package main

import (
	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

func rebuildCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "rebuild",
		GroupID: groupMaintain,
		Short:   "Redo main text and classes from the stored bodies",
		Long: `Redo main text, links and classes from the stored bodies under the current
settings, without fetching. What it is given stays with the crawl. Canonicals stay
where the rules allow. If it is interrupted, the next crawl or rank job finishes it.`,
		Example: `  tiercel rebuild --set dedup.near_threshold=0.95
  tiercel rebuild --set content.exclude=.comments`,
		Args:        cobra.NoArgs,
		Annotations: readsSettings(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			pages, err := crawler.Rebuild(cmd.Context(), a.setup())
			if err != nil {
				return err
			}
			return a.print.conclude(map[string]int{"pages": pages},
				"Analysed %s again. See the classes with: %s", term.Count(pages, "page", "pages"), a.print.invocation("dupes"))
		},
	}
}
