package storage

import "context"

// Prune drops the history that is older than history.keep. The change log
// keeps the latest entry of each document, so it still replays to the documents.
func (w *Writer) Prune(ctx context.Context) error {
	for _, log := range []string{"fetch_log", "election_log"} {
		err := w.pruneInChunks(ctx, log, 0, func(_, to int64) {
			w.exec(`DELETE FROM `+log+` WHERE id <= ?`, to)
		})
		if err != nil {
			return err
		}
	}
	var start int64
	if err := w.update(func() { start = recall[int64](w.session, memoPruned) }); err != nil {
		return err
	}
	return w.pruneInChunks(ctx, "change_log", start, func(from, to int64) {
		w.exec(`
			DELETE FROM change_log WHERE id IN (
				SELECT older.id FROM change_log aged JOIN change_log older ON older.page = aged.page
				WHERE aged.id > ?1 AND aged.id <= ?2 AND (older.id < aged.id OR older.id = aged.id AND aged.kind = ?3))`,
			from, to, changeRemoved)
		remember(w.session, memoPruned, to)
	})
}

// pruneInChunks calls prune for successive spans of a log's expired entries after start.
func (w *Writer) pruneInChunks(ctx context.Context, log string, start int64, prune func(from, to int64)) error {
	const chunk = 5000
	for ctx.Err() == nil {
		var to int64
		err := w.update(func() {
			keep := w.settings.History.Keep
			if keep == 0 {
				return
			}
			to = w.number(`SELECT max(id) FROM (SELECT id, at FROM `+log+` WHERE id > ? ORDER BY id LIMIT ?) WHERE at < ?`,
				start, chunk, w.now-keep.Milliseconds())
			if to != 0 {
				prune(start, to)
			}
		})
		if err != nil || to == 0 {
			return err
		}
		start = to
	}
	return ctx.Err()
}
