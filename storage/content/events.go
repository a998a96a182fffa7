package content

import "github.com/tiercel-crawler/tiercel/internal/event"

// LogEvent adds a row to the view events.
func (s *Store) LogEvent(kind event.Type, url, detail string) { s.logEvent(kind, url, detail, 0) }

// logEvent takes the version that the event is about, or 0, and returns the event's id. That comes from
// the change log's sequence, so that a webhook gets the two in order and has one cursor for both.
func (s *Store) logEvent(kind event.Type, url, detail string, version int64) int64 {
	id := s.lastEntry() + 1
	if s.db.Exec(`UPDATE sqlite_sequence SET seq = ? WHERE name = '_change_log'`, id) == 0 {
		s.db.Exec(`INSERT INTO sqlite_sequence VALUES ('_change_log', ?)`, id)
	}
	s.db.Exec(`INSERT OR FAIL INTO _event VALUES (?, ?, ?, ?, ?, nullif(?, 0))`, id, s.db.Now(), string(kind), url, detail, version)
	return id
}

// lastEntry returns the last id that an entry of the change log or an event has got.
func (s *Store) lastEntry() int64 {
	return s.db.Int(`SELECT seq FROM sqlite_sequence WHERE name = '_change_log'`)
}

// pruneEvents drops the events from before a time, but for those that wait for a webhook.
func (s *Store) pruneEvents(before int64) {
	s.db.Exec(`DELETE FROM _event WHERE at < ? AND id <= ?`, before, s.deliveredToAll())
	s.db.Exec(`DELETE FROM _passed_over WHERE at < ?`, before)
}
