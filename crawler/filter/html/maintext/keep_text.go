package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// keepRunningText keeps what stands among the paragraphs of a text that is kept.
func (k *keeper) keepRunningText() {
	// The text's first and last parts may be a plea to subscribe, so the model has a say on those.
	const minChanceAtEdge = 0.1
	for parent := range k.nodes {
		p := &k.nodes[parent]
		if k.keptIn(p) < ownTextBytes || !k.holdsKeptParagraphs(int32(parent)) {
			continue
		}
		for i := int32(parent) + 1; i < p.End; i = k.nodes[i].End {
			n := &k.nodes[i]
			isBetween := k.keptBefore[n.First] > k.keptBefore[p.First] && k.keptBefore[n.Last] < k.keptBefore[p.Last]
			isText := k.nodeFacts[i].linkBytes*2 < n.size
			switch {
			case n.NumBlocks() == 0 || !isText:
			case n.Tag == atom.Aside && isBetween && n.Role&(layout.Promotion|layout.Menu) == 0 && 4*k.nodeFacts[i].linkBytes < n.size && !p.excluded:
				for b := n.First; b < n.Last; b++ {
					k.kept[b] = k.nodeOf(b).Role&layout.Control == 0
				}
			case isPartOfProse(n) && (isBetween || k.ruled[n.First] && k.chance(n.First) >= minChanceAtEdge):
				k.keepAll(n)
			}
		}
	}
}

// holdsKeptParagraphs reports whether most of what is kept of a node is in paragraphs that are its children.
func (k *keeper) holdsKeptParagraphs(parent int32) bool {
	var size int32
	for i := parent + 1; i < k.nodes[parent].End; i = k.nodes[i].End {
		n := &k.nodes[i]
		if n.Tag == atom.P || n.Tag == atom.Pre || isList(n.Tag) && k.nodeFacts[i].headings == 0 {
			size += k.keptIn(n)
		}
	}
	return 2*size > k.keptIn(&k.nodes[parent])
}

func isPartOfProse(n *node) bool {
	return isParagraph(n.Tag) || n.Tag == atom.Table || n.Tag == atom.Figure || n.Tag == atom.Address
}

// keepWholeUnits completes the lists, tables and quotations of which a good part is kept.
func (k *keeper) keepWholeUnits() {
	for i := int32(1); int(i) < len(k.nodes); i++ {
		n := &k.nodes[i]
		isUnit := isList(n.Tag) || n.Tag == atom.Blockquote || n.Tag == atom.Table && n.size < 2*ownTextBytes*n.NumBlocks() && !k.holdsTable(i)
		if isUnit && 3*k.keptIn(n) > n.size && (n.Tag == atom.Table || n.NumBlocks() <= 2*k.countChildren(i) && k.nodeFacts[i].headings == 0) {
			k.keepAll(n)
			i = n.End - 1
		}
	}
}

// holdsTable reports whether a table lays out a page, as one with headings or tables in it does.
func (k *keeper) holdsTable(i int32) bool {
	return k.nodeFacts[i].headings > 0 || slices.ContainsFunc(k.nodes[i+1:k.nodes[i].End], func(n node) bool { return n.Tag == atom.Table })
}

func (o *outline) countChildren(parent int32) (count int32) {
	for i := parent + 1; i < o.nodes[parent].End; i = o.nodes[i].End {
		count++
	}
	return count
}

// keepHeadings keeps the heading or label directly above a kept block.
func (k *keeper) keepHeadings() {
	for i := k.content.End - 2; i >= k.content.Start; i-- {
		n := k.nodeOf(i)
		isHeading := dom.IsHeading(n.Tag) && !k.Blocks[i].IsLinks() || n.Role&layout.Label != 0 || n.Tag == atom.Summary || n.Tag == atom.Dt
		if k.kept[i+1] && isHeading && !n.excluded {
			k.kept[i] = true
		}
	}
}
