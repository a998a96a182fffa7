package main

import (
	"context"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/export"
	"github.com/tiercel-crawler/tiercel/storage"
)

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

// refuseDatabase fails if writing path would harm the crawl, under whatever name it is reached.
func refuseDatabase(database, path string) error {
	resolved := func(path string) string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		return path
	}
	database = resolved(database)
	for _, suffix := range []string{"", "-wal", "-shm", "-journal", ".lock"} {
		if sameFile(path, database+suffix) ||
			sameFile(filepath.Dir(path), filepath.Dir(database)) && filepath.Base(path) == filepath.Base(database)+suffix {
			return usagef("%s belongs to the crawl itself; name another file", path)
		}
	}
	return nil
}
