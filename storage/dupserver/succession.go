package dupserver

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/dedup"
)

// When a page with many copies is edited or deleted, so are the copies, but the
// crawl learns that of one at a time. Each heir would be the next to leave, at
// the cost of an election and two entries in the change log.

// minLargeClass is the size from which that is worth avoiding.
const minLargeClass = 8

// chooseHeir picks the successor of a canonical that has left its class.
//
// From the second succession in a large class on, it prefers the members that
// have been seen to stay since the previous one. If there are none, all members
// are due for a recheck, and the heir is the one whose turn comes last.
func (s *Server) chooseHeir(class int64) int64 {
	members := s.members(class)
	best := dedup.Heir(members)
	previous, repeated := s.lastSuccession[class]
	if len(members) < minLargeClass {
		delete(s.lastSuccession, class)
		return best.ID
	}
	if s.lastSuccession[class] = s.db.Now(); !repeated {
		return best.ID
	}

	eligible := map[int64]bool{}
	for _, member := range members {
		eligible[member.ID] = member.YieldsTo(best) == ""
	}
	last, stayed := best.ID, map[int64]bool{}
	var unchecked []int64
	// Rechecks go in the order of the last visits.
	for scan := range s.db.Rows(`
		SELECT p.id, p.checked_at > ? FROM _content c JOIN _page p ON p.content = c.id WHERE c.class = ? ORDER BY p.visited_at, p.id`,
		previous, class) {
		var (
			id   int64
			seen bool
		)
		scan(&id, &seen)
		if stayed[id] = seen && eligible[id]; !seen {
			unchecked = append(unchecked, id)
		}
		if eligible[id] {
			last = id
		}
	}
	if confirmed := slices.DeleteFunc(members, func(m dedup.Member) bool { return !stayed[m.ID] }); len(confirmed) > 0 {
		return dedup.Heir(confirmed).ID
	}
	s.pages.Recheck(unchecked...)
	return last
}
