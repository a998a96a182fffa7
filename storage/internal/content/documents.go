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
		FROM page p
		LEFT JOIN content c ON c.id = p.content
		LEFT JOIN class k ON k.id = c.class
		LEFT JOIN document d ON d.page = p.id
		WHERE p.id = ?`, sqlite.Args{id}, &belongs, &listed, &same)

	if published, edited := s.publishedMarks[id]; edited && same {
		same = bytes.Equal(published, s.marks(id))
	}
	defer delete(s.publishedMarks, id)

	var change urlstate.Change
	switch {
	case belongs && !listed:
		change = urlstate.Added
		s.db.Exec(`INSERT OR FAIL INTO document SELECT id, ifnull(title, ''), text FROM page WHERE id = ?`, id)
	case belongs && !same:
		change = urlstate.Changed
		s.db.Exec(`UPDATE document SET (title, text) = (SELECT ifnull(title, ''), text FROM page WHERE id = ?1) WHERE page = ?1`, id)
	case !belongs && listed:
		change = urlstate.Removed
		s.db.Exec(`DELETE FROM document WHERE page = ?`, id)
	default:
		return
	}
	s.db.Exec(`INSERT OR FAIL INTO change_log (at, page, kind) VALUES (?, ?, ?)`, s.db.Now(), id, change)
}
