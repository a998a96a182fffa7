package maintext

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// A board is a forum's list of topics or of other boards. It has so little prose
// that the legend below it, or the list of what a guest may not do, passes for the page's text.

// keepBoards keeps each board that is not a list of suggestions below a text.
func (k *keeper) keepBoards() {
	for i := range int32(len(k.nodes)) {
		if k.isBoard(i) {
			k.keepUnlabelled(i) // A moderator's form may be around it.
			k.lastBoard, k.hasItems = i, true
		}
	}
}

// isBoard reports whether a node is mostly rows that each have a link and a count, with words such as "Replies" at their top.
func (k *keeper) isBoard(i int32) bool {
	n := &k.nodes[i]
	if n.NumBlocks() < 2*minSeries || k.apart[i] {
		return false
	}
	headline := &k.nodes[k.sel.headline]
	startsAboveHeadline := headline.Tag == atom.H1 && n.First <= headline.First
	if startsAboveHeadline || k.keptBefore[n.First] >= 2*ownTextBytes {
		return false
	}
	var rows, size, firstRowEnd int32
	for row := i + 1; row < n.End; row = k.nodes[row].End {
		if k.isRowOfBoard(row) {
			rows, size, firstRowEnd = rows+1, size+k.nodes[row].size, cmp.Or(firstRowEnd, k.nodes[row].Last)
		}
	}
	return rows >= minSeries && 2*size > n.size && k.namesColumnsOfBoard(n.First, firstRowEnd)
}

func (k *keeper) isRowOfBoard(i int32) bool {
	const maxBlocks = 16
	n, p := &k.nodes[i], &k.nodeFacts[i]
	isSmall := n.NumBlocks() > 1 && n.NumBlocks() <= maxBlocks && n.prose < ownTextBytes
	if !isSmall || p.linkBytes == 0 {
		return false
	}
	return slices.ContainsFunc(k.texts[n.First:n.Last], func(text textFacts) bool {
		return text.digits > 0 && text.sampled < layout.SentenceBytes
	})
}

// namesColumnsOfBoard looks at the labels from shortly before a board to the end of its first row.
func (k *keeper) namesColumnsOfBoard(first, firstRowEnd int32) bool {
	const reach = 8
	for i := max(first-reach, 0); i < firstRowEnd; i++ {
		if labelSays(k.BlockText(i), k.words.board) {
			return true
		}
	}
	return false
}

// dropLegends drops what explains a board's icons and a guest's rights, after the last board.
func (k *keeper) dropLegends() {
	if k.lastBoard == 0 {
		return
	}
	for i := k.nodes[k.lastBoard].End; int(i) < len(k.nodes); i++ {
		n := &k.nodes[i]
		if k.keptIn(n) > 0 && n.size < 4*ownTextBytes && k.mostlySays(n, k.words.legend) {
			k.drop(n)
			i = n.End - 1
		}
	}
}
