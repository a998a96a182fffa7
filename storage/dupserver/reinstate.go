package dupserver

import (
	"bytes"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// When a page and its copy are revised together, the one that is fetched first starts
// a new class. So a copier that answers quickly would take the original's place.

// reinstate takes a canonical, as it was before, whose new text has put it into another class.
// If a former copy of its own leads that, it gets its place back, unless it would lose an election.
func (s *Server) reinstate(before *urlstate.Page) {
	m := s.membershipOf(before.ID)
	if m.canonical == before.ID || !s.wasOvertakenByCopy(before, m.canonical) {
		return
	}
	former, others := split(s.membersOf(m.class), before.ID)
	winner, _ := s.rules.Margins().Elect(former, others)
	if winner.ID == former.ID {
		s.promote(m.class, former.ID, "the earlier canonical has changed in the same way as its copy, which was fetched first", 0)
	}
}

// wasOvertakenByCopy reports whether another page had a canonical's text when that was last seen, and has changed since.
// A canonical that was elected after that change is only the other's heir.
func (s *Server) wasOvertakenByCopy(canonical *urlstate.Page, other int64) bool {
	var (
		ownText, othersText []byte
		othersHost          int64
	)
	hasChangedSince := s.db.Get(`
		SELECT (SELECT CAST(text AS BLOB) FROM _text WHERE id = ?1), CAST(old.text AS BLOB), p.host
		FROM _page p JOIN _text old ON old.id = p.old_text
		WHERE p.id = ?2 AND p.changed_at >= ?3 AND NOT EXISTS (SELECT 1 FROM _election_log WHERE new_page = ?4 AND at >= p.changed_at)`,
		sqlite.Args{canonical.Text, other, canonical.CheckedAt, canonical.ID}, &ownText, &othersText, &othersHost)
	if !hasChangedSince {
		return false
	}
	if bytes.Equal(ownText, othersText) {
		return true
	}
	sketchOf := func(body []byte) dedup.Sketch { return dedup.NewSketch(dedup.Content{Body: body}) }
	// Alike pages of one host may have been kept apart by signs, which their texts no longer show.
	return othersHost != canonical.Host && s.nearness(sketchOf(ownText), sketchOf(othersText)) > 0
}
