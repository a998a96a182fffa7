package main

import (
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/export"
)

func (a *app) changesCommand() *cobra.Command {
	var (
		since, format string
		content       bool
	)
	cmd := &cobra.Command{
		Use:     "changes",
		GroupID: groupInspect,
		Short:   "List the documents that were added, changed or removed",
		Long: `List the documents that were added, changed or removed, in order.
To follow a crawl, start with --since 0, and then give the cursor of the last
line that you got. A cursor older than the kept history is an error.`,
		Example: `  tiercel changes --since 24h
  tiercel changes --since 2026-03-01
  tiercel changes --since 1207 --content --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			layout, err := a.rowLayout(format)
			if err != nil {
				return err
			}
			feed, err := parseSince(since, time.Now())
			if err != nil {
				return err
			}
			feed.Content = content
			return a.printRows(cmd, func(e export.Exporter, out io.Writer) (int, error) {
				return e.Changes(cmd.Context(), out, feed, layout)
			})
		},
	}
	cmd.Flags().StringVar(&since, "since", "0", "a `cursor`, a time in UTC, or a duration such as 24h")
	cmd.Flags().BoolVar(&content, "content", false, "add each document's present title and text")
	addLayoutFlag(cmd, &format)
	return cmd
}

func parseSince(text string, now time.Time) (export.Feed, error) {
	if cursor, err := strconv.ParseInt(text, 10, 64); err == nil && cursor >= 0 {
		return export.Feed{Cursor: cursor}, nil
	}
	if ago, err := config.ParseDuration(text); err == nil && ago > 0 {
		return export.Feed{From: now.Add(-ago)}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", time.DateOnly} {
		if from, err := time.Parse(layout, text); err == nil {
			return export.Feed{From: from}, nil
		}
	}
	return export.Feed{}, usagef("--since takes a cursor such as 1207, a time such as 2026-03-01 or a duration such as 24h, not %q", text)
}
