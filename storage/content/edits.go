package content

import (
	"bytes"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// StoreContent keeps the content that a visit found, and reports whether the page
// has changed. What it had before a new title or new content is kept for a diff.
func (s *Store) StoreContent(p, before *urlstate.Page, doc *visit.Document) (changed bool) {
	oldMarks, changed := s.replaceContent(p, doc)
	if before.State != urlstate.OK || !changed && p.Title == before.Title {
		return false
	}
	if changed {
		s.noteUnpublished(p.ID, oldMarks)
	}
	s.ReleaseText(p.OldText)
	p.OldText = before.Text
	s.db.Exec(`REPLACE INTO _last_edit VALUES (?, ?, ?, ?)`, p.ID, p.VisitedAt, before.Title, []byte(oldMarks))
	return changed
}

// StoreReanalysed keeps what a new analysis of the stored body found. The page's
// former content was read by other rules, so what would blame the site for the
// difference is no longer compared with it.
func (s *Store) StoreReanalysed(p, before *urlstate.Page, doc *visit.Document) {
	s.reanalysed[p.ID] = true
	if _, differs := s.replaceContent(p, doc); differs {
		s.db.Exec(`DELETE FROM _last_edit WHERE page = ?`, p.ID)
	}
	if p.Text != before.Text {
		s.ReleaseText(p.OldText)
		p.OldText = 0
	}
}

// replaceContent gives a page a document's text and marks, unless those that it has
// differ only in relative times: then the documents stay as the change log has them.
func (s *Store) replaceContent(p *urlstate.Page, doc *visit.Document) (oldMarks document.Marks, replaced bool) {
	var (
		text  int64
		marks document.Marks
	)
	if doc.Fingerprint != 0 {
		text, marks = s.texts.find(doc.TextHash), doc.Marks
	}
	if p.Text != 0 {
		old := document.Snapshot{Text: doc.Text, Marks: s.marks(p.ID)}
		if text != p.Text {
			s.db.Get(`SELECT text FROM _text WHERE id = ?`, sqlite.Args{p.Text}, &old.Text)
		}
		oldMarks = old.Marks
		if doc.Fingerprint != 0 && s.rules.Compare(old, document.Snapshot{Text: doc.Text, Marks: marks}) != document.RealChange {
			return oldMarks, false
		}
	}
	if text == 0 && doc.Fingerprint != 0 {
		text = s.texts.add(doc.TextHash, doc.Text)
	}
	switch {
	case bytes.Equal(marks, oldMarks):
	case len(marks) == 0:
		s.db.Exec(`DELETE FROM _marks WHERE page = ?`, p.ID)
	default:
		s.db.Exec(`REPLACE INTO _marks VALUES (?, ?)`, p.ID, []byte(marks))
	}
	replaced = text != 0 || p.Text != 0
	s.ReleaseText(p.Text)
	p.Text = text
	return oldMarks, replaced
}

func (s *Store) marks(page int64) document.Marks {
	var marks []byte
	s.db.Get(`SELECT marks FROM _marks WHERE page = ?`, sqlite.Args{page}, &marks)
	return marks
}

// noteUnpublished remembers, until the next Publish, that a page's content is no
// longer as it was published, and which marks it had then.
func (s *Store) noteUnpublished(page int64, marks document.Marks) {
	if _, noted := s.publishedMarks[page]; !noted {
		s.publishedMarks[page] = marks
	}
}

func (s *Store) dropEdits(page int64) {
	s.noteUnpublished(page, s.marks(page))
	s.db.Exec(`DELETE FROM _marks WHERE page = ?`, page)
	s.db.Exec(`DELETE FROM _last_edit WHERE page = ?`, page)
}
