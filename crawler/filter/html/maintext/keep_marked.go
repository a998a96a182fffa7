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
	lastEnd := int32(-1) // of the last part that was kept: in a row of folded answers, each adjoins the one before
	for i := k.main; i < k.nodes[k.main].End; i++ {
		n := &k.nodes[i]
		if n.Role&marked == 0 || n.NumBlocks() == 0 || k.apart[i] {
			continue
		}
		followsPart := lastEnd >= 0 && n.First-lastEnd < markedReach
		if (followsPart || k.adjoinsContent(i)) && k.keepMarkedPart(i) {
			lastEnd = max(lastEnd, n.Last)
		}
	}
}

// markedReach is within how many blocks of the content a marked part belongs to it.
const markedReach = 3

// keepMarkedPart reports whether it has kept a part. It leaves out fields of other forms, and panels of links or goods.
func (k *keeper) keepMarkedPart(i int32) bool {
	n, p := &k.nodes[i], &k.nodeFacts[i]
	switch {
	case n.Role&layout.Field != 0:
		isTextarea := n.Tag == atom.Pre && p.roles&layout.Cloaked == 0
		isAmidContent := k.content.Has(n.First) && !n.excluded
		if !isTextarea && !isAmidContent {
			return false
		}
		k.keep(n.First)
	case n.Role&(layout.Panel|layout.Unfolded) != 0:
		if 2*p.linkBytes >= n.size || p.prices >= minCards {
			return false
		}
		k.keepAll(n)
		k.keepQuestionOf(n)
	default:
		k.keepAll(n)
	}
	return !n.excluded
}

// adjoinsContent reports whether a node is amid or near the kept blocks, or is a small part of the declared main content.
func (k *keeper) adjoinsContent(i int32) bool {
	n := &k.nodes[i]
	if n.Role&(layout.Code|layout.Declaration|layout.Callout) != 0 && k.content.Has(n.First) {
		return true
	}
	// A long panel far from the content is more likely a product's reviews.
	isSmallPart := n.Role&(layout.Caption|layout.Field) == 0 && n.size < 4*ownTextBytes && k.nodeFacts[i].roles&layout.Card == 0
	if k.main != 0 && isSmallPart {
		return true
	}
	near := k.kept[max(n.First-markedReach, 0):min(int(n.Last)+markedReach, len(k.kept))]
	return slices.Contains(near, true)
}

// keepQuestionOf keeps the heading or button that unfolds an answer.
func (k *keeper) keepQuestionOf(answer *node) {
	before := answer.First - 1
	if before < 0 || answer.Role&layout.Panel != 0 || answer.Tag == atom.Details {
		return
	}
	at := k.Blocks[before].Node
	unfolds := !k.apart[at] && k.nodeFacts[at].roles&(layout.Disclosure|layout.Folded|layout.Control) != 0
	if unfolds || bytes.HasSuffix(k.BlockText(before), []byte("?")) {
		k.keep(before)
	}
}
