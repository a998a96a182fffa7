package frontier

import (
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

// earlyShare is the part of its wait by which a page may be fetched early. A job that starts
// once in each interval would otherwise just miss the pages that its last run came to late.
const earlyShare = 10

// BringForward is for a run that takes only what is due at its start. It makes those pages due
// by then that have not been visited since, and are due by now or within a tenth of their wait.
// Planning them again undoes that. Held pages keep to the times of their holds.
func (pl *Planner) BringForward(start time.Time) {
	now := pl.db.Now()
	for _, layer := range scheduler.Layers() {
		latest := now + pl.policy.Interval(layer).Milliseconds()/earlyShare
		for _, id := range pl.db.IDs(`
			SELECT p.id FROM _host h CROSS JOIN _page p ON p.host = h.id
			WHERE crawled AND layer = ?1 AND due > ?2 AND due <= ?3
				AND visited_at < ?2 AND due - (due - visited_at) / ?4 <= ?5 AND p.id NOT IN (SELECT page FROM _held_page)`,
			layer, start.UnixMilli(), latest, earlyShare, now) {
			pl.wake(pl.pages.SetDue(id, start.UnixMilli()))
		}
	}
}
