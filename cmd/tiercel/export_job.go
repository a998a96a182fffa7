package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/internal/query/export"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const exportFormats = "jsonl csv markdown chunks sitemap warc graphml"

// exportJob is what the export command was asked for.
type exportJob struct {
	view, format, baseURL string
	path                  string // "" for stdout
	stdout                io.Writer
	withMarkdown          bool
	markdownFlags
}

// complete fills in the defaults, and refuses what does not go together.
func (j *exportJob) complete() error {
	if j.path == "-" {
		j.path = ""
	}
	j.format = cmp.Or(j.format, formatOfName(j.path))
	if j.view == "" && j.format == "graphml" {
		j.view = "links"
	}
	j.view = cmp.Or(j.view, "documents")
	if err := j.checkFormat(); err != nil {
		return err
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

func (j *exportJob) checkFormat() error {
	formats := strings.ReplaceAll(exportFormats, " ", ", ")
	isRows, ofPages := j.format == "jsonl" || j.format == "csv", j.view == "documents" || j.view == "pages"
	switch {
	case j.format == "":
		return usagef("the name %s does not tell the format; give --format with one of %s", j.path, formats)
	case !slices.Contains(strings.Fields(exportFormats), j.format):
		return usagef("--format is one of %s, not %q", formats, j.format)
	case j.format == "sitemap" && j.view != "documents":
		return usagef("a sitemap lists the documents, not %s", j.view)
	case j.format == "graphml" && j.view != "links":
		return usagef("--format graphml takes links, not %s", j.view)
	case !isRows && j.format != "graphml" && !ofPages:
		return usagef("--format %s takes documents or pages, not %s", j.format, j.view)
	case j.withMarkdown && !isRows:
		return usagef("--markdown adds to --format jsonl or csv, not to %s", j.format)
	case j.withMarkdown && !ofPages:
		return usagef("--markdown takes documents or pages, not %s", j.view)
	case j.format == "markdown" && j.path == "":
		return usagef("--format markdown needs --out, the folder for its files")
	case j.format == "warc" && j.path == "" && isTerminal(j.stdout):
		return usagef("a WARC file is not for a terminal; give --out")
	case j.format != "sitemap" && j.baseURL != "":
		return usagef("--base-url is only for --format sitemap")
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
	case ".graphml":
		return "graphml"
	}
	return ""
}

func (j *exportJob) pages() corpus.Selection {
	switch {
	case j.view == "pages":
		return corpus.AllPages
	case j.format == "warc":
		return corpus.Documents
	}
	return j.corpus()
}

// write exports to one file or stream, and returns the number of rows, pages or links.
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
		case j.format == "graphml":
			count, err = e.GraphML(ctx, out)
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
