package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// A guarantor keeps what a visitor came for, whatever the model makes of it. The
// model has learned from people who often left out a price, a warning or a reply.
type guarantor struct {
	*describer
	ruled   []bool    // what the rules alone would keep
	chances []float32 // the model's, if it was asked

	// These describe the blocks that were kept when the current guarantee began.
	surveyed   []bool
	keptBefore []int32     // for each block, how many bytes were kept before it
	content    layout.Span // from the first kept block to the last
	// apart says of each node whether it is, or lies within, something that is surely not content.
	apart []bool
	// hasItems is set once the page is known to be about its cards or its replies.
	hasItems bool
}

func (g *guarantor) apply() {
	g.hasItems = false
	g.findApart()
	g.survey()
	for _, guarantee := range [...]func(){
		g.keepHeadline, g.keepOverruledText, g.keepArticleBody, g.keepRunningText, g.keepWholeUnits, g.keepListing, g.keepAnswers, g.keepMarkedParts,
		g.keepOffer, g.keepStatus, g.keepHeadings,
	} {
		if !slices.Equal(g.kept, g.surveyed) {
			g.survey()
		}
		guarantee()
	}
}

func (g *guarantor) findApart() {
	g.apart = resized(g.apart, len(g.nodes))
	for i := 1; i < len(g.nodes); i++ {
		n := &g.nodes[i]
		labels := n.Role & (layout.Surroundings | layout.Moved) &^ (layout.Control | layout.Form)
		g.apart[i] = g.apart[n.Parent] || n.excluded && labels != 0
	}
}

// survey brings what is known of the kept blocks up to date.
func (g *guarantor) survey() {
	g.surveyed, g.keptBefore = append(g.surveyed[:0], g.kept...), append(g.keptBefore[:0], 0)
	for i, isKept := range g.kept {
		size := g.keptBefore[i]
		if isKept {
			size += g.Blocks[i].Text.Len()
		}
		g.keptBefore = append(g.keptBefore, size)
	}
	g.content = g.keptRange()
}

// keptIn returns how many of a node's bytes were kept at the last survey.
func (g *guarantor) keptIn(n *node) int32 { return g.keptBefore[n.Last] - g.keptBefore[n.First] }

// keepAll keeps a node's blocks, but for those that are labelled as surroundings.
func (g *guarantor) keepAll(n *node) {
	for i := n.First; i < n.Last; i++ {
		g.kept[i] = g.kept[i] || !g.nodeOf(i).excluded
	}
}

// isPlain reports whether the page is one that the model was not asked about.
func (g *guarantor) isPlain() bool { return len(g.chances) == 0 }

// chance returns the model's belief that a block is content.
func (g *guarantor) chance(block int32) float32 {
	if g.isPlain() {
		return 1
	}
	return g.chances[block]
}

func (g *guarantor) keepHeadline() {
	if h := &g.nodes[g.sel.headline]; g.sel.headline != 0 && g.ruled[h.First] && h.Tag == atom.H1 && !g.Blocks[h.First].IsLinks() {
		g.keepAll(h)
	}
}

// keepOverruledText keeps the text under the headline if the model has kept little
// in its place. The model may be misled by markup that it has not seen.
func (g *guarantor) keepOverruledText() {
	prose := g.proseIn(g.sel.first, g.sel.last)
	isSure := g.sel.headline != 0 && g.Contains(g.sel.core, g.sel.headline) || g.sel.isRescued
	if isSure && prose >= ownTextBytes && 5*g.keptBefore[len(g.Blocks)] < prose {
		for i, isRuled := range g.ruled {
			g.kept[i] = g.kept[i] || isRuled
		}
	}
}

// keepArticleBody keeps what the rules chose within an element that is declared to be an article's body.
func (g *guarantor) keepArticleBody() {
	for i, isRuled := range g.ruled {
		g.kept[i] = g.kept[i] || isRuled && g.places[g.Blocks[i].Node].roles&layout.ArticleBody != 0
	}
}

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
	return isParagraph(n.Tag) || n.Tag == atom.Table || n.Tag == atom.Figure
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
		g.kept[before] = g.kept[before] || !g.apart[at] && g.places[at].roles&(layout.Disclosure|layout.Folded) != 0 || bytes.HasSuffix(g.BlockText(before), []byte("?"))
	}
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
