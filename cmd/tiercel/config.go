package main

import (
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

func configCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "config",
		GroupID: groupMaintain,
		Short:   "Print the crawl's settings and where each came from, as commented YAML",
		Long: `Print the settings that the next crawl would have, and where each came from. Without
a crawl, those are the defaults. What this command is given does not stay.`,
		Example: `  tiercel config > my.yaml
  tiercel config --set layers.daily.interval=12h`,
		Args:        cobra.NoArgs,
		Annotations: readsSettings(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			run, err := a.settings(cmd.Context())
			if err != nil {
				return err
			}
			lost := run.Lost()
			if len(lost) > 0 {
				a.log.Warn("the crawl also has values for " + strings.Join(lost, ", ") + ", which are not stored and so not shown")
			}
			if !a.print.json {
				_, err := cmd.OutOrStdout().Write(run.YAML())
				return err
			}
			var tree map[string]any
			if err := yaml.Unmarshal(run.YAML(), &tree); err != nil {
				return err
			}
			tree["x-origins"] = origins(run) // a config may have keys that start with x-
			return printJSON(cmd.OutOrStdout(), tree)
		},
	}
}

// origins returns, for each key that was given, whether a flag or the file gave it.
func origins(run *config.Run) map[string]config.Origin {
	byKey := map[string]config.Origin{}
	for _, key := range config.Keys() {
		if run.Origin(key) != config.ByDefault {
			byKey[key] = run.Origin(key)
		}
	}
	return byKey
}
