package frontier

import (
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

const (
	// chainHalf is the length of the two parts of a chain that are compared. A
	// calendar repeats its words after twelve pages, and this is twice that.
	chainHalf = 24
	// chainCheckEvery keeps the cost low: only one page in so many is tested.
	chainCheckEvery = 8
	// chainLag is how many of the latest steps may link to pages that are still queued.
	chainLag = 4
)

// isDeadEnd reports whether a page is deep in a chain that brings nothing new:
// its last steps, and the pages found on them, only repeat the steps before,
// digits aside. Copies of pages elsewhere do not count, so mirrors are crawled whole.
func isDeadEnd(db *sqlite.Conn, p *urlstate.Page) bool {
	steps := p.Depth % scope.Unlinked
	if steps < 2*chainHalf || steps%chainCheckEvery != 0 {
		return false
	}
	oldShapes, oldClasses := map[int64]bool{}, map[int64]bool{}
	for scan := range db.Rows(`
		WITH RECURSIVE chain(id, step) AS (
			SELECT ?1, 1
			UNION ALL SELECT via, step + 1 FROM chain JOIN page USING (id) WHERE step < ?2 AND via IS NOT NULL
		), seen(id, step) AS (
			SELECT id, step FROM chain
			UNION ALL SELECT target, step FROM chain JOIN link ON source = chain.id
				JOIN page ON page.id = target AND via = chain.id
		)
		SELECT step, state, shape, class
		FROM seen JOIN page USING (id) LEFT JOIN content ON content.id = page.content
		ORDER BY step DESC`, p.Via, 2*chainHalf) {
		var (
			step         int
			state        urlstate.State
			shape, class int64
		)
		scan(&step, &state, &shape, &class)
		switch {
		case step > chainHalf:
			oldShapes[shape], oldClasses[class] = shape != 0, class != 0
		case state == urlstate.Queued && step > chainLag:
			return false // too early to tell
		case (shape != 0 || class != 0) && !oldShapes[shape] && !oldClasses[class]:
			return false
		}
	}
	return true
}
