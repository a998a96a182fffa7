// Package pagerank ranks the nodes of a link graph that is held in about four
// bytes a link.
package pagerank

import (
	"fmt"
	"slices"
)

// Blocks double from the smaller size to the larger, counted in links.
const (
	minBlock = 1 << 10
	maxBlock = 1 << 18
)

// Graph is a directed graph whose nodes are numbered from 0. Once it is built,
// any number of goroutines may rank it.
type Graph struct {
	degree []int32 // the number of links from each node
	// blocks hold the links' targets in order of source. A source's links never
	// span two blocks. One growing slice would need twice the memory while it
	// was being copied.
	blocks [][]int32
	next   int // the lowest source that may still be added
}

// NewGraph returns a graph of that many nodes and no links.
func NewGraph(nodes int) *Graph {
	return &Graph{degree: make([]int32, nodes)}
}

// AddLinks records all the links from source, but for self-links and repeats.
// It may reorder targets and keeps no reference to it.
//
// Call it at most once for a source, with sources ascending. It panics
// otherwise, and on a node that the graph does not have.
func (g *Graph) AddLinks(source int32, targets []int32) {
	g.mustHave(source)
	if int(source) < g.next {
		panic(fmt.Sprintf("pagerank: source %d added after source %d", source, g.next-1))
	}
	g.next = int(source) + 1
	if len(targets) == 0 {
		return
	}
	slices.Sort(targets)
	g.mustHave(targets[0])
	g.mustHave(targets[len(targets)-1])

	block := g.blockWithRoom(len(targets))
	for i, target := range targets {
		if target != source && (i == 0 || target != targets[i-1]) {
			*block = append(*block, target)
			g.degree[source]++
		}
	}
}

func (g *Graph) mustHave(node int32) {
	if node < 0 || int(node) >= len(g.degree) {
		panic(fmt.Sprintf("pagerank: no node %d in a graph of %d nodes", node, len(g.degree)))
	}
}

func (g *Graph) blockWithRoom(links int) *[]int32 {
	size := minBlock
	if n := len(g.blocks); n > 0 {
		last := &g.blocks[n-1]
		if cap(*last)-len(*last) >= links {
			return last
		}
		size = min(2*cap(*last), maxBlock)
	}
	g.blocks = append(g.blocks, make([]int32, 0, max(size, links)))
	return &g.blocks[len(g.blocks)-1]
}
