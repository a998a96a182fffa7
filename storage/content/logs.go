package content

import (
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const (
	// metaPruned is the id up to which the change log has been thinned.
	metaPruned sqlite.Meta[int64] = "pruned"
	// metaPrunedDocuments is the last entry up to there that is about a document. A reader
	// that has that one has missed nothing, unless it follows the variants too.
	metaPrunedDocuments sqlite.Meta[int64] = "pruned_documents"
)

// LogFetch adds a request to a page's history.
func (s *Store) LogFetch(id int64, v *visit.Visit, changed bool) {
	s.db.Exec(`INSERT OR FAIL INTO _fetch_log (at, page, status, changed, layer, elapsed)
		VALUES (?1, ?2, nullif(?3, 0), ?4, (SELECT layer FROM _page WHERE id = ?2), ?5)`,
		v.Started.UnixMilli(), id, v.Status, changed, (v.Elapsed - v.RenderTime()).Milliseconds())
}

// PruneLogs drops some of the entries from before a time, in Unix milliseconds,
// and reports whether more may be left. The change log keeps the latest entry
// of each document, so it still replays to the documents, and those that wait for a webhook.
func (s *Store) PruneLogs(before int64) (more bool) {
	for _, log := range []string{"_fetch_log", "_election_log"} {
		last := s.lastExpired(log, 0, before)
		if last != 0 {
			s.db.Exec(`DELETE FROM `+log+` WHERE id <= ?`, last)
			more = true
		}
	}
	s.pruneEvents(before)
	pruned := metaPruned.Load(s.db)
	last := min(s.lastExpired("_change_log", pruned, before), s.deliveredToAll())
	if last > pruned {
		lastDocument := s.db.Int(`SELECT max(id) FROM _change_log WHERE id > ? AND id <= ? AND NOT variant`, pruned, last)
		metaPrunedDocuments.Store(s.db, max(lastDocument, metaPrunedDocuments.Load(s.db)))
		s.db.Exec(`
			DELETE FROM _change_log WHERE id IN (
				SELECT older.id FROM _change_log aged JOIN _change_log older ON older.page = aged.page
				WHERE aged.id > ?1 AND aged.id <= ?2 AND (older.id < aged.id OR older.id = aged.id AND aged.kind = {change.removed}))`,
			pruned, last)
		metaPruned.Store(s.db, last)
		more = true
	}
	return more
}

// lastExpired returns the id of the last expired entry among the next few of a log, or 0.
func (s *Store) lastExpired(log string, after, before int64) int64 {
	const chunk = 5000
	return s.db.Int(`SELECT max(id) FROM (SELECT id, at FROM `+log+` WHERE id > ? ORDER BY id LIMIT ?) WHERE at < ?`, after, chunk, before)
}

// Forget drops the history of pages that have no content, and are about to be deleted.
func (s *Store) Forget(pages []int64) {
	for _, id := range pages {
		s.db.Exec(`DELETE FROM _fetch_log WHERE page = ?`, id)
		s.dropRendering(id)
	}
}
