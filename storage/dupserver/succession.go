package dupserver

import "github.com/tiercel-crawler/tiercel/dedup"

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
func (s *Server) chooseHeir(class int64) (heir int64, why string) {
	members := s.membersOf(class)
	if len(members) == 0 { // after an error
		return 0, ""
	}
	best, why := dedup.Heir(members)
	previous, isRepeated := s.lastSuccession[class]
	if len(members) < minLargeClass {
		delete(s.lastSuccession, class)
		return best.ID, why
	}
	s.lastSuccession[class] = s.db.Now()
	if !isRepeated {
		return best.ID, why
	}

	finalists := map[int64]dedup.Member{}
	for _, member := range dedup.Finalists(members) {
		finalists[member.ID] = member
	}
	var (
		stayed     []dedup.Member
		unchecked  []int64
		lastInLine int64
	)
	// Rechecks go in the order in which the pages were last seen.
	for scan := range s.db.Rows(`
		SELECT p.id, p.checked_at > ? FROM _content c JOIN _page p ON p.content = c.id WHERE c.class = ? ORDER BY p.checked_at, p.id`,
		previous, class) {
		var (
			id         int64
			wasChecked bool
		)
		scan(&id, &wasChecked)
		member, isFinalist := finalists[id]
		if isFinalist {
			lastInLine = id
		}
		if !wasChecked {
			unchecked = append(unchecked, id)
		} else if isFinalist {
			stayed = append(stayed, member)
		}
	}
	if len(stayed) > 0 {
		best, _ = dedup.Heir(stayed)
		return best.ID, "is the best of those that were fetched since the last change, and had not changed"
	}
	s.pages.Recheck(unchecked...)
	return lastInLine, "stands in while all are fetched again, since they have probably changed too"
}
