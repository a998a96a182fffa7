// Package pagerank ranks the nodes of a link graph that is held in about four
// bytes a link.
//
// Only the names that the manual and the examples show are promised to other programs.
package pagerank

import (
	"fmt"
	"slices"
)

const (
	// Nodes are grouped in stripes whose ranks fit in a processor's cache.
	// Adding to one stripe at a time is several times faster than adding all
	// over a large graph, and a node's place in its stripe takes two bytes.
	stripeNodes = 1 << 16
	// Links are kept in small blocks, because one growing slice would need twice
	// the memory while it was being copied.
	blockLinks = 1 << 10
)

// Graph is a directed graph whose nodes are numbered from 0. Once it is built,
// any number of goroutines may rank it.
type Graph struct {
	degree []int32   // the number of links from each node
	into   [][]block // the links into each stripe, in order of source
	next   int       // the lowest source that may still be added
}

// block holds links from one stripe.
type block struct {
	stripe int
	links  []link
}

// link names its ends by their places in their stripes.
type link struct{ source, target uint16 }

// NewGraph returns a graph of that many nodes and no links.
func NewGraph(nodes int) *Graph {
	return &Graph{degree: make([]int32, nodes), into: make([][]block, (nodes+stripeNodes-1)/stripeNodes)}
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
	slices.Sort(targets)
	for i, target := range targets {
		g.mustHave(target)
		if target != source && (i == 0 || target != targets[i-1]) {
			g.add(source, target)
		}
	}
}

func (g *Graph) mustHave(node int32) {
	if node < 0 || int(node) >= len(g.degree) {
		panic(fmt.Sprintf("pagerank: no node %d in a graph of %d nodes", node, len(g.degree)))
	}
}

func (g *Graph) add(source, target int32) {
	stripe, blocks := int(source/stripeNodes), &g.into[target/stripeNodes]
	last := len(*blocks) - 1
	if last < 0 || (*blocks)[last].stripe != stripe || len((*blocks)[last].links) == blockLinks {
		*blocks = append(*blocks, block{stripe, make([]link, 0, blockLinks)})
		last++
	}
	links := &(*blocks)[last].links
	*links = append(*links, link{uint16(source % stripeNodes), uint16(target % stripeNodes)})
	g.degree[source]++
}
