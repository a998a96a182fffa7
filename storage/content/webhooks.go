package content

import (
	"encoding/json"
	"math"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// SetWebhooks starts each new webhook at the end of the change log. One that is
// left out keeps its place, since its config may only have been forgotten, until
// it has been left out since before a time, in Unix milliseconds.
func (s *Store) SetWebhooks(urls []string, forgetBefore int64) {
	list, err := json.Marshal(append([]string{}, urls...))
	s.db.Fail(err)
	s.db.Exec(`INSERT OR IGNORE INTO _webhook (url, cursor)
		SELECT value, ifnull((SELECT seq FROM sqlite_sequence WHERE name = '_change_log'), 0) FROM json_each(?)`, string(list))
	s.db.Exec(`UPDATE _webhook SET dropped_at = iif(url IN (SELECT value FROM json_each(?)), NULL, ifnull(dropped_at, ?))`,
		string(list), s.db.Now())
	s.db.Exec(`DELETE FROM _webhook WHERE dropped_at < ?`, forgetBefore)
}

// SaveDelivery stores that a webhook has nothing left to get up to a cursor,
// and why its last attempt failed, if it did.
func (s *Store) SaveDelivery(url string, cursor int64, failure string) {
	s.db.Exec(`UPDATE _webhook SET cursor = ?2, failure = nullif(?3, ''), failed_at = iif(?3 = '', NULL, ?4) WHERE url = ?1`,
		url, cursor, failure, s.db.Now())
}

// deliveredToAll returns the entry of the change log up to which no webhook is waiting for any.
func (s *Store) deliveredToAll() int64 {
	cursor := int64(math.MaxInt64)
	s.db.Get(`SELECT cursor FROM _webhook ORDER BY cursor LIMIT 1`, sqlite.Args{}, &cursor)
	return cursor
}
