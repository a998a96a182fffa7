package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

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
		g.keepMisnamed, g.keepOffer, g.keepStatus, g.keepHeadings,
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

// keepOverruledText keeps the rules' choice if the model has kept little
// in its place. The model may be misled by markup that it has not seen.
func (g *guarantor) keepOverruledText() {
	prose := g.proseIn(g.sel.first, g.sel.last)
	isSure := g.sel.headline != 0 && g.Contains(g.sel.core, g.sel.headline) || g.sel.isRescued
	kept := g.keptBefore[len(g.Blocks)]
	isNearlyEmpty := kept < ownTextBytes/2 && prose+g.linksIn(g.sel.first, g.sel.last) >= 4*ownTextBytes
	if isSure && prose >= ownTextBytes && 5*kept < prose || isNearlyEmpty {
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
