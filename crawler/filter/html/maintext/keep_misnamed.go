package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// keepMisnamed keeps text after the headline that was set aside only because of a misleading name.
func (k *keeper) keepMisnamed() {
	if k.sel.headline == 0 {
		return
	}
	for i := max(k.main, k.nodes[k.sel.headline].End); i < k.nodes[k.main].End; i++ {
		n := &k.nodes[i]
		isOutermostLabel := n.Role&layout.Surroundings != 0 && !k.nodes[n.Parent].excluded
		if isOutermostLabel && n.links < n.prose && k.isMisnamed(i) {
			k.keepAllBut(n, layout.Control|layout.Moved)
			i = n.End - 1
		}
	}
}

func (k *keeper) isMisnamed(i int32) bool {
	n := &k.nodes[i]
	switch n.Role & layout.Surroundings {
	case layout.Menu:
		return k.isRestaurantMenu(i)
	case layout.Promotion:
		return k.isParagraphOfText(n)
	case layout.Boilerplate:
		return n.excluded && (k.isFooterOfCard(n) || k.isTableOfCookies(i))
	default:
		return false
	}
}

// isRestaurantMenu reports whether a node has several prices, or is one of several that have one.
func (k *keeper) isRestaurantMenu(i int32) bool {
	p := &k.nodeFacts[i]
	return p.prices >= minSeries || (p.prices > 0 && p.alike >= minSeries)
}

// isParagraphOfText tells a part of the text from a widget, such as a share bar or a ticker, which has no paragraph.
func (k *keeper) isParagraphOfText(n *node) bool {
	adjoinsText := k.content.Has(n.First) || n.First == k.content.End || n.Last == k.content.Start
	isProse := n.Role&layout.Pitch == 0 && n.isText()
	return adjoinsText && isProse && k.holdsParagraph(n)
}

// isFooterOfCard reports whether a footer ends a card that is kept, and not the page.
func (k *keeper) isFooterOfCard(n *node) bool {
	parent := &k.nodes[n.Parent]
	return n.Role&parent.Role&layout.Card != 0 && 2*k.keptIn(parent) > parent.size-n.size
}

// isTableOfCookies reports whether a node has a table with headings, as a cookie policy does and a notice does not.
func (k *keeper) isTableOfCookies(i int32) bool {
	n := &k.nodes[i]
	isWrapper := n.Tag == atom.Div || n.Tag == atom.Table
	return k.main != 0 && isWrapper && slices.ContainsFunc(k.nodes[i:n.End], func(n node) bool { return n.Tag == atom.Th })
}

// holdsParagraph reports whether a node has a block of whole sentences that does not ask to share or subscribe.
func (k *keeper) holdsParagraph(n *node) bool {
	for i := n.First; i < n.Last; i++ {
		if k.Blocks[i].Prose() >= 3*layout.SentenceBytes/2 && k.texts[i].ending == endsWithStop &&
			!k.words.subscribeOrShare.FoundIn(k.BlockText(i)) {
			return true
		}
	}
	return false
}
