package pagetable

import (
	"strconv"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// These write the columns that other parts derive, which Save leaves as they are.

// Plan is when a page is fetched again, and what the view schedule says of that.
type Plan struct {
	Layer      scheduler.Layer
	Due        int64 // 0 for never
	Pinned     bool
	ChangeRate float64 // changes a day; 0 if none was seen
}

// SetPlan gives a page its plan.
func (t *Table) SetPlan(id int64, plan Plan) {
	t.db.Exec(`UPDATE OR FAIL _page SET layer = ?, due = nullif(?, 0), pinned = ?, change_rate = nullif(?, 0) WHERE id = ?`,
		plan.Layer, plan.Due, plan.Pinned, plan.ChangeRate, id)
}

// SetDue changes a page's due time until it is planned again, and returns its host.
func (t *Table) SetDue(id, due int64) (host int64) {
	return t.db.Int(`UPDATE OR FAIL _page SET due = ? WHERE id = ? RETURNING host`, due, id)
}

// ResetVisit moves a page's last visit to the present, and makes it due.
func (t *Table) ResetVisit(id int64) {
	t.db.Exec(`UPDATE OR FAIL _page SET visited_at = ?, recheck = {recheck.requested} WHERE id = ?`, t.db.Now(), id)
	t.MarkChanged(id)
}

// SetContent gives a page the content by which it belongs to a class, or with 0 none.
func (t *Table) SetContent(id, content int64) {
	t.db.Exec(`UPDATE OR FAIL _page SET content = nullif(?, 0) WHERE id = ?`, content, id)
}

// SetRank gives a page its PageRank, or with 0 none.
func (t *Table) SetRank(id int64, rank float64) {
	t.db.Exec(`UPDATE OR FAIL _page SET rank = nullif(?, 0) WHERE id = ?`, rank, id)
}

// SetUnlinked says since when no seed has led to a page, or with 0 that one does.
func (t *Table) SetUnlinked(id, since int64) {
	t.db.Exec(`UPDATE _page SET unlinked_at = nullif(?, 0) WHERE id = ?`, since, id)
}

// Recheck makes pages due ahead of their plans, unless they are so already.
func (t *Table) Recheck(ids ...int64) {
	for _, id := range ids {
		t.RecheckWhere(urlstate.RecheckRequested, `id = ? AND recheck = {recheck.none}`, id)
	}
}

// RecheckWhere says why the scheduled pages that meet an SQL condition are due
// ahead of their plans, and returns how many there were.
func (t *Table) RecheckWhere(why urlstate.Recheck, condition string, args ...any) int {
	ids := t.db.IDs(`UPDATE _page SET recheck = `+strconv.Itoa(int(why))+` WHERE due IS NOT NULL AND `+condition+` RETURNING id`, args...)
	t.MarkChanged(ids...)
	return len(ids)
}

// RefreshBetween makes the scheduled pages with ids above from, up to and including to,
// due at once. It spares planning each, so a running scheduler does not hear of it.
func (t *Table) RefreshBetween(from, to int64) {
	t.db.Exec(`UPDATE _page SET recheck = {recheck.requested}, due = min(visited_at, ?) WHERE id > ? AND id <= ? AND due IS NOT NULL`,
		t.db.Now(), from, to)
}
