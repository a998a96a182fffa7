package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/export"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/storage"
)

// app holds what all commands share.
type app struct {
	console *console
	log     *slog.Logger
	print   printer

	// The common flags.
	database   string
	configFile string
	set        []string
	verbose    bool

	// Set before a command runs. An error before that is one of usage.
	started  bool
	settings *config.Config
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
	a.print.out, a.print.errOut, a.print.database = cmd.OutOrStdout(), cmd.ErrOrStderr(), a.database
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

// warnOfForgottenConfig is for commands that apply settings to a stored crawl, in case the
// crawl's own config was left out. The keys that a command applies start with one of the prefixes.
func (a *app) warnOfForgottenConfig(ctx context.Context, prefixes ...string) error {
	if a.configFile != "" {
		return nil
	}
	return a.withDB(ctx, func(db *storage.DB) error {
		stored, err := storage.StoredSettings(ctx, db)
		given := a.settings.Changed(config.Default())
		keys := slices.DeleteFunc(stored.Changed(config.Default()), func(key string) bool {
			applied := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
			return !applied || slices.Contains(given, key)
		})
		if err == nil && len(keys) > 0 {
			a.log.Warn("using the defaults of " + strings.Join(keys, ", ") + ", which the crawl had set; give its --config to use those")
		}
		return err
	})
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

// withPage runs a command on the page at a URL as it was typed.
func (a *app) withPage(ctx context.Context, url string, read func(*storage.DB, report.Page) error) error {
	return a.withDB(ctx, func(db *storage.DB) error {
		page, err := report.Find(ctx, db, url)
		if err != nil {
			return err
		}
		return read(db, page)
	})
}

func (a *app) withExporter(ctx context.Context, use func(export.Exporter) error) error {
	return a.withDB(ctx, func(db *storage.DB) error { return use(export.Exporter{DB: db, Log: a.log}) })
}

// printRows runs a command whose result is rows on standard output.
func (a *app) printRows(cmd *cobra.Command, write func(export.Exporter, io.Writer) (int, error)) error {
	return a.withExporter(cmd.Context(), func(e export.Exporter) error {
		return atomicfile.Buffer(cmd.OutOrStdout(), func(out io.Writer) error {
			_, err := write(e, out)
			return err
		})
	})
}
