package export

import (
	"context"
	"io"
	"iter"
	"path/filepath"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
)

// ChangeFormat says how entries of the change log are written.
type ChangeFormat struct {
	Layout Layout
	// Live writes each entry as it comes, where a table would hold some back to size its columns.
	Live bool
	// Content adds each document as it is now.
	Content bool
	// Pages is corpus.Documents, or corpus.WithVariants if the entries are also about those.
	Pages corpus.Selection
	// ChunkSize, unless 0, also adds its chunks. That needs Content and JSONLines.
	ChunkSize int
}

// Changes writes entries of the change log, and returns their number.
func (e Exporter) Changes(ctx context.Context, out io.Writer, entries iter.Seq2[changelog.Entry, error], format ChangeFormat) (count int, err error) {
	columns := []string{"id", "at", "kind", "url", "cursor"}
	if format.Content {
		columns = append(columns, "title", "text", "markdown", "hash", "path")
	}
	if format.ChunkSize > 0 {
		columns = append(columns, "chunks")
	}
	if format.Content {
		columns = append(columns, "copy_of")
	}
	isTable := format.Layout == Table // which has no room for a second URL
	if !isTable {
		columns = append(columns, "previous_url")
	}
	pages, err := corpus.NewReader(e.Log)
	if err != nil {
		return 0, err
	}
	defer pages.Close()

	result := func(yield func([]any, error) bool) {
		for entry, err := range entries {
			row := []any{entry.ID, entry.At.Format(time.DateTime), entry.Kind, entry.URL, entry.Cursor}
			if err == nil && format.Content {
				row, err = e.appendContent(ctx, row, pages, entry, format)
			}
			if !isTable {
				row = append(row, orNull(entry.PreviousURL))
			}
			if !yield(row, err) {
				return
			}
		}
	}
	if format.Live && isTable {
		const number, kind, url = 7, len(changelog.Changed), 60
		return writeLiveTable(out, columns, []int{number, len(time.DateTime), kind, url, number}, result)
	}
	return e.WriteRows(out, format.Layout, columns, result)
}

// appendContent gives only the path for a document that is gone, by this entry or by a later one.
func (e Exporter) appendContent(ctx context.Context, row []any, pages *corpus.Reader, entry changelog.Entry, format ChangeFormat) ([]any, error) {
	var page *corpus.Page
	if entry.Kind != changelog.Removed {
		var err error
		if page, err = pages.Page(ctx, e.DB, entry.URL, format.Pages); err != nil {
			return nil, err
		}
	}
	path := filepath.ToSlash(fileName(entry.URL))
	var chunks any = []any{}
	if page == nil {
		row = append(row, nil, nil, nil, nil, path)
	} else {
		markdown := page.Markdown(e.Style)
		row = append(row, page.Title, page.Text, markdown, corpus.Hash(markdown), path)
	}
	if format.ChunkSize == 0 {
		return append(row, copyOf(page)), nil
	}
	if page != nil {
		chunks = page.Chunks(e.Style, format.ChunkSize)
	}
	return append(row, chunks, copyOf(page)), nil
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
