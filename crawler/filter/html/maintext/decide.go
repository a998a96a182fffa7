package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// A method is how the main content of a page is chosen.
type method uint8

const (
	byMarkup     method = iota // The markup of a generated manual says all that is needed.
	byRulesAlone               // The page is too large for the model and the guarantees.
	byRules
	byModel
)

const (
	// maxPlainClasses is the most class attributes that a page with plain markup has.
	// The model has seen few such pages, and the rules do well on them.
	maxPlainClasses = 32
	// maxScoredBlocks is the most blocks that the model is asked about.
	maxScoredBlocks = 20_000
)

func (c *Chooser) methodFor() method {
	if c.describer.kind&kindManual != 0 {
		return byMarkup
	}
	if len(c.Blocks) > maxScoredBlocks {
		return byRulesAlone
	}
	var classes [maxPlainClasses + 1]uint32
	count := 0
	for i := 0; i < len(c.nodes) && count < len(classes); i++ {
		class := c.nodes[i].Class.All
		if class != 0 && !slices.Contains(classes[:count], class) {
			classes[count] = class
			count++
		}
	}
	if count <= maxPlainClasses {
		return byRules
	}
	return byModel
}

// keepDeclared adds to the rules' choice the rest of what a page declares to be
// its content. Links after a long text are only suggestions.
func (c *Chooser) keepDeclared() {
	scope := c.main
	parent := c.nodes[c.sel.headline].Parent
	if scope == 0 && c.nodes[parent].Role&layout.Content != 0 && c.Contains(parent, c.sel.core) {
		scope = parent
	}
	for i := c.sel.headline; i != 0 && i != c.main; i = c.nodes[i].Parent {
		n := &c.nodes[i]
		if n.Tag == atom.Article && n.prose >= ownTextBytes {
			scope = i
		}
	}
	n := &c.nodes[scope]
	for i := n.First; scope != 0 && i < n.Last; i++ {
		isSuggestion := n.prose > 4*ownTextBytes && (c.Blocks[i].IsLinks() || c.headsNothing(i, n.Last)) && (i < c.sel.first || i >= c.sel.last)
		c.kept[i] = c.kept[i] || !c.nodeOf(i).excluded && !isSuggestion
	}
}

// headsNothing reports whether a block is a heading above only links or surroundings, or above nothing.
func (o *outline) headsNothing(block, end int32) bool {
	return dom.IsHeading(o.nodeOf(block).Tag) && (block+1 == end || o.nodeOf(block+1).excluded || o.Blocks[block+1].IsLinks())
}

// keepByScore keeps the blocks whose score passes the threshold that promises the best F1.
//
// That threshold is half of the F1 that can be expected, so it falls on a page
// of which the model is unsure, and such a page is not left empty.
func (c *Chooser) keepByScore() {
	const caution = 0.75 // Lost text does more harm than noise.
	chances := resized(c.chances, len(c.Blocks))
	var expected float32
	for i := range chances {
		chances[i] = boost.Probability(c.scores[i] * 7 / 10) // The trees are too sure of themselves on sites that they have not seen.
		expected += float32(chances[i] * float32(c.Blocks[i].Text.Len()))
	}
	threshold := float32(0.05)
	for range 4 {
		var right, chosen float32
		for i, chance := range chances {
			size := float32(c.Blocks[i].Text.Len())
			if chance >= threshold {
				right, chosen = right+float32(chance*size), chosen+size
			}
		}
		threshold = caution * right / (chosen + expected)
	}
	for i, chance := range chances {
		// However low the threshold, a short page is not filled up with its footer.
		n, roles := c.nodeOf(int32(i)), c.describer.nodeFacts[c.Blocks[i].Node].roles
		isBoilerplate := n.excluded && roles&layout.Boilerplate != 0 && chance < 0.5
		isNotice := c.sel.notice != 0 && c.Contains(c.sel.notice, c.Blocks[i].Node)
		c.kept[i] = chance >= threshold && !isNotice && !isBoilerplate && roles&layout.Moved == 0
	}
	c.chances = chances
}

// keepManual keeps all of a generated manual's page that is not labelled as its surroundings.
func (c *Chooser) keepManual() {
	scope := &c.nodes[c.main]
	first := scope.First
	if scope == &c.nodes[0] {
		first = c.sel.first
		title := c.titleNear(first)
		if title >= 0 {
			first = min(first, title)
		}
	}
	for i := first; i < scope.Last; i++ {
		c.kept[i] = c.kept[i] || !c.nodeOf(i).excluded
	}
	// An author's sidebar stands among the sections of the text.
	for i := range c.nodes {
		n := &c.nodes[i]
		parent := &c.nodes[n.Parent]
		if n.Tag == atom.Aside && parent.Role&layout.Section != 0 && !parent.excluded && n.links < n.prose {
			for b := n.First; b < n.Last; b++ {
				c.kept[b] = true
			}
		}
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
