package content

import (
	"math"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// SetWebhooks starts each new webhook at the end of the change log. One that is
// left out keeps its place, since its config may only have been forgotten, until
// it has been left out since before a time, in Unix milliseconds.
func (s *Store) SetWebhooks(hooks []config.Webhook, forgetBefore int64) {
	s.db.Exec(`UPDATE _webhook SET dropped_at = ? WHERE dropped_at IS NULL`, s.db.Now())
	for _, hook := range hooks {
		s.db.Exec(`INSERT INTO _webhook (name, pattern, events, is_chat, cursor) VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET pattern = ?2, events = ?3, is_chat = ?4, dropped_at = NULL`,
			hook.Name(), hook.Pattern(), strings.Join(hook.Events, " "), hook.IsChat(), s.lastEntry())
	}
	s.db.Exec(`DELETE FROM _webhook WHERE dropped_at < ?`, forgetBefore)
	s.db.Exec(`DELETE FROM _passed_over WHERE webhook NOT IN (SELECT name FROM _webhook)`)
}

// Delivery is how far a webhook has come.
type Delivery struct {
	// Cursor is the id up to which nothing is left to deliver, and Delivered the last that the receiver took, or 0.
	Cursor, Delivered int64
	// Failure says why the last attempt failed, if it did.
	Failure string
	// PassedOverURL is set if that attempt was the last for the entry at Cursor, which is about this URL.
	PassedOverURL string
}

// SaveDelivery stores how far the webhook of a name has come.
func (s *Store) SaveDelivery(name string, d Delivery) {
	s.db.Exec(`
		UPDATE _webhook SET cursor = ?2, delivered = max(delivered, ?3), failure = nullif(?4, ''), failed_at = iif(?4 = '', NULL, ?5)
		WHERE name = ?1`, name, d.Cursor, d.Delivered, d.Failure, s.db.Now())
	if d.PassedOverURL != "" {
		s.db.Exec(`REPLACE INTO _passed_over VALUES (?, ?, ?, ?, ?)`, name, d.Cursor, s.db.Now(), d.PassedOverURL, d.Failure)
	}
}

// deliveredToAll returns the entry of the change log up to which no webhook is waiting for any.
func (s *Store) deliveredToAll() int64 {
	cursor := int64(math.MaxInt64)
	s.db.Get(`SELECT cursor FROM _webhook ORDER BY cursor LIMIT 1`, sqlite.Args{}, &cursor)
	return cursor
}
