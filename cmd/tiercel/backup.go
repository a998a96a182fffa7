package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func backupCommand(a *app) *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:     "backup FILE",
		GroupID: groupMaintain,
		Short:   "Copy the crawl to a file, also while it runs",
		Long: `Copy the crawl, as of one moment, to a single compact file. The file appears
only once it is whole. To use it, name it with --db.`,
		Example: `  tiercel backup monday.db
  tiercel backup --force /mnt/backups/crawl.db`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" || args[0] == "-" {
				return usagef("give the name of one file for the copy")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[0]
			if err := refuseDatabase(a.database, path); err != nil {
				return err
			}
			if info, err := os.Lstat(path); err == nil && !info.IsDir() && !force {
				return fmt.Errorf("%s exists; give --force to replace it", path)
			}
			err := a.withDB(cmd.Context(), func(db *storage.DB) error { return db.Backup(cmd.Context(), path) })
			if err != nil {
				return err
			}
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			return a.print.conclude(map[string]any{"file": path, "bytes": info.Size()},
				"Copied the crawl to %s (%.1f MiB).", term.Safe(path), float64(info.Size())/(1<<20))
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace FILE if it exists")
	return cmd
}
