package content

import (
	"encoding/json"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/content/delta"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const (
	// metaVersionsKept is history.versions as the last crawl had it. Other commands
	// go by this, so that one that is run without its config costs no history.
	metaVersionsKept sqlite.Meta[int] = "versions_kept"

	// maxChain bounds how many deltas lie between a version and a stored text.
	maxChain = 32
)

// KeepVersions sets how many versions of each document are kept, the present one included.
func (s *Store) KeepVersions(n int) { metaVersionsKept.Store(s.db, n) }

// addDocument lists a page as a document. If it was one before, its versions go
// on, and its last one is the present one again if nothing has changed.
func (s *Store) addDocument(id int64) {
	var (
		last      int64
		unchanged bool
	)
	s.db.Get(`
		SELECT v.number, v.base = p.text AND v.title = ifnull(p.title, '')
			AND ifnull(v.base_marks, x'') = ifnull((SELECT marks FROM _marks WHERE page = p.id), x'')
		FROM _version v JOIN _page p ON p.id = v.page WHERE v.page = ? ORDER BY v.number DESC LIMIT 1`,
		sqlite.Args{id}, &last, &unchanged)
	if unchanged {
		s.db.Exec(`INSERT OR FAIL INTO _document (page, title, text, version, since, reread)
			SELECT page, title, base, number, since, reread FROM _version WHERE page = ? AND number = ?`, id, last)
		s.db.Exec(`DELETE FROM _version WHERE page = ? AND number = ?`, id, last)
		s.logChange(id, urlstate.Added, last)
		return
	}
	s.db.Exec(`INSERT OR FAIL INTO _document (page, title, text, version, since)
		SELECT id, ifnull(title, ''), text, ?, ? FROM _page WHERE id = ?`, last+1, s.db.Now(), id)
	s.logChange(id, urlstate.Added, last+1)
}

// changeDocument makes a page's content its document's next version, and keeps
// the one before as a delta against that.
func (s *Store) changeDocument(id int64) {
	var (
		version, oldID, newID int64
		oldText, newText      []byte
	)
	s.db.Get(`
		SELECT d.version, d.text, p.text, CAST(old.text AS BLOB), CAST(new.text AS BLOB)
		FROM _document d JOIN _page p ON p.id = d.page JOIN _text old ON old.id = d.text JOIN _text new ON new.id = p.text
		WHERE d.page = ?`, sqlite.Args{id}, &version, &oldID, &newID, &oldText, &newText)
	oldMarks, newMarks := s.archive(id, s.logChange(id, urlstate.Changed, version+1)), []byte(s.marks(id))

	difference := delta.New(append(newText, newMarks...), append(oldText, oldMarks...))
	pieces, err := json.Marshal(difference.Pieces)
	s.db.Fail(err)
	s.db.Exec(`UPDATE _version SET base = ?, base_marks = ?, pieces = ?, added = ? WHERE page = ? AND number = ?`,
		newID, newMarks, string(pieces), difference.Added, id, version)
	if version%maxChain != 0 { // the version before can build on this one, and let go of its text
		s.db.Exec(`UPDATE _version SET base = NULL, base_marks = NULL
			WHERE page = ? AND number = ? AND base = ? AND ifnull(base_marks, x'') = ifnull(?, x'')`, id, version-1, oldID, oldMarks)
	}
	s.db.Exec(`UPDATE _document SET title = (SELECT ifnull(title, '') FROM _page WHERE id = ?1),
		text = ?2, version = version + 1, since = ?3, reread = ?4 WHERE page = ?1`, id, newID, s.db.Now(), s.reanalysed[id])
	s.PruneVersions(id-1, id)
}

// removeDocument takes a page from the documents, and keeps its last version.
func (s *Store) removeDocument(id int64) {
	s.archive(id, s.logChange(id, urlstate.Removed, s.db.Int(`SELECT version FROM _document WHERE page = ?`, id)))
	s.db.Exec(`DELETE FROM _document WHERE page = ?`, id)
}

// archive copies a document's present version, which an entry of the log has
// ended, to the earlier ones. It returns that version's marks.
func (s *Store) archive(id, entry int64) (marks []byte) {
	marks, edited := s.publishedMarks[id]
	if !edited && !s.reanalysed[id] { // a new analysis does not keep the marks that it replaces
		marks = s.marks(id)
	}
	s.db.Exec(`
		INSERT OR FAIL INTO _version (page, number, since, reread, text_only, ended_by, title, text_size, base, base_marks)
		SELECT page, version, since, reread, ?, ?, title, (SELECT length(CAST(text AS BLOB)) FROM _text WHERE id = d.text), text, ?
		FROM _document d WHERE page = ?`, s.reanalysed[id], entry, marks, id)
	return marks
}

// PruneVersions drops the versions beyond those that are kept, and those of
// removed documents that the change log no longer names. It covers the pages
// above from, up to and including to. What a webhook's diff still needs stays.
func (s *Store) PruneVersions(from, to int64) {
	for _, base := range s.db.IDs(`
		DELETE FROM _version WHERE rowid IN (
			SELECT v.rowid FROM _version v LEFT JOIN _document d ON d.page = v.page
			WHERE v.page > ?1 AND v.page <= ?2
				AND (v.number + ?3 <= ifnull(d.version, (SELECT max(number) FROM _version WHERE page = v.page))
					OR d.page IS NULL AND NOT EXISTS (SELECT 1 FROM _change_log WHERE page = v.page)))
			AND ended_by <= ?4
		RETURNING base`, from, to, metaVersionsKept.Load(s.db), s.deliveredToAll()) {
		s.ReleaseText(base)
	}
}
