package pagerank

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// links lists each node's targets, perhaps with repeats and self-links.
type links [][]int32

func (l links) graph() *Graph {
	g := NewGraph(len(l))
	for source, targets := range l {
		g.AddLinks(int32(source), slices.Clone(targets))
	}
	return g
}

// exact follows the definition for long enough to leave only rounding errors.
func (l links) exact(damping float64) []float64 {
	distinct := make(links, len(l))
	for source, targets := range l {
		others := slices.DeleteFunc(slices.Sorted(slices.Values(targets)), func(t int32) bool { return int(t) == source })
		distinct[source] = slices.Compact(others)
	}
	rank := slices.Repeat([]float64{1}, len(l))
	for left := 1.0; left > 1e-14; left *= damping {
		next, everyone := make([]float64, len(l)), 1-damping
		for source, targets := range distinct {
			if len(targets) == 0 {
				everyone += damping * rank[source] / float64(len(l))
			}
			for _, target := range targets {
				next[target] += damping * rank[source] / float64(len(targets))
			}
		}
		for i := range next {
			rank[i] = next[i] + everyone
		}
	}
	return rank
}

func worstError(got, want []float64) float64 {
	var worst float64
	for i := range want {
		worst = max(worst, math.Abs(got[i]/want[i]-1))
	}
	return worst
}

// webLinks appends a node's links: none for one node in ten, else half to
// nodes nearby and half to nodes anywhere, a few of which are very popular.
func webLinks(targets []int32, rng *rand.Rand, source, nodes, degree int) []int32 {
	if source%10 == 9 {
		return targets
	}
	for range degree / 2 {
		popular := int(float64(nodes)*math.Pow(rng.Float64(), 3)) * 7919
		targets = append(targets, int32((source+rng.IntN(1000))%nodes), int32(popular%nodes))
	}
	return targets
}

func web(nodes, degree int) links {
	rng, l := rand.New(rand.NewPCG(1, 2)), make(links, nodes)
	for source := range l {
		l[source] = webLinks(nil, rng, source, nodes, degree)
	}
	return l
}

// funnel has most nodes link to the head of a chain that ends in a cycle of two,
// where power iteration is at its slowest.
func funnel(nodes, chain int) links {
	l := slices.Repeat(links{{0}}, nodes)
	for i := range chain {
		l[i] = []int32{int32(i + 1)}
	}
	l[chain] = []int32{int32(chain - 1)}
	return l
}

func star(nodes int) links {
	l := slices.Repeat(links{{0}}, nodes)
	for i := range nodes {
		l[0] = append(l[0], int32(i))
	}
	return l
}

func mustRank(tb testing.TB, g *Graph, damping float64, start []float64) []float64 {
	tb.Helper()
	ranks, err := g.Rank(tb.Context(), damping, start)
	if err != nil {
		tb.Fatal(err)
	}
	return ranks
}

func TestEveryRankIsWithinTheError(t *testing.T) {
	graphs := map[string]links{
		"empty":    {},
		"one node": {{0}},
		"no links": {nil, nil, nil},
		"web":      web(800, 8),
		"funnel":   funnel(2000, 80),
		"star":     star(3 * blockLinks),
	}
	for name, l := range graphs {
		for _, damping := range []float64{0, 0.5, 0.85, 0.97} {
			g, want := l.graph(), l.exact(damping)
			near, odd := slices.Clone(want), make([]float64, len(l))
			for i := range want {
				near[i] *= 1 + 3e-4*float64(i%3-1)
				odd[i] = []float64{0, math.NaN(), math.Inf(1), -1, 1e-300}[i%5]
			}
			for kind, start := range map[string][]float64{"no": nil, "a near": near, "an odd": odd} {
				if worst := worstError(mustRank(t, g, damping, start), want); !(worst < maxRelativeError) {
					t.Errorf("%s at damping %v from %s start: error %g", name, damping, kind, worst)
				}
			}
		}
	}
}

func TestLinksCrossStripes(t *testing.T) {
	l := web(2*stripeNodes+100, 2)
	if worst := worstError(mustRank(t, l.graph(), 0.3, nil), l.exact(0.3)); !(worst < maxRelativeError) {
		t.Errorf("error %g", worst)
	}
}

func TestNodesLinkedAlikeRankAlike(t *testing.T) {
	leaves := mustRank(t, star(100).graph(), 0.85, nil)[1:]
	if slices.Min(leaves) != slices.Max(leaves) {
		t.Errorf("leaves rank from %v to %v", slices.Min(leaves), slices.Max(leaves))
	}
}

func TestRankRepeatsAndLeavesItsStartAlone(t *testing.T) {
	g, start := web(300, 6).graph(), make([]float64, 300)
	if !slices.Equal(mustRank(t, g, 0.85, start), mustRank(t, g, 0.85, nil)) {
		t.Error("two runs differ")
	}
	if slices.Max(start) != 0 {
		t.Error("start was written to")
	}
}

func TestGraphKeepsNoReference(t *testing.T) {
	g, targets := NewGraph(3), []int32{1}
	g.AddLinks(0, targets)
	targets[0] = 2
	if ranks := mustRank(t, g, 0.85, nil); ranks[1] <= ranks[2] {
		t.Errorf("ranks %v, want node 1 on top", ranks)
	}
}

func TestRankRefuses(t *testing.T) {
	g := star(3).graph()
	for _, damping := range []float64{-0.1, 1, math.NaN()} {
		if _, err := g.Rank(t.Context(), damping, nil); err == nil || !strings.Contains(err.Error(), "damping") {
			t.Errorf("damping %v: %v", damping, err)
		}
	}
	if _, err := g.Rank(t.Context(), 0.85, []float64{1}); err == nil {
		t.Error("a short start was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := g.Rank(ctx, 0.85, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestAddLinksPanicsOnMisuse(t *testing.T) {
	for name, link := range map[string][2]int32{
		"repeated source": {1, 0}, "earlier source": {0, 1}, "unknown source": {3, 0},
		"unknown target": {2, 3}, "negative target": {2, -1},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewGraph(3)
			g.AddLinks(1, nil)
			defer func() {
				if message, _ := recover().(string); !strings.HasPrefix(message, "pagerank: ") {
					t.Errorf("panic %q", message)
				}
			}()
			g.AddLinks(link[0], []int32{link[1]})
		})
	}
}

// streamWeb builds a web without ever holding its links twice, and counts them.
func streamWeb(nodes int) (g *Graph, count int) {
	g = NewGraph(nodes)
	rng := rand.New(rand.NewPCG(1, 2))
	var targets []int32
	for source := range nodes {
		targets = webLinks(targets[:0], rng, source, nodes, 22+2*(source%2))
		g.AddLinks(int32(source), targets)
		count += int(g.degree[source])
	}
	return g, count
}

// allocated returns all the bytes that f allocates, which bounds its peak.
func allocated(f func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestBuildingAndRankingTakeUnderEightBytesALink(t *testing.T) {
	var count int
	bytes := allocated(func() {
		var g *Graph
		g, count = streamWeb(30_000)
		mustRank(t, g, 0.5, nil)
	})
	if perLink := bytes / float64(count); perLink > 8 {
		t.Errorf("%.1f bytes a link", perLink)
	}
}
