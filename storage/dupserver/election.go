package dupserver

import (
	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// A class gets a new canonical in three cases:
//
//  1. challenge: a page joins the class, or its standing changes. It must beat the canonical clearly.
//  2. succeed: the canonical leaves the class. The best of the others takes over, with no margin to beat.
//  3. ElectBetween: the rank job has new ranks. Any member may now beat the canonical clearly.
//
// A class that changes its text as a whole keeps its canonical, in whatever order its members are fetched (reinstate.go).

// maxNesting bounds the elections that one election may cause by moving
// members to other classes. Any that are left are held by the next rank job.
const maxNesting = 8

// Election is a change of canonical.
type Election struct{ OldURL, NewURL, Reason string }

// challenge tests one member against the canonical, so that the ten thousandth
// copy costs what the first did. All members are read only if the canonical would lose.
func (s *Server) challenge(class, challenger int64, nesting int) {
	canonicalID := s.canonicalOf(class)
	canonical, others := split(s.pair(canonicalID, challenger), canonicalID)
	winner, _ := s.rules.Margins().Elect(canonical, others)
	yields := dedup.Yields(canonical, others)[canonicalID] != "" || canonical.Declared == challenger
	// A challenger of high rank may still lose to a member of its own domain. Those that follow it wait for the rank job.
	isOutranked := winner.ID != canonicalID && !s.confirmed[class]
	if yields || isOutranked {
		s.confirmed[class] = !s.elect(class, nesting)
	}
}

// succeed replaces a canonical that has left its class.
func (s *Server) succeed(class int64, whyLeft string) {
	heir, whyThisOne := s.chooseHeir(class)
	s.heirs[heir] = true
	s.promote(class, heir, dedup.SuccessionReason(whyLeft, whyThisOne), 0)
}

// ElectBetween holds an election in each class that has copies and an id above
// from, up to and including to. It returns how many canonicals it replaced.
func (s *Server) ElectBetween(from, to int64) (replaced int) {
	clear(s.confirmed)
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
	m := s.membershipOf(page)
	switch {
	case m.size < 2:
	case m.canonical == page:
		s.elect(m.class, 0)
	default:
		s.challenge(m.class, page, 0)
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
	canonical, others := split(s.membersOf(class), s.canonicalOf(class))
	winner, reason := s.rules.Margins().Elect(canonical, others)
	if winner.ID != canonical.ID {
		s.promote(class, winner.ID, reason, nesting)
	}
	return winner.ID != canonical.ID
}

// promote makes a member the canonical, gives the class its code, and logs why.
func (s *Server) promote(class, winner int64, reason string, nesting int) {
	former := s.canonicalOf(class)
	election := Election{OldURL: s.urlOf(former), NewURL: s.urlOf(winner), Reason: reason}
	s.elections = append(s.elections, election)
	s.pages.MarkChanged(former, winner)
	s.stale.addClass(class)
	s.db.Exec(`
		INSERT INTO _election_log (at, old_page, new_page, old_code, new_code, old_rank, new_rank, reason)
		SELECT ?1, canonical, ?2, code, ?3, (SELECT rank FROM _page WHERE id = canonical), (SELECT rank FROM _page WHERE id = ?2), ?4
		FROM _class WHERE id = ?5`, s.db.Now(), winner, Code(election.NewURL), reason, class)
	s.db.Exec(`UPDATE _class SET canonical = ?, code = ? WHERE id = ?`, winner, Code(election.NewURL), class)
	s.recenter(class, s.db.Int(`SELECT content FROM _page WHERE id = ?`, winner), nesting)
	s.gatherNotices(class, nesting)
}

func (s *Server) canonicalOf(class int64) int64 {
	return s.db.Int(`SELECT canonical FROM _class WHERE id = ?`, class)
}

func (s *Server) urlOf(page int64) (url string) {
	s.db.Get(`SELECT url FROM _page WHERE id = ?`, sqlite.Args{page}, &url)
	return url
}
