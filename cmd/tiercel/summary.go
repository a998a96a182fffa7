package main

import (
	"context"
	"fmt"
	"io"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/term"
)

// summarize says what a crawl found, and what to type next.
func (a *app) summarize(_ context.Context, out io.Writer, p crawler.Progress) error {
	_, err := fmt.Fprintf(out, "Fetched %s in %s.\n", term.Count(p.Fetched, "page", "pages"), term.Span(p.Elapsed))
	return err
}
