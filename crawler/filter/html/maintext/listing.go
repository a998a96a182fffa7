package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// minCards is the least number of like elements that make a listing.
const minCards = 4

// addListing finds the links that are a page's content rather than a way to
// other content, as in an index or a shop's category, and widens sel to them.
func (o *outline) addListing(sel *selection, scope int32) {
	whole := o.labelledContainer(*sel, scope)
	w := &o.nodes[whole]
	if whole != 0 {
		sel.core, sel.first, sel.body, sel.last = whole, min(sel.first, w.First), w.First, w.Last
	}
	prose, links := o.proseIn(sel.first, sel.last), o.linksIn(sel.first, sel.last)
	if links > prose || whole != 0 {
		sel.listing = layout.Span{Start: sel.first, End: sel.last}
		return
	}
	r := &o.nodes[sel.region]
	if sel.region != 0 && r.links > r.prose {
		sel.listing = layout.Span{Start: sel.first, End: r.Last}
	}
	contents := o.contentsAfter(*sel)
	if contents != 0 && o.nodes[contents].links > prose {
		sel.last = o.nodes[contents].Last
	}
	grid := o.gridBeside(*sel, scope)
	if grid != 0 {
		g := &o.nodes[grid]
		// After a long text, cards are suggestions of what to read next.
		outweighsText := prose < 4*ownTextBytes && 2*(g.prose+g.links) > prose
		if g.Last <= sel.body || outweighsText {
			sel.body, sel.last, sel.listing = min(sel.body, g.First), max(sel.last, g.Last), layout.Span{Start: g.First, End: g.Last}
		}
	}
}

// labelledContainer returns the element labelled as content around a selection,
// if the selection is too short to be the whole content, or else 0.
func (o *outline) labelledContainer(sel selection, scope int32) int32 {
	prose := o.proseIn(sel.first, sel.last)
	switch {
	case prose >= 2*ownTextBytes:
		return 0
	case scope != 0 || prose >= ownTextBytes:
		return scope
	}
	for i := sel.core; i != 0 && o.nodes[i].Tag != atom.Article; i = o.nodes[i].Parent {
		if o.nodes[i].Role&layout.Content != 0 && (sel.headline == 0 || o.Contains(i, sel.headline)) {
			return i
		}
	}
	return 0
}

func (o *outline) linksIn(first, last int32) (links int32) {
	for i := first; i < last; i++ {
		b := &o.Blocks[i]
		if b.IsLinks() && !o.nodes[b.Node].excluded {
			links += b.Text.Len()
		}
	}
	return links
}

// contentsAfter returns the table of contents that closely follows sel, or 0.
func (o *outline) contentsAfter(sel selection) int32 {
	const maxLinesBetween = 8
	for i := sel.core; int(i) < len(o.nodes) && o.nodes[i].First <= sel.last+maxLinesBetween; i++ {
		n := &o.nodes[i]
		if n.Role&layout.Contents != 0 && !n.excluded && n.First >= sel.last {
			return i
		}
	}
	return 0
}

// gridBeside returns the largest grid of cards that follows the headline with
// nothing but the selection between them, or 0.
func (o *outline) gridBeside(sel selection, scope int32) (best int32) {
	if sel.headline == 0 {
		return 0
	}
	var bestSize int32
	for i := max(sel.headline, scope) + 1; i < o.nodes[scope].End && o.nodes[i].First <= sel.last; i++ {
		n := &o.nodes[i]
		startsNextRegion := n.First == sel.last && n.NumBlocks() > 0 && o.isPageLevel(n.Parent)
		if startsNextRegion && o.Contains(sel.core, sel.headline) {
			break // The region of the page that has the headline ends here.
		}
		mayBeBetter := !n.excluded && n.links > 0 && n.size > bestSize
		if mayBeBetter && o.isGrid(i) {
			best, bestSize = i, n.size
		}
	}
	return best
}

// isGrid reports whether an element is a series of cards: each a link, with
// more about it, such as a price or a summary. A menu has links alone.
func (o *outline) isGrid(i int32) bool {
	const maxCardBlocks = 12
	var cards, size int32
	for c := i + 1; c < o.nodes[i].End; c = o.nodes[c].End {
		n := &o.nodes[c]
		isDescribedLink := n.links > 0 && n.size > n.links
		if isDescribedLink && !n.excluded && n.NumBlocks() <= maxCardBlocks {
			cards, size = cards+1, size+n.size
		}
	}
	return cards >= minCards && 10*size > 9*o.nodes[i].size && !o.startsWithOwnHeading(i)
}

// startsWithOwnHeading tells "More stories" from a list that the headline names.
func (o *outline) startsWithOwnHeading(i int32) bool {
	return o.startsWithHeading(i) && !o.Blocks[o.nodes[i].First].IsLinks() && o.nodes[o.Blocks[o.nodes[i].First].Node].Parent == i
}
