package inspector

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// hostMap is an arc diagram: a row for each of a few hosts, by rank, with the links between them as arcs on the
// left, and their copies as arcs on the right. Unlike a graph laid out in the plane, it never has two names on top
// of each other, and takes any width. It stays readable however many hosts there are, since the rest are dots.
type hostMap struct {
	// Focus, unless empty, is the host that the map is drawn around.
	Focus         string
	Rows          []mapHost
	Height        int
	Links, Copies arcs
	// Others are the hosts without a row.
	Others []mapHost
}

// mapHost is a host as the map shows it.
type mapHost struct {
	report.Host
	RankBar percent
	// LinkedFrom counts other hosts.
	LinkedFrom int
	// Source, unless empty, is the host that has most of the canonicals of this one's pages.
	Source string
}

// arcs are the ties of one kind.
type arcs struct {
	Drawn []arc
	// Arrows are the heights at which an arc ends.
	Arrows []int
	// All has those that are not drawn too; around a focus, only that host's.
	All []report.Tie
}

// Strongest are the ties that are listed beside the map.
func (a arcs) Strongest() []report.Tie { return first(a.All, fewRows) }

// Unlisted counts the others.
func (a arcs) Unlisted() int { return max(len(a.All)-fewRows, 0) }

type arc struct {
	report.Tie
	// Path bends from x=0 towards x=100.
	Path  string
	Width string
}

const (
	mapRowHeight = 32 // as the rows have in the style sheet
	maxArcs      = 40
	maxDots      = 2000
)

// Dots are those of the other hosts that are drawn.
func (m hostMap) Dots() []mapHost { return first(m.Others, maxDots) }

// Tone names the colour of a host in the style sheet.
func (h mapHost) Tone() string {
	switch {
	case h.Held:
		return "error"
	case h.Source != "":
		return "near"
	}
	return "accent"
}

// Size sorts hosts into three sizes of dot. The mean rank is 1.
func (h mapHost) Size() string {
	switch {
	case h.DomainRank >= 2:
		return "large"
	case h.DomainRank >= 0.7:
		return "medium"
	}
	return "small"
}

// drawHostMap gives up to a number of hosts a row. A focus that is no host of the crawl is ignored.
func drawHostMap(g report.HostGraph, focus string, rows int) hostMap {
	hosts, m := rankHosts(g), hostMap{}
	if slices.ContainsFunc(hosts, func(h mapHost) bool { return h.Name == focus }) {
		m.Focus = focus
		g.Links, g.Copies = tiesOf(focus, g.Links), tiesOf(focus, g.Copies)
	}
	hasRow := m.choose(hosts, g, rows)
	rowOf := map[string]int{}
	for _, host := range hosts {
		if !hasRow[host.Name] {
			m.Others = append(m.Others, host)
			continue
		}
		rowOf[host.Name] = len(m.Rows)
		m.Rows = append(m.Rows, host)
	}
	m.Height = mapRowHeight * len(m.Rows)
	m.Links, m.Copies = drawArcs(g.Links, rowOf), drawArcs(g.Copies, rowOf)
	return m
}

// rankHosts sorts the hosts by the rank of their domain, and then by that of their pages.
func rankHosts(g report.HostGraph) []mapHost {
	linkedFrom, copied, mainSource := map[string]int{}, map[string]int{}, map[string]string{}
	for _, tie := range g.Links {
		linkedFrom[tie.To]++
	}
	for _, tie := range g.Copies {
		copied[tie.From] += tie.Count
		mainSource[tie.From] = cmp.Or(mainSource[tie.From], tie.To)
	}
	hosts := make([]mapHost, len(g.Hosts))
	for i, host := range g.Hosts {
		hosts[i] = mapHost{Host: host, LinkedFrom: linkedFrom[host.Name]}
		if copied[host.Name] > host.Documents {
			hosts[i].Source = mainSource[host.Name]
		}
	}
	slices.SortStableFunc(hosts, func(a, b mapHost) int {
		return cmp.Or(cmp.Compare(b.DomainRank, a.DomainRank), cmp.Compare(b.PageRank, a.PageRank))
	})
	for i := range hosts {
		hosts[i].RankBar = share(hosts[i].DomainRank, hosts[0].DomainRank)
	}
	return hosts
}

func tiesOf(host string, ties []report.Tie) (own []report.Tie) {
	for _, tie := range ties {
		if tie.From == host || tie.To == host {
			own = append(own, tie)
		}
	}
	return own
}

// choose picks the hosts that get a row. Those in the strongest ties of copying get up to half the rows.
// The rest go to the hosts of highest rank or, around a focus, to those that it has most links with.
func (m hostMap) choose(ranked []mapHost, g report.HostGraph, rows int) map[string]bool {
	chosen := map[string]bool{}
	addBothEnds := func(ties []report.Tie, limit int) {
		for _, tie := range ties {
			if len(chosen) < limit {
				chosen[tie.From], chosen[tie.To] = true, true
			}
		}
	}
	addBothEnds(g.Copies, rows/2)
	if m.Focus != "" {
		chosen[m.Focus] = true
		addBothEnds(g.Links, rows)
		addBothEnds(g.Copies, rows)
		return chosen
	}
	for _, host := range ranked {
		if len(chosen) < rows {
			chosen[host.Name] = true
		}
	}
	return chosen
}

// drawArcs draws the strongest ties between hosts that have a row. An arc leaves
// a row below its middle and arrives above it, so that two ways do not look like one.
func drawArcs(ties []report.Tie, rowOf map[string]int) (a arcs) {
	const (
		offMiddle          = 5
		leastReach, reach  = 25, 105 // of a curve's control points; it gets three quarters as far
		thinnest, thickest = 1, 3.5
	)
	a.All = ties
	for _, tie := range ties {
		from, hasFrom := rowOf[tie.From]
		to, hasTo := rowOf[tie.To]
		if !hasFrom || !hasTo || len(a.Drawn) == maxArcs {
			continue
		}
		start, end := mapRowHeight*from+mapRowHeight/2+offMiddle, mapRowHeight*to+mapRowHeight/2-offMiddle
		bend := leastReach + reach*max(from-to, to-from)/len(rowOf)
		strength := math.Log(float64(tie.Count)) / math.Log(float64(max(ties[0].Count, 2)))
		a.Drawn = append(a.Drawn, arc{
			Tie: tie, Path: fmt.Sprintf("M0 %dC%d %d %d %d 0 %d", start, bend, start, bend, end, end),
			Width: fmt.Sprintf("%.1f", thinnest+(thickest-thinnest)*strength),
		})
		if !slices.Contains(a.Arrows, end) {
			a.Arrows = append(a.Arrows, end)
		}
	}
	return a
}
