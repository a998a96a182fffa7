// Package dupserver puts pages of the same content into a class, and elects one
// canonical for each class.
//
// A page belongs to the content that has its fingerprint, so exact copies are
// never split, and a content belongs to a class. Every content in a class is
// near the canonical's own, so similarity never chains.
//
// [Server.Classify] decides a page's class with the help of match.go. election.go has the
// elections, and variants.go keeps what a copy says and its canonical does not. The rules
// themselves are in package dedup. The names here are not promised to other programs.
package dupserver

import (
	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/keyindex"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

// Server is the DupServer. It works in a transaction that the caller has begun,
// on pages that have been saved.
type Server struct {
	db    *sqlite.Conn
	pages *pagetable.Table
	rules config.Dedup
	exact *keyindex.Index[dedup.Fingerprint] // of contents
	near  *keyindex.Index[dedup.Sketch]      // of classes

	registrar Registrar

	// These two hold what the present step has done, until EndStep.
	stale     staleVariants
	elections []Election

	heirs map[int64]bool
	// confirmed has the classes whose canonical has won a full election since the last rank job.
	confirmed map[int64]bool
	// lastSuccession is when each large class last lost its canonical in this run.
	lastSuccession map[int64]int64
}

// New returns the DupServer of a crawl.
func New(db *sqlite.Conn, pages *pagetable.Table, rules config.Dedup) *Server {
	s := &Server{
		db: db, pages: pages, exact: newExactIndex(db), near: newNearIndex(db), stale: newStaleVariants(),
		heirs: map[int64]bool{}, confirmed: map[int64]bool{}, lastSuccession: map[int64]int64{},
	}
	s.Configure(rules)
	return s
}

// Configure changes the rules for what is classified from now on.
func (s *Server) Configure(rules config.Dedup) {
	s.rules, s.registrar = rules, NewRegistrar(rules.Prefer)
}

// EndStep brings the variants up to date. It returns how they have changed, and the elections that
// were won, since the last call. It must come before the texts that pages have let go of are freed.
func (s *Server) EndStep() (variants []VariantChange, elections []Election) {
	elections, s.elections = s.elections, nil
	return s.updateVariants(), elections
}

// Classify puts a page in the class of its document, and reports whether it is
// a new page that has turned out to be a copy.
func (s *Server) Classify(p, before *urlstate.Page, doc *visit.Document) (isNewCopy bool) {
	var m membership
	if before.Text != 0 {
		m = s.membershipOf(p.ID)
	}
	if m.size > 1 {
		s.noteEdit(p, before, m)
	}
	isSameContent := m.class != 0 && m.fingerprint == int64(doc.Fingerprint)
	isCanonicalOfCopies := m.canonical == p.ID && m.size > 1
	// Whether a sign counts against a page depends on what it names as its canonical.
	mayChangeClass := p.Declared != before.Declared && !isCanonicalOfCopies
	switch {
	case isSameContent && !mayChangeClass:
		if p.NoIndex != before.NoIndex || p.Declared != before.Declared || p.File != before.File {
			s.Reconsider(p.ID)
		}
		return false
	case isCanonicalOfCopies && s.staysCanonical(p.ID, m, doc, p.Text == before.Text):
		return false
	case m.class != 0:
		s.Remove(p.ID, urlstate.ReasonContentChanged)
	}
	if isCanonicalOfCopies && before.ChangeCount == 0 {
		s.recheckFirstCopies(m.class, p.Host)
	}
	joined := s.Add(p.ID, doc)
	if joined && m.canonical == p.ID {
		s.reinstate(before)
	}
	return joined && before.Text == 0
}

// recheckFirstCopies is for a class whose canonical has given up the first text that it had. That may have
// been a holding page, so the members on its host that have had no other are due at once.
func (s *Server) recheckFirstCopies(class, host int64) {
	s.pages.Recheck(s.db.IDs(`
		SELECT p.id FROM _content c CROSS JOIN _page p ON p.content = c.id
		WHERE c.class = ? AND p.host = ? AND p.change_count = 0 AND p.recheck = {recheck.none}`, class, host)...)
}

// noteEdit marks the variants that a visit to a member of a class with copies bears on.
func (s *Server) noteEdit(p, before *urlstate.Page, m membership) {
	isEdited := p.Text != before.Text || p.ChangeCount != before.ChangeCount
	switch {
	case m.canonical == p.ID && p.Text != before.Text:
		s.stale.addClass(m.class)
	case isEdited || p.Title != before.Title || p.NoIndex != before.NoIndex:
		s.stale.addPage(p.ID, isEdited)
	}
}

// Add puts a page that has no class into the class of its exact copies, else
// into the nearest class, else into a new one. It reports whether the class had
// members already. A page without text gets no class.
func (s *Server) Add(page int64, doc *visit.Document) (joined bool) {
	if doc.Fingerprint == 0 {
		return false
	}
	content, class := s.findContent(doc.Fingerprint)
	if content == 0 {
		var (
			similarity float64
			lookalikes []lookalike
		)
		class, similarity, lookalikes = s.nearestClass(page, doc.Sketch)
		if class == 0 {
			class = s.nextClassID()
			content = s.addContent(doc, class, 1, lookalikes)
			s.pages.SetContent(page, content)
			s.addClass(class, page, content, 1, doc.Sketch)
			return false
		}
		content = s.addContent(doc, class, similarity, lookalikes)
	}
	s.pages.SetContent(page, content)
	s.db.Exec(`UPDATE OR FAIL _class SET size = size + 1 WHERE id = ?`, class)
	s.stale.addPage(page, false)
	s.challenge(class, page, 0)
	return true
}

// Remove takes a page out of its class, if it has one. If it was the canonical,
// why is the reason that its successor's election gives.
func (s *Server) Remove(page int64, why string) {
	m := s.membershipOf(page)
	if m.class == 0 {
		return
	}
	s.pages.SetContent(page, 0)
	if m.size == 1 {
		s.dropClass(m.class, m.content)
	} else {
		s.db.Exec(`UPDATE _class SET size = size - 1 WHERE id = ?`, m.class)
		s.stale.addPage(page, false)
		if m.canonical == page {
			s.succeed(m.class, why)
		}
	}
	s.freeContent(m.content)
}

// staysCanonical keeps a canonical in its class through an edit that leaves it
// near its former self, and reports whether it did. Otherwise a fixed typo would
// make the original a copy of its stale mirror.
func (s *Server) staysCanonical(page int64, m membership, doc *visit.Document, sameText bool) bool {
	if doc.Fingerprint == 0 || !s.rules.Near {
		return false
	}
	if !sameText && s.nearness(s.sketchOf(m.content), doc.Sketch) == 0 {
		return false
	}
	content, class := s.findContent(doc.Fingerprint)
	if content == 0 {
		_, _, lookalikes := s.nearestClass(page, doc.Sketch)
		content = s.addContent(doc, m.class, 1, lookalikes)
	} else if class != m.class {
		return false
	}
	s.pages.SetContent(page, content)
	s.recenter(m.class, content, 0)
	s.freeContent(m.content)
	s.Reconsider(page)
	return true
}

// Former is a page whose class has been dissolved, and what it was classified by.
type Former struct {
	Page        int64
	Fingerprint dedup.Fingerprint
	Sketch      dedup.Sketch
}

// Dissolve takes apart the class of a page, so that its members can be added
// again. It returns them with the canonical first, or only the page if it has no class.
func (s *Server) Dissolve(page int64) (members []Former) {
	m := s.membershipOf(page)
	if m.class == 0 {
		return []Former{{Page: page}}
	}
	for scan := range s.db.Rows(`
		SELECT p.id, c.fingerprint, c.sketch FROM _content c JOIN _page p ON p.content = c.id
		WHERE c.class = ? ORDER BY p.id <> ?, p.arrival`, m.class, m.canonical) {
		var member Former
		scan(&member.Page, &member.Fingerprint, &member.Sketch)
		members = append(members, member)
	}
	s.dropClass(m.class, s.db.Int(`SELECT content FROM _class WHERE id = ?`, m.class))
	for _, member := range members {
		s.pages.SetContent(member.Page, 0)
		if m.size > 1 {
			s.stale.addPage(member.Page, false)
		}
	}
	s.deleteContents(`class = ?`, m.class)
	return members
}

// ClearIndex keeps pages from joining any present class as near copies. It is
// for when all classes are about to be dissolved, as their sketches may be of other rules.
func (s *Server) ClearIndex() { s.near.Clear(s.nextClassID() - 1) }
