package export

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/tiercel-crawler/tiercel/storage"
)

// Feed selects entries of the change log.
type Feed struct {
	// Cursor is that of the last entry that the reader has, or 0.
	Cursor int64
	// From, unless zero, leaves out earlier entries.
	From time.Time
	// Content adds each document's present title and text.
	Content bool
}

// An entry's cursor is its id, but the last one's also passes the entries that
// were pruned after it. Else a reader that has all there is would be told that it is behind.
const changesSQL = `
	SELECT c.id, c.at, c.kind, c.url,
		iif(c.id = (SELECT max(id) FROM _changes), max(c.id, (SELECT pruned FROM _crawl)), c.id), d.title, d.text
	FROM changes c JOIN _changes entry USING (id)
	LEFT JOIN _documents d ON ?3 AND d.page = entry.page AND c.kind <> 'removed'
	WHERE c.id > ?1 AND entry.at >= ?2 ORDER BY c.id`

// Changes writes entries of the change log in order, and returns their number.
// It writes nothing if the log no longer has all that were asked for.
func (e Exporter) Changes(ctx context.Context, out io.Writer, feed Feed, layout Layout) (count int, err error) {
	columns := []string{"id", "at", "kind", "url", "cursor", "title", "text"}
	values, places := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		places[i] = &values[i]
	}
	if !feed.Content {
		columns = columns[:len(columns)-2]
	}
	return e.WriteRows(out, layout, columns, func(yield func([]any, error) bool) {
		for row, err := range e.entries(ctx, feed) {
			if err == nil {
				err = row.Scan(places...)
			}
			if !yield(values[:len(columns)], err) {
				return
			}
		}
	})
}

// entries checks the feed once its snapshot has been taken, because a crawl
// could prune the log between an earlier check and the query.
func (e Exporter) entries(ctx context.Context, feed Feed) iter.Seq2[storage.Row, error] {
	return func(yield func(storage.Row, error) bool) {
		checked := false
		for row, err := range e.DB.Query(ctx, changesSQL, feed.Cursor, feed.From.UnixMilli(), feed.Content) {
			if err == nil && !checked {
				err, checked = e.checkFeed(ctx, feed), true
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
		if checked {
			return
		}
		if err := e.checkFeed(ctx, feed); err != nil {
			yield(storage.Row{}, err)
		}
	}
}

func (e Exporter) checkFeed(ctx context.Context, feed Feed) error {
	const startAgain = "empty what you built from the changes and start again with --since 0, which lists every document"
	var (
		pruned, last int64
		wholeFrom    sql.NullInt64 // the logs are pruned by the same age, so either's first time bounds what is gone
	)
	err := e.get(ctx, `
		SELECT pruned, last_change, (
			SELECT min(at) FROM (
				SELECT (SELECT at FROM _changes WHERE id >= pruned ORDER BY id LIMIT 1) AS at
				UNION ALL SELECT (SELECT at FROM _fetches ORDER BY id LIMIT 1)))
		FROM _crawl`, nil, &pruned, &last, &wholeFrom)
	switch {
	case err != nil:
		return err
	case feed.Cursor > last:
		return fmt.Errorf("cursor %d is beyond the latest change, %d, so it is from another crawl or a later state of this one; %s",
			feed.Cursor, last, startAgain)
	case feed.Cursor > 0 && feed.Cursor < pruned:
		return fmt.Errorf("cursor %d is older than the kept history, which starts after %d (see history.keep); %s",
			feed.Cursor, pruned, startAgain)
	case pruned > 0 && !feed.From.IsZero() && (!wholeFrom.Valid || feed.From.UnixMilli() < wholeFrom.Int64):
		return fmt.Errorf("%s UTC is older than the kept history (see history.keep); give a later time, or --since 0 to list every document",
			feed.From.UTC().Format(time.DateTime))
	}
	return nil
}
