package main

import (
	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/version"
)

const (
	defaultDatabase = "tiercel.db"
	defaultConfig   = "tiercel.yaml"
)

// The groups of commands in the help.
const (
	groupCrawl    = "crawl"
	groupInspect  = "inspect"
	groupMaintain = "maintain"
)

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "tiercel",
		Short: "A web crawler with duplicate detection built in",
		Long: `Tiercel crawls sites into one SQLite file. It groups pages of the same content
into classes with one canonical each, ranks them, and keeps them fresh.`,
		Example: `  tiercel demo
  tiercel crawl https://example.com/
  tiercel dupes`,
		Version:           version.String(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.start,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.database, "db", defaultDatabase, "the crawl's SQLite `file`")
	flags.StringVar(&a.configFile, "config", "", "a YAML `file` of settings (default: the crawl's last one, or else "+defaultConfig+")")
	flags.Var(settingFlag{set: &a.set}, "set", "override a setting, as `key=value`; may be repeated")
	flags.StringSliceVar(&a.unset, "unset", nil, "drop what the flags of earlier runs gave a `key`; may be repeated")
	flags.BoolVar(&a.print.json, "json", false, "print one JSON object a line")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log every request")
	cobra.CheckErr(root.RegisterFlagCompletionFunc("set", completeSetting))

	root.AddGroup(
		&cobra.Group{ID: groupCrawl, Title: "Crawl:"},
		&cobra.Group{ID: groupInspect, Title: "Look at a crawl, also while it runs:"},
		&cobra.Group{ID: groupMaintain, Title: "Tune and maintain:"},
	)
	root.AddCommand(
		crawlCommand(a), fetchCommand(a), addCommand(a), removeCommand(a), workerCommand(a), demoCommand(a),

		statusCommand(a), dupesCommand(a), explainCommand(a), historyCommand(a), diffCommand(a), auditCommand(a), compareCommand(a),
		searchCommand(a), sqlCommand(a), changesCommand(a), exportCommand(a), serveCommand(a), mcpCommand(a),

		configCommand(a), simulateCommand(a), rankCommand(a), rebuildCommand(a), checkCommand(a), backupCommand(a),
	)
	return root
}

func completeSetting(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	keys := config.Keys()
	for i := range keys {
		keys[i] += "="
	}
	return keys, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
