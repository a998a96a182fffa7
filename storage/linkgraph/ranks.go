package linkgraph

import (
	"math"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/pagetable"
)

const (
	// rankPrecision is the relative change below which a rank is not written again.
	rankPrecision = 1e-4

	// metaRanked is the damping of the stored ranks, or null once the graph has changed.
	metaRanked sqlite.Meta[*float64] = "ranked"
	// metaRankedAt is when the rank job last ended.
	metaRankedAt sqlite.Meta[int64] = "ranked_at"
)

// Ranks stores PageRanks, and knows whether they still fit the graph. It works
// in a transaction that the caller has begun.
type Ranks struct {
	db      *sqlite.Conn
	pages   *pagetable.Table
	changed bool // the graph, since the last call of Begin
}

// NewRanks returns the ranks of a crawl.
func NewRanks(db *sqlite.Conn, pages *pagetable.Table) *Ranks { return &Ranks{db: db, pages: pages} }

// Invalidate notes that the graph has changed.
func (r *Ranks) Invalidate() {
	if !r.changed {
		r.changed = true
		metaRanked.Store(r.db, nil)
	}
}

// Begin reports whether the graph or the damping has changed since the stored
// ranks were computed, and watches for further changes from now on.
func (r *Ranks) Begin(damping float64) (outdated bool) {
	stored := metaRanked.Load(r.db)
	r.changed = false
	return stored == nil || *stored != damping
}

// StoreBetween writes the ranks that have moved, and clears those of pages that
// are no longer nodes, for the ids above from, up to and including to.
func (r *Ranks) StoreBetween(from, to int64, n *Nodes, ranks []float64) {
	to = min(to, int64(len(n.node)-1))
	for _, id := range r.db.IDs(`
		SELECT id FROM _page
		WHERE id > ? AND id <= ? AND rank IS NOT NULL
			AND (kind <> {kind.page} OR state NOT IN (`+liveStates+`) OR lands_on IS NOT NULL)`, from, to) {
		r.pages.SetRank(id, 0)
		n.own[id] = false
	}
	for id := from + 1; id <= to; id++ {
		node := n.node[id]
		if n.own[id] && math.Abs(ranks[node]-n.Ranks[node]) > rankPrecision*ranks[node] {
			r.pages.SetRank(id, ranks[node])
		}
	}
}

// End marks the stored ranks as current, unless the graph has changed since Begin.
func (r *Ranks) End(damping float64) {
	metaRankedAt.Store(r.db, r.db.Now())
	if !r.changed {
		metaRanked.Store(r.db, &damping)
	}
}
