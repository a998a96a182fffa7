// Package changelog reads a crawl's change log for those who follow it: the changes
// command, webhooks, the MCP server and Go programs.
package changelog

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// The kinds of entry.
const (
	Added   = "added"
	Changed = "changed"
	Removed = "removed"
)

// Entry says that a document, or a variant, was added, changed or removed.
type Entry struct {
	ID        int64
	At        time.Time
	Kind, URL string
	// PreviousURL is where an added document has permanently moved from, or "".
	PreviousURL string
	// Cursor is where to go on after this entry.
	Cursor int64
}

// Position says where in the log to start. The zero value is its beginning.
type Position struct {
	// Cursor is that of the last entry that the reader has, or 0.
	Cursor int64
	// From, unless zero, leaves out earlier entries.
	From time.Time
	// WithVariants also gives the entries about variants.
	WithVariants bool
}

// ParsePosition reads a cursor, a time in UTC, a duration before now, or "now".
func ParsePosition(text string, now time.Time) (Position, error) {
	cursor, err := strconv.ParseInt(text, 10, 64)
	if err == nil && cursor >= 0 {
		return Position{Cursor: cursor}, nil
	}
	if text == "now" {
		return Position{From: now}, nil
	}
	ago, err := config.ParseDuration(text)
	if err == nil && ago > 0 {
		return Position{From: now.Add(-ago)}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", time.DateOnly} {
		if from, err := time.Parse(layout, text); err == nil {
			return Position{From: from}, nil
		}
	}
	return Position{}, fmt.Errorf("takes a cursor such as 1207, a time such as 2026-03-01, a duration such as 24h or now, not %q", text)
}

// An entry's cursor is its id, but the last one's also passes the entries that
// were pruned after it. Else a reader that has all there is would be told that it is behind.
const entriesSQL = `
	SELECT id, at, kind, url, ifnull(previous_url, ''),
		iif(id = (SELECT id FROM _changes WHERE ?3 OR NOT variant ORDER BY id DESC LIMIT 1), max(id, (SELECT pruned FROM _crawl)), id)
	FROM _changes WHERE id > ?1 AND at >= ?2 AND (?3 OR NOT variant) ORDER BY id`

// Read yields the entries after a position, in order and as of one moment. If
// the log no longer has all that were asked for, it yields only an error.
func Read(ctx context.Context, db *storage.DB, since Position) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		// The position is checked once the snapshot has been taken, because a
		// crawl could prune the log between an earlier check and the query.
		checked := false
		var at int64
		fields := func(e *Entry) []any { return []any{&e.ID, &at, &e.Kind, &e.URL, &e.PreviousURL, &e.Cursor} }
		for entry, err := range scan.Rows(ctx, db, fields, entriesSQL, since.Cursor, since.From.UnixMilli(), since.WithVariants) {
			if err == nil && !checked {
				err, checked = check(ctx, db, since), true
			}
			entry.At = time.UnixMilli(at).UTC()
			if !yield(entry, err) || err != nil {
				return
			}
		}
		if checked {
			return
		}
		if err := check(ctx, db, since); err != nil {
			yield(Entry{}, err)
		}
	}
}

// Batch returns up to limit entries after a position, and the cursor to go on
// from. Unlike Read, it keeps no transaction open while its caller works.
func Batch(ctx context.Context, db *storage.DB, since Position, limit int) (entries []Entry, cursor int64, err error) {
	state, err := readState(ctx, db)
	if err != nil {
		return nil, 0, err
	}
	cursor = state.last
	for entry, err := range Read(ctx, db, since) {
		if err != nil {
			return nil, 0, err
		}
		entries, cursor = append(entries, entry), entry.Cursor
		if len(entries) == limit {
			break
		}
	}
	return entries, cursor, nil
}

// logState says which part of the log is whole.
type logState struct {
	pruned, last    int64         // the id up to which it has been thinned, and the last that it gave out
	prunedDocuments int64         // the last entry about a document up to pruned
	wholeFrom       sql.NullInt64 // the logs are pruned by the same age, so either's first time bounds what is gone
}

func readState(ctx context.Context, db *storage.DB) (s logState, err error) {
	err = scan.First(ctx, db, `
		SELECT pruned, pruned_documents, last_change, (
			SELECT min(at) FROM (
				SELECT (SELECT at FROM _changes WHERE id >= pruned ORDER BY id LIMIT 1) AS at
				UNION ALL SELECT (SELECT at FROM _fetches ORDER BY id LIMIT 1)))
		FROM _crawl`, nil, &s.pruned, &s.prunedDocuments, &s.last, &s.wholeFrom)
	return s, err
}

// hasPassed reports whether entries that a reader with a cursor would have got are gone.
func (s logState) hasPassed(since Position) bool {
	if since.WithVariants {
		return since.Cursor > 0 && since.Cursor < s.pruned
	}
	return since.Cursor > 0 && since.Cursor < s.prunedDocuments
}

func (s logState) isWholeFrom(t time.Time) bool {
	return s.pruned == 0 || (s.wholeFrom.Valid && t.UnixMilli() >= s.wholeFrom.Int64)
}

func check(ctx context.Context, db *storage.DB, since Position) error {
	const startAgain = "empty what you built from the changes and start again with --since 0, which lists every document"
	state, err := readState(ctx, db)
	switch {
	case err != nil:
		return err
	case since.Cursor > state.last:
		return fmt.Errorf("cursor %d is beyond the latest change, %d, so it is from another crawl or a later state of this one; %s",
			since.Cursor, state.last, startAgain)
	case state.hasPassed(since):
		return fmt.Errorf("cursor %d is older than the kept history, which starts after %d (see history.keep); %s",
			since.Cursor, state.pruned, startAgain)
	case !since.From.IsZero() && !state.isWholeFrom(since.From):
		return fmt.Errorf("%s UTC is older than the kept history (see history.keep); give a later time, or --since 0 to list every document",
			since.From.UTC().Format(time.DateTime))
	}
	return nil
}
