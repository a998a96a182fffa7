package storage

import "github.com/tiercel-crawler/tiercel/internal/scope"

const (
	// chainHalf is twice the twelve pages after which a calendar repeats its words.
	chainHalf = 24
	// chainCheckEvery spares most pages of a real chain the walk back.
	chainCheckEvery = 8
	// chainLag is how many steps a chain may be ahead of the pages beside it.
	chainLag = 4
)

// isDeadEnd reports whether a page is deep in a chain that brings nothing new:
// its last steps, and the pages found on them, only repeat the steps before,
// digits aside. Copies of pages elsewhere do not count, so mirrors are crawled whole.
func (w *Writer) isDeadEnd(p *page) bool {
	steps := p.depth % scope.Unlinked
	if steps < 2*chainHalf || steps%chainCheckEvery != 0 {
		return false
	}
	oldShapes, oldClasses := map[int64]bool{}, map[int64]bool{}
	for scan := range w.rows(`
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
		ORDER BY step DESC`, p.via, 2*chainHalf) {
		var (
			step         int
			state        state
			shape, class int64
		)
		scan(&step, &state, &shape, &class)
		switch {
		case step > chainHalf:
			oldShapes[shape], oldClasses[class] = shape != 0, class != 0
		case state == stateQueued && step > chainLag:
			return false // too early to tell
		case (shape != 0 || class != 0) && !oldShapes[shape] && !oldClasses[class]:
			return false
		}
	}
	return true
}
