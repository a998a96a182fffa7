package inspector

import (
	"fmt"
	"math"

	"github.com/tiercel-crawler/tiercel/internal/report"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// neighbourhood is a picture of a page between those that link to it and those that it links to.
type neighbourhood struct {
	Width, Height int
	Centre        node
	Others        []node
}

type node struct {
	report.Page
	X, Y, Radius int
	Edge         string // an SVG path to the centre
	Label        string
	LabelX       int
	Align        string
}

func drawNeighbourhood(page report.Page, inbound, outbound []report.Link) neighbourhood {
	const width, rowHeight, reach, gap = 1000, 30, 190, 20
	n := neighbourhood{Width: width, Height: rowHeight * (max(len(inbound), len(outbound), 1) + 1)}
	n.Centre = node{Page: page, X: width / 2, Y: n.Height / 2, Radius: radius(page.Rank) + 4}
	place := func(links []report.Link, side int, align string) {
		for i, link := range links {
			x, y := n.Centre.X+side*reach, n.Centre.Y+rowHeight*(2*i+1-len(links))/2
			bend := (x + n.Centre.X) / 2
			n.Others = append(n.Others, node{
				Page: link.Page, X: x, Y: y, Radius: radius(link.Rank),
				Edge:  fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x, y, bend, y, bend, n.Centre.Y, n.Centre.X, n.Centre.Y),
				Label: nodeLabel(link.URL, page.URL), LabelX: x + side*gap, Align: align,
			})
		}
	}
	place(inbound, -1, "end")
	place(outbound, 1, "start")
	return n
}

func radius(rank report.Rank) int {
	const least, most = 4, 13
	return min(least+int(2*math.Log2(1+float64(rank))), most)
}

// nodeLabel names the host only if it is another, and cuts the middle out of a long URL.
func nodeLabel(url, centre string) string {
	const head, tail = 12, 23
	label := weburl.RequestURI(url)
	if weburl.Origin(url) != weburl.Origin(centre) {
		label = weburl.Host(url) + label
	}
	if len(label) > head+tail+1 {
		return label[:head] + "…" + label[len(label)-tail:]
	}
	return label
}
