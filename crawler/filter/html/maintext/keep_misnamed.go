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
		if n.Role&layout.Surroundings == 0 || k.nodes[n.Parent].excluded || n.links >= n.prose || !k.isMisnamed(i) {
			continue
		}
		for b := n.First; b < n.Last; b++ {
			k.kept[b] = k.kept[b] || k.nodeOf(b).Role&(layout.Control|layout.Moved) == 0
		}
		i = n.End - 1
	}
}

func (k *keeper) isMisnamed(i int32) bool {
	n := &k.nodes[i]
	parent := &k.nodes[n.Parent]
	label := n.Role & layout.Surroundings
	switch {
	case label == layout.Menu: // A restaurant's menu has prices.
		return k.nodeFacts[i].prices >= minSeries || k.nodeFacts[i].prices > 0 && k.nodeFacts[i].alike >= minSeries
	case label == layout.Promotion: // A widget such as a share bar or a ticker has no paragraph.
		return n.Role&layout.Pitch == 0 && n.isText() && k.holdsParagraph(n) && (k.content.Has(n.First) || n.First == k.content.End || n.Last == k.content.Start)
	case label != layout.Boilerplate || !n.excluded:
		return false
	case n.Role&parent.Role&layout.Card != 0: // The footer of a card ends that card, not the page.
		return 2*k.keptIn(parent) > parent.size-n.size
	default: // A cookie policy has a table of cookies.
		return k.main != 0 && (n.Tag == atom.Div || n.Tag == atom.Table) &&
			slices.ContainsFunc(k.nodes[i:n.End], func(n node) bool { return n.Tag == atom.Th })
	}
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
