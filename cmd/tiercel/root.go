package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/version"
	"github.com/tiercel-crawler/tiercel/storage"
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

// app holds what all commands share.
type app struct {
	console *console
	log     *slog.Logger

	// The common flags.
	database   string
	configFile string
	set        []string
	json       bool
	verbose    bool

	// Set before a command runs. An error before that is one of usage.
	started  bool
	settings *config.Config
}

func (a *app) rootCommand() *cobra.Command {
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
	flags.StringVar(&a.configFile, "config", "", "a YAML `file` of settings (default: "+defaultConfig+", if there is one)")
	flags.Var(settingFlag{set: &a.set}, "set", "override a setting, as `key=value`; may be repeated")
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log every request")
	cobra.CheckErr(root.RegisterFlagCompletionFunc("set", completeSetting))

	root.AddGroup(
		&cobra.Group{ID: groupCrawl, Title: "Crawl:"},
		&cobra.Group{ID: groupInspect, Title: "Look at a crawl, also while it runs:"},
		&cobra.Group{ID: groupMaintain, Title: "Tune and maintain:"},
	)
	root.AddCommand(
		a.crawlCommand(), a.addCommand(), a.removeCommand(), a.workerCommand(), a.demoCommand(),

		a.statusCommand(), a.dupesCommand(), a.explainCommand(), a.historyCommand(), a.diffCommand(), a.auditCommand(), a.compareCommand(),
		a.searchCommand(), a.sqlCommand(), a.changesCommand(), a.exportCommand(), a.serveCommand(), a.mcpCommand(),

		a.configCommand(), a.simulateCommand(), a.rankCommand(), a.rebuildCommand(), a.checkCommand(), a.backupCommand(),
	)
	return root
}

// start loads the settings, so that every command refuses bad ones before it writes anything.
func (a *app) start(cmd *cobra.Command, _ []string) (err error) {
	if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return err // cobra would only check these later
	}
	if a.database == "" {
		return usagef("--db needs the name of a file")
	}
	a.started = true
	if a.verbose {
		a.console.level.Set(slog.LevelDebug)
	}
	// Looking at a crawl needs no settings, and must work while their file is being edited.
	if _, err := os.Stat(defaultConfig); a.configFile == "" && err == nil && cmd.GroupID != groupInspect {
		a.configFile = defaultConfig
	}
	a.settings, err = config.Load(config.Source{File: a.configFile, Set: a.set})
	return err
}

// warnOfForgottenConfig is for commands that apply the layers' settings to a
// crawl, in case the crawl's own config was left out.
func (a *app) warnOfForgottenConfig(ctx context.Context) error {
	if a.configFile != "" {
		return nil
	}
	return a.withDB(ctx, func(db *storage.DB) error {
		stored, err := storage.StoredSettings(ctx, db)
		given := a.settings.Changed(config.Default())
		keys := slices.DeleteFunc(stored.Changed(config.Default()), func(key string) bool {
			return !strings.HasPrefix(key, "layers.") || slices.Contains(given, key)
		})
		if err == nil && len(keys) > 0 {
			a.log.Warn("using the defaults of " + strings.Join(keys, ", ") + ", which the crawl had set; give its --config to use those")
		}
		return err
	})
}

func completeSetting(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	keys := config.Keys()
	for i := range keys {
		keys[i] += "="
	}
	return keys, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

func (a *app) setup() crawler.Setup {
	return crawler.Setup{Database: a.database, ConfigFile: a.configFile, Set: a.set, Logger: a.log}
}

// withDB runs a command that reads the crawl.
func (a *app) withDB(ctx context.Context, read func(*storage.DB) error) error {
	db, err := storage.Open(ctx, a.database)
	if err != nil {
		return err
	}
	return cmp.Or(read(db), db.Close())
}
