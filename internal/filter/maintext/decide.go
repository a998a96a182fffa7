package maintext

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/filter/boost"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// keepByScore keeps the blocks whose score passes the threshold that promises the best F1.
//
// That threshold is half of the F1 that can be expected, so it falls on a page
// of which the model is unsure, and such a page is not left empty.
func (c *Chooser) keepByScore() {
	const caution = 0.9 // Lost text does more harm than noise.
	chances := resized(c.chances, len(c.Blocks))
	var expected float32
	for i := range chances {
		chances[i] = boost.Probability(c.scores[i])
		expected += float32(chances[i] * float32(c.Blocks[i].Text.Len()))
	}
	threshold := float32(0.05)
	for range 4 {
		var right, chosen float32
		for i, chance := range chances {
			if size := float32(c.Blocks[i].Text.Len()); chance >= threshold {
				right, chosen = right+float32(chance*size), chosen+size
			}
		}
		threshold = caution * right / (chosen + expected)
	}
	for i, chance := range chances {
		c.kept[i] = chance >= threshold && c.nodeOf(int32(i)).Role&layout.Moved == 0
	}
	c.chances = chances
}

// keepManual keeps all of a generated manual's page that is not labelled as its surroundings.
func (c *Chooser) keepManual() {
	scope := &c.nodes[c.main]
	first := scope.First
	if scope == &c.nodes[0] {
		first = c.sel.first
	}
	for i := first; i < scope.Last; i++ {
		c.kept[i] = !c.nodeOf(i).excluded
	}
}

// keptRange returns the blocks from the first that is kept to the last.
func (o *outline) keptRange() layout.Span {
	first, last := max(slices.Index(o.kept, true), 0), len(o.kept)
	for last > first && !o.kept[last-1] {
		last--
	}
	return layout.Span{Start: int32(first), End: int32(last)}
}
