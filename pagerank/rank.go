package pagerank

import (
	"context"
	"fmt"
	"math"
)

const maxRelativeError = 1e-4

// Rank returns each node's PageRank, scaled so that the mean is 1, with a
// relative error under 1e-4 for every node. Nodes without links share their
// rank among all. The same input always gives the same result.
//
// Damping is the chance of following a link: at least 0 and below 1. The work
// can grow as 1/(1-damping).
//
// Start is nil, or holds an earlier rank for every node, with 0 where none is
// known. It only saves time, and is not changed.
func (g *Graph) Rank(ctx context.Context, damping float64, start []float64) ([]float64, error) {
	nodes := len(g.degree)
	if !(damping >= 0 && damping < 1) {
		return nil, fmt.Errorf("pagerank: damping must be at least 0 and below 1, not %v", damping)
	}
	if len(start) != 0 && len(start) != nodes {
		return nil, fmt.Errorf("pagerank: %d starting ranks for %d nodes", len(start), nodes)
	}
	// Plain power iteration: updating in place would take fewer rounds, but
	// would give different ranks to nodes that are linked alike.
	rank, share, next := startingRanks(nodes, start), make([]float64, nodes), make([]float64, nodes)
	tolerance := tolerance(nodes, damping)
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		everyone := 1 - damping + g.spread(rank, share, next, damping)/float64(nodes)
		converged := true
		for i := range next {
			next[i] += everyone
			converged = converged && math.Abs(next[i]-rank[i]) <= tolerance*next[i]
		}
		if converged {
			return next, nil
		}
		rank, next = next, rank
	}
}

// startingRanks takes what is usable from start and scales it to a mean of 1.
func startingRanks(nodes int, start []float64) []float64 {
	rank := make([]float64, nodes)
	var sum float64
	for i := range rank {
		rank[i] = 1
		if i < len(start) && start[i] > 0 {
			rank[i] = min(start[i], float64(nodes))
		}
		sum += rank[i]
	}
	for i := range rank {
		rank[i] = rank[i] / sum * float64(nodes)
	}
	return rank
}

// tolerance is the relative change in a round at which every node is within
// maxRelativeError. A node's error is at most that change times the mean length
// of the walks that bring it rank, and damping bounds that length even at the
// end of a long chain from a node that holds nearly all the rank.
func tolerance(nodes int, damping float64) float64 {
	meanWalk := (math.Log(float64(nodes)/(1-damping)) + 2) / (1 - damping)
	return maxRelativeError / meanWalk
}

// spread sets next to the rank that arrives over links, and returns the rank
// that had no link to follow. It uses share as scratch space.
func (g *Graph) spread(rank, share, next []float64, damping float64) (dangling float64) {
	for node, degree := range g.degree {
		if degree == 0 {
			dangling += damping * rank[node]
		} else {
			share[node] = damping * rank[node] / float64(degree)
		}
	}
	clear(next)
	for stripe, blocks := range g.into {
		for _, b := range blocks {
			follow(b.links, share[b.stripe*stripeNodes:], next[stripe*stripeNodes:])
		}
	}
	return dangling
}

func follow(links []link, from, to []float64) {
	for _, l := range links {
		to[l.target] += from[l.source]
	}
}
