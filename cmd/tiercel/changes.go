package main

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/internal/query/export"
)

// changesJob is what the changes command was asked for.
type changesJob struct {
	since, format           string
	content, chunks, follow bool
	markdownFlags
}

func changesCommand(a *app) *cobra.Command {
	var job changesJob
	cmd := &cobra.Command{
		Use:     "changes",
		GroupID: groupInspect,
		Short:   "List the documents that were added, changed or removed",
		Long: `List the documents that were added, changed or removed, in order.
To follow a crawl, start with --since 0, and then give the cursor of the last
line that you got. A cursor older than the kept history is an error.
--content and --chunks also give the variants: what each near copy adds to its
canonical, which copy_of names. --no-variants leaves them out.
With --follow, it goes on printing what any crawl stores, until Ctrl-C.`,
		Example: `  tiercel changes --since 24h
  tiercel changes --since now --follow
  tiercel changes --since 1207 --content --json
  tiercel changes --since 1207 --chunks --json --follow`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runChanges(cmd, a, job) },
	}
	cmd.Flags().StringVar(&job.since, "since", "0", "a `cursor`, a time in UTC, a duration such as 24h, or now")
	cmd.Flags().BoolVarP(&job.follow, "follow", "f", false, "go on printing changes as they are stored")
	cmd.Flags().BoolVar(&job.content, "content", false, "add each document's present title, text and Markdown, its hash, and its path in a Markdown export")
	cmd.Flags().BoolVar(&job.chunks, "chunks", false, "like --content, and add the document's chunks; needs --json")
	job.addTo(cmd)
	addLayoutFlag(cmd, &job.format)
	return cmd
}

func runChanges(cmd *cobra.Command, a *app, job changesJob) error {
	layout, err := a.print.rowLayout(job.format)
	if err != nil {
		return err
	}
	since, err := changelog.ParsePosition(job.since, time.Now())
	if err != nil {
		return usagef("--since %w", err)
	}
	format := export.ChangeFormat{Layout: layout, Live: job.follow, Content: job.content || job.chunks}
	if err := job.check(cmd, format.Content, "--content and --chunks", job.chunks, "--chunks"); err != nil {
		return err
	}
	format.Pages, since.WithVariants = job.corpus(), format.Content && !job.noVariants
	if job.chunks {
		format.ChunkSize = job.chunkSize
		if layout != export.JSONLines {
			return usagef("--chunks gives a list in each line, so it needs --json")
		}
	}

	ctx := cmd.Context()
	if !job.follow {
		return a.printRows(cmd, func(e export.Exporter, out io.Writer) (int, error) {
			e.Style = job.style
			return e.Changes(ctx, out, changelog.Read(ctx, e.DB, since), format)
		})
	}
	return a.withExporter(ctx, func(e export.Exporter) error {
		e.Style = job.style
		if _, err := e.Changes(ctx, cmd.OutOrStdout(), changelog.Follow(ctx, e.DB, a.database, since), format); ctx.Err() == nil {
			return err
		}
		return nil // Ctrl-C is how following ends
	})
}
