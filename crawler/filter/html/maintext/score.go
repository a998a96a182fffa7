package maintext

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// The model goes by class names, and has seen few pages without them, on which the
// rules do well. So the fewer classes there are around a block, the more the rules'
// choice counts for it. That changes by degrees, and only with the markup around the
// block and around the page's text: restyling a menu leaves it as it is.
const (
	// maxPlainClasses is the most class names around a block on which the rules alone decide.
	maxPlainClasses = 2
	// minStyledClasses is the fewest around one on which the model alone does. Each one less adds 1 to the log odds of the rules' choice.
	minStyledClasses = 6
	// maxCountedClasses spares most elements of a styled page the counting.
	maxCountedClasses = 2 * minStyledClasses
)

// classesAround returns how many class names there are around a node, or around the
// page's text if that has more: one bare element does not make a page's markup plain.
func (d *describer) classesAround(i int32) int32 { return max(d.nodeFacts[i].classes, d.textClasses) }

// isPlain reports whether there are too few classes around a node for the model to have a say.
func (d *describer) isPlain(i int32) bool { return d.classesAround(i) <= maxPlainClasses }

// countTextClasses finds the mean number of class names around a byte of the rules' choice.
func (d *describer) countTextClasses() {
	var sum, size int64
	for i, isKept := range d.kept {
		if isKept {
			b := &d.Blocks[i]
			sum, size = sum+int64(b.Text.Len())*int64(d.nodeFacts[b.Node].classes), size+int64(b.Text.Len())
		}
	}
	d.textClasses = int32(sum / max(size, 1))
}

// probability returns the chance that a score stands for. For the links of a menu or a footer,
// a small one counts as none, or else the menu's style would sway the blocks that are in doubt.
func (d *describer) probability(block, score int32) float32 {
	b := &d.Blocks[block]
	isLabelled := d.nodes[b.Node].excluded && d.nodeFacts[b.Node].roles&(layout.Boilerplate|layout.Menu) != 0
	if isLabelled && b.IsLinks() && score < -2*boost.Unit {
		return 0
	}
	return boost.Probability(score)
}

// hasStyledBlock reports whether the model has a say on any block.
func (c *Chooser) hasStyledBlock() bool {
	return slices.ContainsFunc(c.Blocks, func(b layout.Block) bool { return !c.describer.isPlain(b.Node) })
}

// chanceOf returns the chance that a block is content, given whether the rules keep it.
func (c *Chooser) chanceOf(block int32, isRuled bool) float32 {
	at := c.Blocks[block].Node
	switch {
	case c.describer.isPlain(at) && isRuled:
		return 1
	case c.describer.isPlain(at):
		return 0
	}
	score := c.scores[block] * 7 / 10 // The trees are too sure of themselves on sites that they have not seen.
	weight := max(minStyledClasses-c.describer.classesAround(at), 0) * boost.Unit
	if isRuled {
		return c.describer.probability(block, score+weight)
	}
	return c.describer.probability(block, score-weight)
}

// keepByScore replaces the rules' choice by the blocks whose chance passes a threshold.
func (c *Chooser) keepByScore() {
	c.chances = resized(c.chances, len(c.Blocks))
	for i, isRuled := range c.kept {
		c.chances[i] = c.chanceOf(int32(i), isRuled)
	}
	threshold := c.bestThreshold()
	for i, chance := range c.chances {
		c.kept[i] = chance > 0 && chance >= threshold && !c.staysOut(int32(i))
	}
}

// bestThreshold returns the threshold that promises the best F1, which is half of the F1 that
// can be expected. So it falls on a page of which the model is unsure, and such a page is not left empty.
func (c *Chooser) bestThreshold() float32 {
	const caution = 0.75 // Lost text does more harm than noise.
	// The conversions keep a compiler from fusing operations, so that all machines agree.
	var expected float32
	for i, chance := range c.chances {
		expected += float32(chance * float32(c.Blocks[i].Text.Len()))
	}
	threshold := float32(0.05)
	for range 4 {
		var right, chosen float32
		for i, chance := range c.chances {
			if chance >= threshold {
				size := float32(c.Blocks[i].Text.Len())
				right, chosen = right+float32(chance*size), chosen+size
			}
		}
		threshold = caution * right / max(chosen+expected, 1)
	}
	return threshold
}

// staysOut reports whether a block is dropped however low the threshold is:
// a short page is not filled up with its footer, a notice about cookies or the labels of its tabs.
func (c *Chooser) staysOut(block int32) bool {
	at := c.Blocks[block].Node
	roles := c.describer.nodeFacts[at].roles
	isBoilerplate := c.nodes[at].excluded && roles&layout.Boilerplate != 0 && c.chances[block] < 0.5
	isNotice := c.sel.notice != 0 && c.Contains(c.sel.notice, at)
	return isBoilerplate || isNotice || roles&layout.Moved != 0
}
