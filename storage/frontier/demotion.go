package frontier

import (
	"time"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// recentChange is how lately a document must have changed to be fetched again along with one that merges with it.
const recentChange = time.Hour

// NoteDemotion marks a document that a visit has just merged with another or made a temporary
// redirect, so that it is fetched again soon. A login wall on a site that is too
// small for a hold does that. The page must be classified, but not yet published.
func (a *Admission) NoteDemotion(p, before *urlstate.Page) {
	if !before.Answered() || p.State == before.State && p.ChangeCount == before.ChangeCount {
		return
	}
	a.db.Exec(`UPDATE _page SET demoted_at = NULL WHERE id = ? AND demoted_at IS NOT NULL`, p.ID)
	if a.db.Int(`SELECT 1 FROM _document WHERE page = ?`, p.ID) == 0 {
		return
	}
	if other := mergedWith(a.db, p.ID); other != 0 || p.State == urlstate.Redirect && !p.Forwards() {
		a.pages.MarkChanged(a.db.IDs(`UPDATE _page SET demoted_at = ?1 WHERE id = ?2 OR id = ?3 AND changed_at > ?4 RETURNING id`,
			p.VisitedAt, p.ID, other, p.VisitedAt-recentChange.Milliseconds())...)
	}
}

// mergedWith returns the canonical of a document's class, or the one that it has just replaced, or 0.
func mergedWith(db *sqlite.Conn, id int64) int64 {
	return db.Int(`
		SELECT CASE WHEN k.canonical <> p.id THEN k.canonical WHEN k.size > 1 THEN (
			SELECT d.page FROM _content its CROSS JOIN _page member ON member.content = its.id CROSS JOIN _document d ON d.page = member.id
			WHERE its.class = k.id AND member.id <> p.id) END
		FROM _page p JOIN _content c ON c.id = p.content JOIN _class k ON k.id = c.class WHERE p.id = ?`, id)
}
