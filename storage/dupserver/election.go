package dupserver

import (
	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// A class gets a new canonical in three cases:
//
//  1. challenge: a page joins the class, or its standing changes. It must beat the canonical clearly.
//  2. succeed: the canonical leaves the class. The best of the others takes over, with no margin to beat.
//  3. ElectBetween: the rank job has new ranks. Any member may now beat the canonical clearly.

// maxNesting bounds the elections that one election may cause by moving
// members to other classes. Any that are left are held by the next rank job.
const maxNesting = 8

// challenge tests one member against the canonical, so that the ten thousandth
// copy costs what the first did. All members are read only if the canonical would lose.
func (s *Server) challenge(class, challenger int64) {
	canonical := s.member(s.canonicalOf(class))
	winner, _ := s.rules.Margins().Elect(canonical, []dedup.Member{s.member(challenger)})
	if winner.ID != canonical.ID || canonical.Declared == challenger {
		s.elect(class, 0)
	}
}

// succeed replaces a canonical that has left its class.
func (s *Server) succeed(class int64, why string) {
	heir := s.chooseHeir(class)
	s.heirs[heir] = true
	s.promote(class, heir, why, 0)
}

// ElectBetween holds an election in each class that has copies and an id above
// from, up to and including to. It returns how many canonicals it replaced.
func (s *Server) ElectBetween(from, to int64) (replaced int) {
	for _, class := range s.db.IDs(`SELECT id FROM _class WHERE size > 1 AND id > ? AND id <= ?`, from, to) {
		if s.elect(class, 0) {
			replaced++
		}
	}
	return replaced
}

// Reconsider holds the election that a change in a page's standing calls for:
// it has become noindex, names another canonical, or keeps failing.
func (s *Server) Reconsider(page int64) {
	switch m := s.membershipOf(page); {
	case m.size < 2:
	case m.canonical == page:
		s.elect(m.class, 0)
	default:
		s.challenge(m.class, page)
	}
}

// IsHeir reports whether a page has succeeded a canonical since ForgetHeirs was called.
func (s *Server) IsHeir(page int64) bool { return s.heirs[page] }

// ForgetHeirs starts a new list of heirs.
func (s *Server) ForgetHeirs() { clear(s.heirs) }

// elect tests the canonical against all members, and reports whether it was replaced.
func (s *Server) elect(class int64, nesting int) bool {
	if nesting > maxNesting {
		return false
	}
	var (
		canonicalID = s.canonicalOf(class)
		canonical   dedup.Member
		others      []dedup.Member
	)
	for _, member := range s.members(class) {
		if member.ID == canonicalID {
			canonical = member
		} else {
			others = append(others, member)
		}
	}
	winner, reason := s.rules.Margins().Elect(canonical, others)
	if winner.ID != canonical.ID {
		s.promote(class, winner.ID, reason, nesting)
	}
	return winner.ID != canonical.ID
}

// promote makes a member the canonical, gives the class its code, and logs why.
func (s *Server) promote(class, winner int64, reason string, nesting int) {
	code := s.codeFor(winner)
	s.pages.MarkChanged(s.canonicalOf(class), winner)
	s.db.Exec(`
		INSERT INTO _election_log (at, old_page, new_page, old_code, new_code, old_rank, new_rank, reason)
		SELECT ?1, canonical, ?2, code, ?3, (SELECT rank FROM _page WHERE id = canonical), (SELECT rank FROM _page WHERE id = ?2), ?4
		FROM _class WHERE id = ?5`, s.db.Now(), winner, code, reason, class)
	s.db.Exec(`UPDATE _class SET canonical = ?, code = ? WHERE id = ?`, winner, code, class)
	s.recenter(class, s.db.Int(`SELECT content FROM _page WHERE id = ?`, winner), nesting)
}

func (s *Server) canonicalOf(class int64) int64 {
	return s.db.Int(`SELECT canonical FROM _class WHERE id = ?`, class)
}

// memberColumns reads a page p with content c as a dedup.Member.
const memberColumns = `
	p.id, p.arrival, p.rank, p.noindex, p.failures, p.is_file,
	p.declared IS p.id OR (SELECT lands_on FROM _page WHERE id = p.declared) IS p.id,
	(SELECT named.id FROM _page declared
		JOIN _page named ON named.id = ifnull(declared.lands_on, declared.id)
		JOIN _content its ON its.id = named.content
		WHERE declared.id = p.declared AND named.id <> p.id AND its.class = c.class)`

func scanMember(scan sqlite.Scanner) dedup.Member {
	var (
		m        dedup.Member
		failures int
	)
	scan(&m.ID, &m.Arrival, &m.Rank, &m.NoIndex, &failures, &m.File, &m.NamesItself, &m.Declared)
	m.Failing, m.Lost = failures > 0, failures >= urlstate.LastingFailures
	return m
}

func (s *Server) members(class int64) []dedup.Member {
	var members []dedup.Member
	for scan := range s.db.Rows(`SELECT `+memberColumns+` FROM _content c JOIN _page p ON p.content = c.id WHERE c.class = ?`, class) {
		members = append(members, scanMember(scan))
	}
	return members
}

func (s *Server) member(page int64) (m dedup.Member) {
	for scan := range s.db.Rows(`SELECT `+memberColumns+` FROM _page p JOIN _content c ON c.id = p.content WHERE p.id = ?`, page) {
		m = scanMember(scan)
	}
	return m
}
