// Package export writes a crawl out in other formats. Each export reads its
// rows with one statement, so it streams and still shows a single moment of a
// running crawl.
package export

import (
	"context"
	"io"
	"log/slog"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Exporter exports one crawl.
type Exporter struct {
	DB *storage.DB
	// Log gets warnings about what a format cannot hold.
	Log *slog.Logger
	// Style applies to all Markdown.
	Style corpus.Style
}

// Views returns the names of the public views.
func (e Exporter) Views(ctx context.Context) ([]string, error) {
	var names string
	err := scan.First(ctx, e.DB, `
		SELECT group_concat(name, ' ' ORDER BY name) FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*'`,
		nil, &names)
	return strings.Fields(names), err
}

// headerValue returns the first value under a canonical name in a stored header, or "".
func headerValue(header, name string) string {
	for line := range strings.Lines(header) {
		if value, ok := strings.CutPrefix(line, name+":"); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// IsGzip reports whether a file's name asks for compression.
func IsGzip(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

// WriteFile writes a file whole or not at all, compressed if its name asks for it.
func WriteFile(path string, fill func(io.Writer) error) error {
	if !IsGzip(path) {
		return atomicfile.Write(path, fill)
	}
	return atomicfile.Write(path, func(out io.Writer) error {
		compressed := gzip.NewWriter(out)
		if err := atomicfile.Buffer(compressed, fill); err != nil {
			return err
		}
		return compressed.Close()
	})
}
