package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// A keeper keeps what a visitor came for, whatever the model makes of it. The
// model has learned from people who often left out a price, a warning or a reply.
type keeper struct {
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

func (k *keeper) apply() {
	k.hasItems = false
	k.findApart()
	k.survey()
	for _, guarantee := range [...]func(){
		k.keepHeadline, k.keepOverruledText, k.keepArticleBody, k.keepRunningText, k.keepWholeUnits, k.keepListing, k.keepAnswers, k.keepMarkedParts,
		k.keepMisnamed, k.keepOffer, k.keepStatus, k.keepHeadings, k.dropPleas,
	} {
		if !slices.Equal(k.kept, k.surveyed) {
			k.survey()
		}
		guarantee()
	}
}

func (k *keeper) findApart() {
	k.apart = resized(k.apart, len(k.nodes))
	for i := 1; i < len(k.nodes); i++ {
		n := &k.nodes[i]
		labels := n.Role & (layout.Surroundings | layout.Moved) &^ (layout.Control | layout.Form)
		k.apart[i] = k.apart[n.Parent] || n.excluded && labels != 0
	}
}

// survey brings what is known of the kept blocks up to date.
func (k *keeper) survey() {
	k.surveyed, k.keptBefore = append(k.surveyed[:0], k.kept...), append(k.keptBefore[:0], 0)
	for i, isKept := range k.kept {
		size := k.keptBefore[i]
		if isKept {
			size += k.Blocks[i].Text.Len()
		}
		k.keptBefore = append(k.keptBefore, size)
	}
	k.content = k.keptRange()
}

// keptIn returns how many of a node's bytes were kept at the last survey.
func (k *keeper) keptIn(n *node) int32 { return k.keptBefore[n.Last] - k.keptBefore[n.First] }

// keepAll keeps a node's blocks, but for those that are labelled as surroundings.
func (k *keeper) keepAll(n *node) {
	for i := n.First; i < n.Last; i++ {
		k.kept[i] = k.kept[i] || !k.nodeOf(i).excluded
	}
}

// isPlain reports whether the page is one that the model was not asked about.
func (k *keeper) isPlain() bool { return len(k.chances) == 0 }

// chance returns the model's belief that a block is content.
func (k *keeper) chance(block int32) float32 {
	if k.isPlain() {
		return 1
	}
	return k.chances[block]
}

func (k *keeper) keepHeadline() {
	h := &k.nodes[k.sel.headline]
	if k.sel.headline != 0 && k.ruled[h.First] && h.Tag == atom.H1 && !k.Blocks[h.First].IsLinks() {
		k.keepAll(h)
	}
}

// keepOverruledText keeps the rules' choice if the model has kept little
// in its place. The model may be misled by markup that it has not seen.
func (k *keeper) keepOverruledText() {
	prose := k.proseIn(k.sel.first, k.sel.last)
	isSure := k.sel.headline != 0 && k.Contains(k.sel.core, k.sel.headline) || k.sel.isRescued
	kept := k.keptBefore[len(k.Blocks)]
	isNearlyEmpty := kept < ownTextBytes/2 && prose+k.linksIn(k.sel.first, k.sel.last) >= 4*ownTextBytes
	if isSure && prose >= ownTextBytes && 5*kept < prose || isNearlyEmpty || k.isArticleOverruledInDoubt(prose) {
		for i, isRuled := range k.ruled {
			k.kept[i] = k.kept[i] || isRuled
		}
	}
}

// isArticleOverruledInDoubt reports whether the model has dropped most of the prose
// of the article under the headline, though it believes in no other running text as long.
func (k *keeper) isArticleOverruledInDoubt(prose int32) bool {
	isArticle := k.nodeFacts[k.sel.core].tags&inArticle != 0 || k.nodes[k.sel.core].First == k.nodes[k.sel.headline].First
	if k.isPlain() || k.sel.headline == 0 || !isArticle {
		return false
	}
	var kept, run, longestRun int32
	for i := range int32(len(k.Blocks)) {
		b := &k.Blocks[i]
		switch {
		case k.ruled[i] && k.kept[i]:
			kept += b.Prose()
		case b.IsLinks(): // The summaries of a feed have links between them.
			run = 0
		case k.chances[i] >= 0.5:
			run += b.Prose()
			longestRun = max(longestRun, run)
		}
	}
	return 2*kept < prose && longestRun < prose
}

// keepArticleBody keeps what the rules chose within an element that is declared to be an article's body.
func (k *keeper) keepArticleBody() {
	for i, isRuled := range k.ruled {
		k.kept[i] = k.kept[i] || isRuled && k.nodeFacts[k.Blocks[i].Node].roles&layout.ArticleBody != 0
	}
}
