package inspector

import (
	"fmt"
	"math"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// neighbourhood is a picture of a page between those that link to it and those
// that it links to. It takes any width: edges run from x=0 or x=100 to x=50.
type neighbourhood struct {
	Height  int
	Centre  node
	In, Out []node
	Edges   []string // SVG paths
}

type node struct {
	report.Page
	Y, Radius int
	Label     string
}

func drawNeighbourhood(page report.Page, inbound, outbound []report.Link) neighbourhood {
	const rowHeight = 30 // as the labels have in the style sheet
	n := neighbourhood{Height: rowHeight * (max(len(inbound), len(outbound)) + 1)}
	n.Centre = node{Page: page, Y: n.Height / 2, Radius: radius(page.Rank) + 4}
	place := func(links []report.Link, x int) (nodes []node) {
		for i, link := range links {
			y, bend := n.Centre.Y+rowHeight*(2*i+1-len(links))/2, (x+50)/2
			nodes = append(nodes, node{link.Page, y, radius(link.Rank), seenFrom(page.URL, link.URL)})
			n.Edges = append(n.Edges, fmt.Sprintf("M%d %dC%d %d %d %d 50 %d", x, y, bend, y, bend, n.Centre.Y, n.Centre.Y))
		}
		return nodes
	}
	n.In = place(inbound, 0)
	n.Out = place(outbound, 100)
	return n
}

func radius(rank report.Rank) int {
	const least, most = 4, 13
	return min(least+int(2*math.Log2(1+float64(rank))), most)
}
