// Package linkgraph stores the links, reads them as a graph for PageRank, and stores the ranks.
//
// Its names are not promised to other programs.
package linkgraph

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// liveStates are the states of the pages that may be nodes.
const liveStates = `{state.queued}, {state.ok}, {state.redirect}`

// Nodes numbers the pages that PageRank covers, in the order of their ids.
//
// A link to a temporary redirect counts half, since where it leads tomorrow is
// unknown. Otherwise "a random page" in every menu would rank with the home page.
// The other half goes to one last node, which has no links and so shares it among all.
type Nodes struct {
	// Ranks holds each node's stored rank, or 0.
	Ranks []float64
	// Domains is complete once the edges have been read.
	Domains *Domains

	node     []int32         // by page id: the node that a link to it counts for, or -1
	own      []bool          // by page id: that node is the page itself
	redirect map[int64]int64 // temporary redirects, and their targets
	halved   map[int64]bool  // those of them that are not where a crawl or a site starts
}

// ReadNodes reads the graph's nodes, in short transactions.
func ReadNodes(ctx context.Context, db *sqlite.Conn) (*Nodes, error) {
	last := db.Int(`SELECT max(id) FROM _page`)
	n := &Nodes{node: make([]int32, last+1), own: make([]bool, last+1), redirect: map[int64]int64{}, halved: map[int64]bool{}}
	for id := range n.node {
		n.node[id] = -1
	}
	var forwards [][2]int64
	for from := int64(0); from < last && ctx.Err() == nil; from += sqlite.ReadChunk {
		for scan := range db.Rows(`
			SELECT id, rank, ifnull(lands_on, -redirect_to), iif(redirect_to IS NULL, '', url), found FROM _page
			WHERE id > ? AND id <= ? AND kind = {kind.page} AND (state IN (`+liveStates+`) OR lands_on IS NOT NULL)`,
			from, min(from+sqlite.ReadChunk, last)) {
			var (
				id, onward int64 // where it lands, or the negated target of its temporary redirect
				p          urlstate.Page
				rank       float64
			)
			scan(&id, &rank, &onward, &p.URL, &p.Found)
			if onward > 0 {
				forwards = append(forwards, [2]int64{id, onward})
				continue
			}
			if onward < 0 {
				n.redirect[id] = -onward
				if !p.IsEntryPoint() {
					n.halved[id] = true
				}
			}
			n.node[id], n.own[id] = int32(len(n.Ranks)), true
			n.Ranks = append(n.Ranks, rank)
		}
	}
	n.Domains = readDomains(ctx, db, last)
	for _, forward := range forwards {
		n.node[forward[0]] = n.nodeOf(forward[1])
	}
	if len(n.halved) > 0 {
		n.Ranks = append(n.Ranks, 0)
	}
	return n, cmp.Or(db.Err(), ctx.Err())
}

// PageRanks turns the graph's ranks into those of the pages: it halves
// those of temporary redirects, and keeps the mean at 1.
func (n *Nodes) PageRanks(graphRanks []float64) []float64 {
	if len(n.halved) == 0 {
		return graphRanks
	}
	ranks, sum := slices.Clone(graphRanks[:len(graphRanks)-1]), 0.0
	for id := range n.halved {
		ranks[n.node[id]] /= 2
	}
	for _, rank := range ranks {
		sum += rank
	}
	for i := range ranks {
		ranks[i] *= float64(len(ranks)) / sum
	}
	return ranks
}

// nodeOf returns -1 for a page that is no node, or is newer than the nodes.
func (n *Nodes) nodeOf(id int64) int32 {
	if id >= int64(len(n.node)) {
		return -1
	}
	return n.node[id]
}

// ReadEdges calls add for each node, in order, with the nodes that it links to.
// The slice is reused.
func (n *Nodes) ReadEdges(ctx context.Context, db *sqlite.Conn, add func(source int32, targets []int32)) error {
	const chunk = 500
	var targets []int32
	link := func(id int64) {
		node := n.nodeOf(id)
		if node >= 0 {
			targets = append(targets, node)
		}
	}
	last := int64(len(n.node) - 1)
	for from := int64(0); from < last && ctx.Err() == nil; from += chunk {
		to := min(from+chunk, last)
		// A row for each source costs a fraction of one for each link.
		var lists [chunk + 1]string
		for scan := range db.Rows(`
			SELECT source, group_concat(target) FROM _link WHERE source > ? AND source <= ? AND NOT nofollow GROUP BY source`, from, to) {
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
			if n.halved[id] {
				targets = append(targets, int32(len(n.Ranks)-1))
			}
			for number := range strings.FieldsFuncSeq(lists[id-from], func(r rune) bool { return r == ',' }) {
				target, err := strconv.ParseInt(number, 10, 64)
				db.Fail(err)
				link(target)
				n.Domains.noteLink(id, target)
			}
			if n.own[id] && len(targets) > 0 {
				add(n.node[id], targets)
			}
		}
	}
	return cmp.Or(db.Err(), ctx.Err())
}
