package crawler

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/internal/query/corpus"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Change is an entry of a crawl's change log.
type Change struct {
	// Cursor is where to go on after this change. Keep it once the change is dealt with.
	Cursor int64
	At     time.Time
	// Kind is "added", "changed" or "removed".
	Kind string
	URL  string
	// PreviousURL is where an added document has permanently moved from, or "".
	PreviousURL string
	// Title, Text and Markdown are the document's as it is now. They are empty if
	// it is gone, by this change or by a later one.
	Title, Text, Markdown string
	// Diff is what a change altered, as long as both versions are kept. An added
	// document has one if it has moved or returned, and differs from what it was.
	Diff string
}

// Changes yields the changes that a database holds after a cursor, in order.
// Cursor 0 gives at least one for each document. Any other that is older than
// history.keep is an error, since removals could be missed. An error ends the sequence.
func Changes(ctx context.Context, database string, cursor int64) iter.Seq2[Change, error] {
	return changesOf(ctx, database, func(db *storage.DB) iter.Seq2[changelog.Entry, error] {
		return changelog.Read(ctx, db, changelog.Position{Cursor: cursor})
	})
}

// Follow is like [Changes], but then yields each change that a crawl stores, in
// this process or in another, until ctx ends. That is no error. A slow loop never holds up the crawl.
func Follow(ctx context.Context, database string, cursor int64) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		for change, err := range changesOf(ctx, database, func(db *storage.DB) iter.Seq2[changelog.Entry, error] {
			return changelog.Follow(ctx, db, database, changelog.Position{Cursor: cursor})
		}) {
			if ctx.Err() != nil || !yield(change, err) {
				return
			}
		}
	}
}

func changesOf(ctx context.Context, database string, entries func(*storage.DB) iter.Seq2[changelog.Entry, error]) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		db, err := storage.Open(ctx, database)
		if err != nil {
			yield(Change{}, err)
			return
		}
		defer db.Close()
		pages, err := corpus.NewReader(slog.New(slog.DiscardHandler))
		if err != nil {
			yield(Change{}, err)
			return
		}
		defer pages.Close()
		for entry, err := range entries(db) {
			var change Change
			if err == nil {
				change, err = describeChange(ctx, db, pages, entry)
			}
			if !yield(change, err) || err != nil {
				return
			}
		}
	}
}

func describeChange(ctx context.Context, db *storage.DB, pages *corpus.Reader, entry changelog.Entry) (Change, error) {
	details, err := changelog.Describe(ctx, db, entry.ID)
	change := Change{Cursor: entry.Cursor, At: entry.At, Kind: entry.Kind, URL: entry.URL, PreviousURL: entry.PreviousURL, Diff: details.Diff}
	if err != nil || entry.Kind == changelog.Removed {
		return change, err
	}
	page, err := pages.Page(ctx, db, entry.URL, corpus.Documents)
	if page != nil {
		change.Title, change.Text, change.Markdown = page.Title, page.Text, page.Markdown(corpus.Style{})
	}
	return change, err
}
