package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// keepRunningText keeps what stands among the paragraphs of a text that is kept.
func (g *guarantor) keepRunningText() {
	// The text's first and last parts may be a plea to subscribe, so the model has a say on those.
	const minChanceAtEdge = 0.1
	for parent := range g.nodes {
		p := &g.nodes[parent]
		if g.keptIn(p) < ownTextBytes || !g.holdsKeptParagraphs(int32(parent)) {
			continue
		}
		for i := int32(parent) + 1; i < p.End; i = g.nodes[i].End {
			n := &g.nodes[i]
			isBetween := g.keptBefore[n.First] > g.keptBefore[p.First] && g.keptBefore[n.Last] < g.keptBefore[p.Last]
			isText := g.places[i].linkBytes*2 < n.size
			switch {
			case n.NumBlocks() == 0 || !isText:
			case n.Tag == atom.Aside && isBetween && n.Role&(layout.Promotion|layout.Menu) == 0 && 4*g.places[i].linkBytes < n.size && !p.excluded:
				for b := n.First; b < n.Last; b++ {
					g.kept[b] = g.nodeOf(b).Role&layout.Control == 0
				}
			case isPartOfProse(n) && (isBetween || g.ruled[n.First] && g.chance(n.First) >= minChanceAtEdge):
				g.keepAll(n)
			}
		}
	}
}

// holdsKeptParagraphs reports whether most of what is kept of a node is in paragraphs that are its children.
func (g *guarantor) holdsKeptParagraphs(parent int32) bool {
	var size int32
	for i := parent + 1; i < g.nodes[parent].End; i = g.nodes[i].End {
		if n := &g.nodes[i]; n.Tag == atom.P || n.Tag == atom.Pre || isList(n.Tag) && g.places[i].headings == 0 {
			size += g.keptIn(n)
		}
	}
	return 2*size > g.keptIn(&g.nodes[parent])
}

func isPartOfProse(n *node) bool {
	return isParagraph(n.Tag) || n.Tag == atom.Table || n.Tag == atom.Figure || n.Tag == atom.Address
}

// keepWholeUnits completes the lists, tables and quotations of which a good part is kept.
func (g *guarantor) keepWholeUnits() {
	for i := int32(1); int(i) < len(g.nodes); i++ {
		n := &g.nodes[i]
		isUnit := isList(n.Tag) || n.Tag == atom.Blockquote || n.Tag == atom.Table && n.size < 2*ownTextBytes*n.NumBlocks() && !g.holdsTable(i)
		if isUnit && 3*g.keptIn(n) > n.size && (n.Tag == atom.Table || n.NumBlocks() <= 2*g.countChildren(i) && g.places[i].headings == 0) {
			g.keepAll(n)
			i = n.End - 1
		}
	}
}

// holdsTable reports whether a table lays out a page, as one with headings or tables in it does.
func (g *guarantor) holdsTable(i int32) bool {
	return g.places[i].headings > 0 || slices.ContainsFunc(g.nodes[i+1:g.nodes[i].End], func(n node) bool { return n.Tag == atom.Table })
}

func (o *outline) countChildren(parent int32) (count int32) {
	for i := parent + 1; i < o.nodes[parent].End; i = o.nodes[i].End {
		count++
	}
	return count
}

// keepHeadings keeps the heading or label directly above a kept block.
func (g *guarantor) keepHeadings() {
	for i := g.content.End - 2; i >= g.content.Start; i-- {
		n := g.nodeOf(i)
		isHeading := dom.IsHeading(n.Tag) && !g.Blocks[i].IsLinks() || n.Role&layout.Label != 0 || n.Tag == atom.Summary || n.Tag == atom.Dt
		if g.kept[i+1] && isHeading && !n.excluded {
			g.kept[i] = true
		}
	}
}
