package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// keepMarkedParts keeps the callouts, code, tabs, folded answers, captions and fields of the content.
func (g *guarantor) keepMarkedParts() {
	const marked = layout.Callout | layout.Code | layout.Declaration | layout.Panel | layout.Unfolded | layout.Caption | layout.Field
	for i := g.main; i < g.nodes[g.main].End; i++ {
		n := &g.nodes[i]
		if n.Role&marked == 0 || n.NumBlocks() == 0 || g.apart[i] || !g.adjoinsContent(i) {
			continue
		}
		switch {
		case n.Role&layout.Field != 0:
			isTextarea := n.Tag == atom.Pre && g.places[i].roles&layout.Cloaked == 0
			g.kept[n.First] = g.kept[n.First] || isTextarea || g.content.Has(n.First) && !n.excluded
		case n.Role&(layout.Panel|layout.Unfolded) != 0:
			if 2*g.places[i].linkBytes < n.size && g.places[i].prices < minCards {
				g.keepAll(n)
				g.keepQuestionOf(n)
			}
		default:
			g.keepAll(n)
		}
	}
}

// adjoinsContent reports whether a node is amid or near the kept blocks, or is a small part of the declared main content.
func (g *guarantor) adjoinsContent(i int32) bool {
	const reach = 3
	n := &g.nodes[i]
	if n.Role&(layout.Code|layout.Declaration|layout.Callout) != 0 && g.content.Has(n.First) {
		return true
	}
	// A long panel far from the content is more likely a product's reviews.
	if g.main != 0 && n.Role&(layout.Caption|layout.Field) == 0 && n.size < 4*ownTextBytes && g.places[i].roles&layout.Card == 0 {
		return true
	}
	near := g.kept[max(n.First-reach, 0):min(int(n.Last)+reach, len(g.kept))]
	return slices.Contains(near, true)
}

// keepQuestionOf keeps the heading or button that unfolds an answer.
func (g *guarantor) keepQuestionOf(answer *node) {
	if before := answer.First - 1; before >= 0 && answer.Role&layout.Panel == 0 && answer.Tag != atom.Details {
		at := g.Blocks[before].Node
		unfolds := !g.apart[at] && g.places[at].roles&(layout.Disclosure|layout.Folded|layout.Control) != 0
		g.kept[before] = g.kept[before] || unfolds || bytes.HasSuffix(g.BlockText(before), []byte("?"))
	}
}
