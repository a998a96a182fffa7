package webhook

import (
	"context"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/changelog"
	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Backlog is one webhook's view of the change log and the events.
type Backlog struct {
	// Next returns the first event after a cursor that the webhook is to get, and
	// the cursor that passes it. If there is none, the event is nil and the cursor
	// passes all the entries that were looked at.
	Next func(ctx context.Context, cursor int64) (*Event, int64, error)
	// Save stores how far the webhook has come.
	Save func(storage.Delivery) error
}

// storedCursor returns the id up to which a webhook has nothing left to get.
func storedCursor(ctx context.Context, db *storage.DB, hook config.Webhook) (cursor int64, err error) {
	err = scan.First(ctx, db, `SELECT ifnull(max(cursor), 0) FROM _webhooks WHERE name = ?`, []any{hook.Name()}, &cursor)
	return cursor, err
}

// storedBacklog returns a webhook's backlog in a crawl. Each call of its Next must take the cursor that the last one gave.
func storedBacklog(hook config.Webhook, db *storage.DB, writer *storage.Writer) Backlog {
	subscription := changelog.Subscription{Match: hook.Match, Events: hook.Events, OmitRereads: hook.IsChat()}
	var wanted []changelog.Notice
	next := func(ctx context.Context, cursor int64) (*Event, int64, error) {
		for len(wanted) == 0 {
			batch, end, err := subscription.Next(ctx, db, cursor)
			if err != nil || end == cursor {
				return nil, cursor, err
			}
			wanted, cursor = batch, end
		}
		notice := wanted[0]
		wanted = wanted[1:]
		details, err := changelog.Describe(ctx, db, notice.ID)
		return &Event{notice, details}, notice.ID, err
	}
	name := hook.Name()
	return Backlog{next, func(delivery storage.Delivery) error { return writer.SaveDelivery(name, delivery) }}
}
