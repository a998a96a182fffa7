package content

import (
	"bytes"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// Publish brings a page's row in the documents up to date, and logs the
// difference. The documents are the canonicals that are not noindex.
func (s *Store) Publish(id int64) {
	var belongs, listed, same bool
	s.db.Get(`
		SELECT k.canonical IS p.id AND NOT p.noindex, d.page IS NOT NULL, d.text IS p.text AND d.title IS ifnull(p.title, '')
		FROM _page p
		LEFT JOIN _content c ON c.id = p.content
		LEFT JOIN _class k ON k.id = c.class
		LEFT JOIN _document d ON d.page = p.id
		WHERE p.id = ?`, sqlite.Args{id}, &belongs, &listed, &same)

	if published, edited := s.publishedMarks[id]; edited && same {
		same = bytes.Equal(published, s.marks(id))
	}
	defer delete(s.publishedMarks, id)

	switch {
	case belongs && !listed:
		s.addDocument(id)
	case belongs && !same:
		s.changeDocument(id)
	case !belongs && listed:
		s.removeDocument(id)
	}
}

// logChange adds an entry about a version of a document to the change log, and returns its id.
func (s *Store) logChange(id int64, change urlstate.Change, version int64) int64 {
	return s.db.Insert(`INSERT OR FAIL INTO _change_log (at, page, kind, version) VALUES (?, ?, ?, ?)`, s.db.Now(), id, change, version)
}

// LogVariant adds an entry about a page's variant to the change log.
func (s *Store) LogVariant(id int64, change urlstate.Change) {
	s.db.Exec(`INSERT OR FAIL INTO _change_log (at, page, kind, variant) VALUES (?, ?, ?, 1)`, s.db.Now(), id, change)
}
