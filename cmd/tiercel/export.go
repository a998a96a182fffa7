package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/corpus"
	"github.com/tiercel-crawler/tiercel/internal/export"
	"github.com/tiercel-crawler/tiercel/internal/term"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const exportFormats = "jsonl csv markdown chunks sitemap warc"

// exportJob is what the export command was asked for.
type exportJob struct {
	view, format, baseURL string
	path                  string // "" for stdout
	stdout                io.Writer
	withMarkdown          bool
	markdownFlags
}

func exportCommand(a *app) *cobra.Command {
	job := exportJob{view: "documents"}
	cmd := &cobra.Command{
		Use:     "export [VIEW]",
		GroupID: groupInspect,
		Short:   "Write the crawl as JSON Lines, CSV, Markdown, chunks, a sitemap or WARC",
		Long: `Write the crawl, as of one moment, in another format. VIEW defaults to documents.

  jsonl, csv   any view; with --markdown, documents or pages with their Markdown and its hash
  markdown     documents or pages: a folder with a file of main content for each
  chunks       documents or pages: JSON Lines of their Markdown, in parts to embed
  sitemap      documents; split into several files where the protocol requires it
  warc         documents or pages: the stored responses

A file appears only once it is whole, and is compressed if its name ends in .gz.`,
		Example: `  tiercel export > documents.jsonl
  tiercel export pages --out pages.csv
  tiercel export --format markdown --out corpus
  tiercel export --format chunks --no-links --out chunks.jsonl
  tiercel export --format sitemap --base-url https://example.com/ --out sitemap.xml
  tiercel export pages --out crawl.warc.gz`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if job.stdout = cmd.OutOrStdout(); len(args) > 0 {
				job.view = strings.ToLower(args[0])
			}
			if err := job.complete(); err != nil {
				return err
			}
			givesChunks := job.format == "chunks"
			givesMarkdown := givesChunks || job.withMarkdown || job.format == "markdown"
			if err := job.check(cmd, givesMarkdown, "--markdown, --format markdown and --format chunks", givesChunks, "--format chunks"); err != nil {
				return err
			}
			if err := refuseDatabase(a.database, job.path); err != nil {
				return err
			}
			if job.format == "sitemap" && atomicfile.IsStdout(job.path) {
				job.path = "" // no parts can lie beside it
			}
			return a.withExporter(cmd.Context(), func(e export.Exporter) error { return runExport(cmd, a, e, job) })
		},
	}
	cmd.Flags().StringVar(&job.format, "format", "", "the `format`: jsonl, csv, markdown, chunks, sitemap or warc (default: by the name of --out, or jsonl)")
	cmd.Flags().StringVarP(&job.path, "out", "o", "", "the `path` of the file, or of the folder for Markdown (default: standard output)")
	cmd.Flags().StringVar(&job.baseURL, "base-url", "", "the `URL` of the folder that will serve a sitemap; it lists only pages under that")
	cmd.Flags().BoolVar(&job.withMarkdown, "markdown", false, "add each document's Markdown and its hash to JSON Lines or CSV")
	job.addTo(cmd)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(strings.Fields(exportFormats), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

// complete fills in the defaults, and refuses what does not go together.
func (j *exportJob) complete() error {
	if j.path == "-" {
		j.path = ""
	}
	j.format = cmp.Or(j.format, formatOfName(j.path))
	switch isRows := j.format == "jsonl" || j.format == "csv"; {
	case j.format == "":
		return usagef("the name %s does not tell the format; give --format jsonl, csv, markdown, chunks, sitemap or warc", j.path)
	case !slices.Contains(strings.Fields(exportFormats), j.format):
		return usagef("--format is jsonl, csv, markdown, chunks, sitemap or warc, not %q", j.format)
	case j.format == "sitemap" && j.view != "documents":
		return usagef("a sitemap lists the documents, not %s", j.view)
	case !isRows && j.view != "documents" && j.view != "pages":
		return usagef("--format %s takes documents or pages, not %s", j.format, j.view)
	case j.withMarkdown && !isRows:
		return usagef("--markdown adds to --format jsonl or csv, not to %s", j.format)
	case j.withMarkdown && j.view != "documents" && j.view != "pages":
		return usagef("--markdown takes documents or pages, not %s", j.view)
	case j.format == "markdown" && j.path == "":
		return usagef("--format markdown needs --out, the folder for its files")
	case j.format == "warc" && j.path == "" && isTerminal(j.stdout):
		return usagef("a WARC file is not for a terminal; give --out")
	case j.format != "sitemap" && j.baseURL != "":
		return usagef("--base-url is only for --format sitemap")
	}
	if info, err := os.Stat(j.path); j.format == "sitemap" && err == nil && info.IsDir() {
		j.path = filepath.Join(j.path, "sitemap.xml")
	}
	if j.baseURL != "" {
		base, err := weburl.NewNormalizer(nil).Parse(j.baseURL)
		if err != nil {
			return usagef("--base-url %s: %w", j.baseURL, err)
		}
		j.baseURL = strings.TrimSuffix(base, "/") + "/"
	}
	return nil
}

// formatOfName returns "" for a name that promises some other format.
func formatOfName(path string) string {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case "", ".jsonl", ".ndjson", ".json":
		return "jsonl"
	case ".csv":
		return "csv"
	case ".xml":
		return "sitemap"
	case ".warc":
		return "warc"
	}
	return ""
}

func runExport(cmd *cobra.Command, a *app, e export.Exporter, job exportJob) error {
	e.Style = job.style
	if job.format == "markdown" {
		tally, err := e.Markdown(cmd.Context(), job.path, job.pages())
		if err != nil {
			return err
		}
		return a.print.conclude(tally, "Wrote %s in %s; %s unchanged, %s removed.", term.Count(tally.Written, "file", "files"),
			term.Safe(job.path), term.Number(tally.Unchanged), term.Number(tally.Removed))
	}
	count, err := job.write(cmd.Context(), e)
	if err != nil || job.path == "" || atomicfile.IsStdout(job.path) {
		return err
	}
	one, many := "page", "pages"
	switch job.format {
	case "jsonl", "csv":
		one, many = "row", "rows"
	case "chunks":
		one, many = "chunk", "chunks"
	}
	return a.print.conclude(map[string]int{"written": count}, "Wrote %s to %s.", term.Count(count, one, many), term.Safe(job.path))
}

func (j *exportJob) pages() corpus.Selection {
	if j.view == "pages" {
		return corpus.AllPages
	}
	return corpus.Documents
}

// write exports to one file or stream, and returns the number of rows or pages.
func (j *exportJob) write(ctx context.Context, e export.Exporter) (count int, err error) {
	switch j.format {
	case "sitemap":
		return e.Sitemap(ctx, export.Sitemap{Path: j.path, Out: j.stdout, Base: j.baseURL})
	case "warc":
		err = j.fill(atomicfile.Write, func(out io.Writer) error {
			count, err = e.WARC(ctx, out, j.pages(), export.IsGzip(j.path))
			return err
		})
		return count, err
	}
	views, err := e.Views(ctx)
	if err != nil {
		return 0, err
	}
	if !slices.Contains(views, j.view) {
		return 0, usagef("there is no view %q; the views are %s", j.view, strings.Join(views, ", "))
	}
	layout := export.JSONLines
	if j.format == "csv" {
		layout = export.CSV
	}
	err = j.fill(export.WriteFile, func(out io.Writer) error {
		switch {
		case j.format == "chunks":
			count, err = e.Chunks(ctx, out, j.pages(), j.chunkSize)
		case j.withMarkdown:
			count, err = e.WithMarkdown(ctx, out, j.pages(), layout)
		default:
			count, err = e.Query(ctx, out, `SELECT * FROM "`+j.view+`"`, layout)
		}
		return err
	})
	return count, err
}

// fill writes to standard output, or else through toFile.
func (j *exportJob) fill(toFile func(string, func(io.Writer) error) error, content func(io.Writer) error) error {
	if j.path == "" {
		return atomicfile.Buffer(j.stdout, content)
	}
	return toFile(j.path, content)
}
