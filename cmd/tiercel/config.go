package main

import (
	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"
)

func configCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "config",
		GroupID: groupMaintain,
		Short:   "Print the settings in force, as commented YAML",
		Example: `  tiercel config > ` + defaultConfig + `
  tiercel config --set layers.daily.interval=12h`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !a.print.json {
				_, err := cmd.OutOrStdout().Write(a.settings.YAML())
				return err
			}
			var tree map[string]any
			if err := yaml.Unmarshal(a.settings.YAML(), &tree); err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), tree)
		},
	}
}
