package content

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/event"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// A watched page that redirects temporarily, as /latest does, has not moved, so nothing inherits its
// versions. It takes what it leads to as its own. Then a new target, or its return, has a diff.

// detoursSQL finds the pages that lead to ?1 by a temporary redirect, and have not lost their content by that.
const detoursSQL = `
	WITH RECURSIVE upstream(id) AS (
		SELECT ?1 UNION SELECT p.id FROM upstream JOIN _page p ON p.redirect_to = upstream.id WHERE p.state = {state.redirect})
	SELECT id FROM upstream CROSS JOIN _page USING (id) WHERE state = {state.redirect} AND lands_on IS NULL AND lost_at IS NULL`

// publishDetours gives the text that a page has, or leads to, to the watched pages that make a detour to it.
// It logs a difference only if the target may be new to them, since the target tells of its own edits.
func (s *Store) publishDetours(id int64, targetMayBeNew bool) {
	detours := s.db.IDs(detoursSQL, id)
	if len(detours) == 0 {
		return
	}
	target := s.db.Int(`SELECT id FROM _page WHERE id = ? AND text IS NOT NULL`, s.pages.EndOf(id))
	if target == 0 {
		return
	}
	for _, page := range detours {
		var (
			url   string
			found urlstate.Found
		)
		s.db.Get(`SELECT url, found FROM _page WHERE id = ?`, sqlite.Args{page}, &url, &found)
		if s.IsWatched(url, found) && s.standingOf(page).was == noRole {
			s.borrowVersion(page, url, target, targetMayBeNew && !s.reanalysed[target])
		}
	}
}

// borrowVersion makes a target's content the last version of the page at url, unless that is no change.
func (s *Store) borrowVersion(page int64, url string, target int64, tell bool) {
	now := s.readingOf(target)
	last, hasLast := s.lastVersionOf(page)
	if hasLast && !s.differs(last, now) {
		return
	}
	version := last.number + 1
	if hasLast && tell {
		detail := fmt.Sprintf("what it redirects to differs from version %d", last.number)
		s.keepUntilDelivered(page, last.number, s.logEvent(event.PageChanged, url, detail, version))
	}
	s.db.Exec(`
		INSERT OR FAIL INTO _version (page, number, since, reread, text_only, ended_by, title, text_size, base, base_marks)
		SELECT ?, ?, ?, ?, 0, ?, ?, ?, text, ? FROM _page WHERE id = ?`,
		page, version, s.db.Now(), s.reanalysed[target], s.lastEntry(), now.title, len(now.Text), []byte(now.Marks), target)
	s.pruneVersionsOf(page)
}
