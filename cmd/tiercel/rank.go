package main

import (
	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

func rankCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "rank",
		GroupID: groupMaintain,
		Short:   "Run the rank job: PageRank, then elections, then layers",
		Long: `Run the rank job without fetching: PageRank, then elections, then layers.
Every crawl ends with it, so it is needed only to apply new settings, which stay
with the crawl.`,
		Example:     `  tiercel rank --set dedup.switch_ratio=1.1`,
		Args:        cobra.NoArgs,
		Annotations: readsSettings(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			elections, err := crawler.Rank(cmd.Context(), a.setup())
			if err != nil {
				return err
			}
			return a.print.conclude(map[string]int{"elections": elections},
				"Ranks and layers are up to date; %s changed.", term.Count(elections, "canonical", "canonicals"))
		},
	}
}
