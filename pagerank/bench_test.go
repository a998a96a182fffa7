package pagerank

import (
	"testing"

	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/simple"
)

// BenchmarkMillion uses a million nodes and twenty million links.
func BenchmarkMillion(b *testing.B) {
	const nodes = 1_000_000
	var (
		g     *Graph
		count int
		ranks []float64
	)
	bytes := allocated(func() {
		g, count = streamWeb(nodes)
		ranks = mustRank(b, g, 0.85, nil)
	})
	b.Run("round", func(b *testing.B) {
		share, next := make([]float64, nodes), make([]float64, nodes)
		for b.Loop() {
			g.spread(ranks, share, next, 0.85)
		}
		b.ReportMetric(float64(b.N*count)/1e6/b.Elapsed().Seconds(), "Mlinks/s")
		b.ReportMetric(bytes/float64(count), "B/link")
	})
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			mustRank(b, g, 0.85, nil)
		}
	})
	b.Run("warm", func(b *testing.B) {
		for b.Loop() {
			mustRank(b, g, 0.85, ranks)
		}
	})
}

// BenchmarkAgainstGonum ranks one graph with both solvers, leaving out the time
// to build it, and reports the worst relative error of each.
func BenchmarkAgainstGonum(b *testing.B) {
	const nodes = 50_000
	l := web(nodes, 22)
	want := l.exact(0.85)

	b.Run("tiercel", func(b *testing.B) {
		g := l.graph()
		var ranks []float64
		for b.Loop() {
			ranks = mustRank(b, g, 0.85, nil)
		}
		b.ReportMetric(worstError(ranks, want)*1e6, "error-ppm")
	})
	b.Run("gonum", func(b *testing.B) {
		g := simple.NewDirectedGraph()
		for node := range l {
			g.AddNode(simple.Node(node))
		}
		for source, targets := range l {
			for _, target := range targets {
				if int(target) != source {
					g.SetEdge(simple.Edge{F: simple.Node(source), T: simple.Node(target)})
				}
			}
		}
		var shares map[int64]float64
		for b.Loop() {
			shares = network.PageRankSparse(g, 0.85, 1e-9)
		}
		ranks := make([]float64, nodes)
		for node, share := range shares {
			ranks[node] = share * nodes
		}
		b.ReportMetric(worstError(ranks, want)*1e6, "error-ppm")
	})
}
