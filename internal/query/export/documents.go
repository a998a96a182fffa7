package export

import (
	"context"
	"io"
	"iter"

	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
)

// WithMarkdown writes pages as the view documents has them, with their Markdown
// and its hash, and returns their number.
func (e Exporter) WithMarkdown(ctx context.Context, out io.Writer, selection corpus.Selection, layout Layout) (count int, err error) {
	return e.WriteRows(out, layout, []string{"url", "title", "text", "markdown", "hash", "copy_of"}, func(yield func([]any, error) bool) {
		for page, err := range e.pages(ctx, selection) {
			if err != nil {
				yield(nil, err)
				return
			}
			markdown := page.Markdown(e.Style)
			if !yield([]any{page.URL, page.Title, page.Text, markdown, corpus.Hash(markdown), copyOf(page)}, nil) {
				return
			}
		}
	})
}

// Chunks writes pages in chunks of at most size characters, as JSON Lines, and returns the number of chunks.
func (e Exporter) Chunks(ctx context.Context, out io.Writer, selection corpus.Selection, size int) (count int, err error) {
	columns := []string{"id", "url", "title", "headings", "anchor", "markdown", "context", "closing", "lang", "updated", "page", "copy_of"}
	return e.WriteRows(out, JSONLines, columns, func(yield func([]any, error) bool) {
		for page, err := range e.pages(ctx, selection) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, c := range page.Chunks(e.Style, size) {
				if !yield([]any{c.ID, page.URL, page.Title, c.Headings, c.Anchor, c.Markdown, c.Context, c.Closing, c.Lang, c.Updated, c.Page, copyOf(page)}, nil) {
					return
				}
			}
		}
	})
}

// copyOf is null for all but a variant.
func copyOf(page *corpus.Page) any {
	if page == nil || page.CopyOf == "" {
		return nil
	}
	return page.CopyOf
}

// pages yields pages with their main content, as of one moment.
func (e Exporter) pages(ctx context.Context, selection corpus.Selection) iter.Seq2[*corpus.Page, error] {
	return func(yield func(*corpus.Page, error) bool) {
		reader, err := corpus.NewReader(e.Log)
		if err != nil {
			yield(nil, err)
			return
		}
		defer reader.Close()
		reader.All(ctx, e.DB, selection)(yield)
	}
}
