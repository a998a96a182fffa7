package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// keepMarkedParts keeps the callouts, code, tabs, folded answers, captions and fields of the content.
func (k *keeper) keepMarkedParts() {
	const marked = layout.Callout | layout.Code | layout.Declaration | layout.Panel | layout.Unfolded | layout.Caption | layout.Field
	for i := k.main; i < k.nodes[k.main].End; i++ {
		n := &k.nodes[i]
		if n.Role&marked == 0 || n.NumBlocks() == 0 || k.apart[i] || !k.adjoinsContent(i) {
			continue
		}
		switch {
		case n.Role&layout.Field != 0:
			isTextarea := n.Tag == atom.Pre && k.nodeFacts[i].roles&layout.Cloaked == 0
			k.kept[n.First] = k.kept[n.First] || isTextarea || k.content.Has(n.First) && !n.excluded
		case n.Role&(layout.Panel|layout.Unfolded) != 0:
			if 2*k.nodeFacts[i].linkBytes < n.size && k.nodeFacts[i].prices < minCards {
				k.keepAll(n)
				k.keepQuestionOf(n)
			}
		default:
			k.keepAll(n)
		}
	}
}

// adjoinsContent reports whether a node is amid or near the kept blocks, or is a small part of the declared main content.
func (k *keeper) adjoinsContent(i int32) bool {
	const reach = 3
	n := &k.nodes[i]
	if n.Role&(layout.Code|layout.Declaration|layout.Callout) != 0 && k.content.Has(n.First) {
		return true
	}
	// A long panel far from the content is more likely a product's reviews.
	if k.main != 0 && n.Role&(layout.Caption|layout.Field) == 0 && n.size < 4*ownTextBytes && k.nodeFacts[i].roles&layout.Card == 0 {
		return true
	}
	near := k.kept[max(n.First-reach, 0):min(int(n.Last)+reach, len(k.kept))]
	return slices.Contains(near, true)
}

// keepQuestionOf keeps the heading or button that unfolds an answer.
func (k *keeper) keepQuestionOf(answer *node) {
	before := answer.First - 1
	if before >= 0 && answer.Role&layout.Panel == 0 && answer.Tag != atom.Details {
		at := k.Blocks[before].Node
		unfolds := !k.apart[at] && k.nodeFacts[at].roles&(layout.Disclosure|layout.Folded|layout.Control) != 0
		k.kept[before] = k.kept[before] || unfolds || bytes.HasSuffix(k.BlockText(before), []byte("?"))
	}
}
