package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/storage"
)

// baselineFlags names an earlier crawl, and how its URLs translate to the present one's.
type baselineFlags struct {
	path     string
	mappings []string
}

func (f *baselineFlags) addMapFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.mappings, "map", nil, "take the earlier crawl's URLs under one origin for those under another, as `OLD=NEW`; may be repeated")
}

// withBaseline runs a command on the crawl and an earlier one, which is nil if none is named.
func (a *app) withBaseline(ctx context.Context, f baselineFlags, run func(*storage.DB, *audit.Baseline) error) error {
	var baseline audit.Baseline
	for _, text := range f.mappings {
		mapping, err := audit.ParseMapping(text)
		if err != nil {
			return usagef("--map: %w", err)
		}
		baseline.Mappings = append(baseline.Mappings, mapping)
	}
	switch {
	case f.path == "" && len(f.mappings) > 0:
		return usagef("--map needs --baseline")
	case f.path == "":
		return a.withDB(ctx, func(db *storage.DB) error { return run(db, nil) })
	case sameFile(f.path, a.database):
		return usagef("%s is the crawl itself; keep an earlier one with `tiercel backup`, or name the new one with --db", f.path)
	}
	return a.withDB(ctx, func(db *storage.DB) (err error) {
		if baseline.DB, err = storage.Open(ctx, f.path); err != nil {
			// Not wrapped, or a missing file would bring the advice to start a crawl.
			return fmt.Errorf("the earlier crawl: %s", err.Error())
		}
		caveats, err := baseline.Caveats(ctx, db)
		for _, caveat := range caveats {
			a.log.Warn(caveat)
		}
		if err == nil {
			err = run(db, &baseline)
		}
		return cmp.Or(err, baseline.DB.Close())
	})
}
