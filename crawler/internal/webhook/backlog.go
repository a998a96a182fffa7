package webhook

import (
	"context"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Backlog is one webhook's view of the change log.
type Backlog struct {
	// Next returns the first event after a cursor that the webhook is to get, and
	// the cursor that passes it. If there is none, the event is nil and the cursor
	// passes all the entries that were looked at.
	Next func(ctx context.Context, cursor int64) (*Event, int64, error)
	// Save stores that nothing up to cursor is left to deliver, and why the next attempt failed, if it did.
	Save func(cursor int64, failure string) error
}

// storedCursor returns the entry of the change log up to which a webhook has nothing left to get.
func storedCursor(ctx context.Context, db *storage.DB, hook config.Webhook) (cursor int64, err error) {
	err = scan.First(ctx, db, `SELECT ifnull(max(cursor), 0) FROM _webhooks WHERE name = ?`, []any{hook.Name()}, &cursor)
	return cursor, err
}

// storedBacklog returns a webhook's backlog in a crawl. Each call of its Next must take the cursor that the last one gave.
func storedBacklog(hook config.Webhook, db *storage.DB, writer *storage.Writer) Backlog {
	const batchSize = 100
	var wanted []changelog.Entry
	next := func(ctx context.Context, cursor int64) (*Event, int64, error) {
		for len(wanted) == 0 {
			entries, end, err := changelog.Batch(ctx, db, changelog.Position{Cursor: cursor}, batchSize)
			if len(entries) == 0 {
				return nil, end, err
			}
			wanted, cursor = slices.DeleteFunc(entries, func(e changelog.Entry) bool { return !hook.Wants(e.URL) }), end
		}
		entry := wanted[0]
		wanted = wanted[1:]
		details, err := changelog.Describe(ctx, db, entry)
		return &Event{entry, details}, entry.Cursor, err
	}
	return Backlog{next, func(cursor int64, failure string) error { return writer.SaveDelivery(hook.Name(), cursor, failure) }}
}
