package storage

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
)

// rankPrecision is the relative change below which a rank is not written again.
const rankPrecision = 1e-4

// Nodes numbers the pages that PageRank covers, in the order of their ids.
type Nodes struct {
	// Ranks holds each node's stored rank, or 0.
	Ranks []float64

	node     []int32         // by page id: the node that a link to it counts for, or -1
	own      []bool          // by page id: that node is the page itself
	redirect map[int64]int64 // temporary redirects, and their targets
}

// NeedsRanking reports whether the graph or the damping has changed since the
// stored ranks were computed. If so, it watches for changes from now on.
func (w *Writer) NeedsRanking(damping float64) (needed bool, err error) {
	err = w.update(func() {
		stored := recall[*float64](w.session, memoRanked)
		needed = stored == nil || *stored != damping
		w.graphIsDirty = false
	})
	return needed, err
}

// Nodes reads the graph's nodes.
func (f *Frontier) Nodes(ctx context.Context) (*Nodes, error) {
	last := f.number(`SELECT max(id) FROM page`)
	n := &Nodes{node: make([]int32, last+1), own: make([]bool, last+1), redirect: map[int64]int64{}}
	for id := range n.node {
		n.node[id] = -1
	}
	var forwards [][2]int64
	for from := int64(0); from < last && ctx.Err() == nil; from += readChunk {
		for scan := range f.rows(`
			SELECT id, rank, ifnull(lands_on, -redirect_to) FROM page
			WHERE id > ? AND id <= ? AND kind = ? AND (state <= ? OR lands_on IS NOT NULL)`,
			from, min(from+readChunk, last), kindPage, stateRedirect) {
			var (
				id, onward int64 // where it lands, or minus where it redirects for now
				rank       float64
			)
			if scan(&id, &rank, &onward); onward > 0 {
				forwards = append(forwards, [2]int64{id, onward})
				continue
			}
			if onward < 0 {
				n.redirect[id] = -onward
			}
			n.node[id], n.own[id] = int32(len(n.Ranks)), true
			n.Ranks = append(n.Ranks, rank)
		}
	}
	for _, forward := range forwards {
		n.node[forward[0]] = n.nodeOf(forward[1])
	}
	return n, cmp.Or(f.err, ctx.Err())
}

// nodeOf returns -1 for a page that is no node, or is newer than the nodes.
func (n *Nodes) nodeOf(id int64) int32 {
	if id >= int64(len(n.node)) {
		return -1
	}
	return n.node[id]
}

// Edges calls add for each node, in order, with the nodes that it links to.
// The slice is reused.
func (f *Frontier) Edges(ctx context.Context, n *Nodes, add func(source int32, targets []int32)) error {
	const chunk = 500
	var targets []int32
	link := func(id int64) {
		if node := n.nodeOf(id); node >= 0 {
			targets = append(targets, node)
		}
	}
	last := int64(len(n.node) - 1)
	for from := int64(0); from < last && ctx.Err() == nil; from += chunk {
		to := min(from+chunk, last)
		// A row for each source costs a fraction of one for each link.
		var lists [chunk + 1]string
		for scan := range f.rows(`
			SELECT source, group_concat(target) FROM link WHERE source > ? AND source <= ? AND NOT nofollow GROUP BY source`, from, to) {
			var (
				source int64
				list   string
			)
			scan(&source, &list)
			lists[source-from] = list
		}
		for id := from + 1; id <= to; id++ {
			targets = targets[:0]
			if target, ok := n.redirect[id]; ok {
				link(target)
			}
			for number := range strings.FieldsFuncSeq(lists[id-from], func(r rune) bool { return r == ',' }) {
				target, err := strconv.ParseInt(number, 10, 64)
				f.fail(err)
				link(target)
			}
			if n.own[id] && len(targets) > 0 {
				add(n.node[id], targets)
			}
		}
	}
	return cmp.Or(f.err, ctx.Err())
}

// StoreRanks writes the ranks that have moved, and clears those of pages that are no longer nodes.
func (w *Writer) StoreRanks(ctx context.Context, n *Nodes, ranks []float64, damping float64) error {
	err := w.inChunks(ctx, "page", func(from, to int64) {
		to = min(to, int64(len(n.node)-1))
		for _, id := range w.ids(`
			SELECT id FROM page WHERE id > ? AND id <= ? AND rank IS NOT NULL AND (kind <> ? OR state > ? OR lands_on IS NOT NULL)`,
			from, to, kindPage, stateRedirect) {
			w.exec(`UPDATE page SET rank = NULL WHERE id = ?`, id)
			n.own[id] = false
		}
		for id := from + 1; id <= to; id++ {
			if node := n.node[id]; n.own[id] && math.Abs(ranks[node]-n.Ranks[node]) > rankPrecision*ranks[node] {
				w.exec(`UPDATE OR FAIL page SET rank = ? WHERE id = ?`, ranks[node], id)
			}
		}
	})
	if err != nil {
		return err
	}
	return w.update(func() {
		remember(w.session, memoRankedAt, w.now)
		if !w.graphIsDirty {
			remember(w.session, memoRanked, &damping)
		}
	})
}
