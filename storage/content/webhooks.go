package content

import (
	"math"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// SetWebhooks starts each new webhook at the end of the change log. One that is
// left out keeps its place, since its config may only have been forgotten, until
// it has been left out since before a time, in Unix milliseconds.
func (s *Store) SetWebhooks(hooks []config.Webhook, forgetBefore int64) {
	s.db.Exec(`UPDATE _webhook SET dropped_at = ? WHERE dropped_at IS NULL`, s.db.Now())
	for _, hook := range hooks {
		s.db.Exec(`INSERT INTO _webhook (name, pattern, cursor)
			VALUES (?1, ?2, ifnull((SELECT seq FROM sqlite_sequence WHERE name = '_change_log'), 0))
			ON CONFLICT DO UPDATE SET pattern = ?2, dropped_at = NULL`, hook.Name(), hook.Pattern())
	}
	s.db.Exec(`DELETE FROM _webhook WHERE dropped_at < ?`, forgetBefore)
}

// SaveDelivery stores that a webhook has nothing left to get up to a cursor,
// and why its last attempt failed, if it did.
func (s *Store) SaveDelivery(name string, cursor int64, failure string) {
	s.db.Exec(`UPDATE _webhook SET cursor = ?2, failure = nullif(?3, ''), failed_at = iif(?3 = '', NULL, ?4) WHERE name = ?1`,
		name, cursor, failure, s.db.Now())
}

// deliveredToAll returns the entry of the change log up to which no webhook is waiting for any.
func (s *Store) deliveredToAll() int64 {
	cursor := int64(math.MaxInt64)
	s.db.Get(`SELECT cursor FROM _webhook ORDER BY cursor LIMIT 1`, sqlite.Args{}, &cursor)
	return cursor
}
