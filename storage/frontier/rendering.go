package frontier

import (
	"encoding/json"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// StoredRendering describes the page that a new rendering would replace.
func (r *Reader) StoredRendering(id int64) (stored visit.StoredRendering, err error) {
	var failed string
	r.db.Get(`
		SELECT r.served IS NOT NULL, p.obstacle = {obstacle.scripts}, p.content_type NOT LIKE '%html%',
			(SELECT octet_length(text) FROM _text WHERE id = p.text), r.failed_requests, p.failures
		FROM _page p LEFT JOIN _rendering r ON r.page = p.id WHERE p.id = ?1`, sqlite.Args{id},
		&stored.Rendered, &stored.Shell, &stored.OtherType, &stored.TextBytes, &failed, &stored.FailedVisits)
	if failed != "" {
		r.db.Fail(json.Unmarshal([]byte(failed), &stored.FailedRequests))
	}
	return stored, r.db.Err()
}

// RecheckShells makes the pages due that were found to need rendering, and whose
// URLs now get it. A page whose rendering has failed keeps its place in the schedule.
func (a *Admission) RecheckShells(from, to int64, renders func(url string) bool) {
	var due []int64
	for scan := range a.db.Rows(`SELECT id, url FROM _page WHERE id > ? AND id <= ? AND obstacle = {obstacle.scripts}
		AND due IS NOT NULL AND id NOT IN (SELECT page FROM _rendering)`, from, to) {
		var (
			id  int64
			url string
		)
		scan(&id, &url)
		if renders(url) {
			due = append(due, id)
		}
	}
	a.pages.Recheck(due...)
}
