package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// The edge of the main text is never sure. So a sketch takes in what lies just beyond it,
// lest two pages pass for copies because what sets them apart was left out.

// appendAround appends all blocks that are not kept.
func (o *outline) appendAround(dst []byte) []byte {
	for i := range int32(len(o.Blocks)) {
		if !o.kept[i] {
			dst = o.appendLine(dst, i)
		}
	}
	return dst
}

// appendBeside appends the short blocks that are not kept, but for menus and the cards of other pages.
func (c *Chooser) appendBeside(dst []byte) []byte {
	if c.method != byScore {
		return dst
	}
	for i := range int32(len(c.Blocks)) {
		if c.kept[i] || !c.isShort(i) {
			continue
		}
		facts := &c.describer.nodeFacts[c.Blocks[i].Node]
		isInMenu := facts.tags&(inNav|inFooter|inForm|inLink) != 0 || facts.roles&(layout.Menu|layout.Promotion) != 0
		if !isInMenu && !c.isInCard(i, c.sel.headline) {
			dst = c.appendLine(dst, i)
		}
	}
	return dst
}

// isInCard reports whether a block is in an item of a series that has a link, and does not hold a given node of the page's own.
func (c *Chooser) isInCard(block, own int32) bool {
	item := c.describer.nodeFacts[c.Blocks[block].Node].item
	return item != 0 && c.describer.nodeFacts[item].linkBytes > 0 && !c.Contains(item, own)
}

// appendLeftOut appends the blocks that are not kept although they are in the same element as the kept ones, and
// are not labelled as surroundings. After a story, a listing's items cannot be told from suggestions of what to read next.
func (c *Chooser) appendLeftOut(dst []byte) []byte {
	isStory := c.method != byMarkup && c.method != byRulesAlone && c.describer.isDeclaredStory()
	kept := c.keptRange()
	if isStory || kept.Len() == 0 {
		return dst
	}
	listingHasBegun := false
	for i, end := kept.Start, c.nodes[c.holderOf(kept)].Last; i < end; i++ {
		if c.kept[i] || c.nodeOf(i).excluded {
			continue
		}
		if i >= kept.End && !listingHasBegun {
			listingHasBegun = c.Blocks[i].LinkBytes > 0
			if !listingHasBegun && !c.isShort(i) {
				break // A listing would have followed its introduction directly.
			}
		}
		dst = c.appendLine(dst, i)
	}
	return dst
}

// holderOf returns the smallest node around some blocks, or the declared main content if that holds it.
func (o *outline) holderOf(blocks layout.Span) int32 {
	holder := o.Blocks[blocks.Start].Node
	for holder != 0 && o.nodes[holder].Last < blocks.End {
		holder = o.nodes[holder].Parent
	}
	if o.main != 0 && o.Contains(o.main, holder) {
		return o.main
	}
	return holder
}

// articleBlocks returns the blocks to sketch, if the page is an article. The model's choice at an
// article's edges differs between the sites that carry it, so the rules' choice
// is added, and the cards of other pages are left out. It returns nil for any other page.
func (c *Chooser) articleBlocks() []bool {
	d := &c.describer
	if !c.isStyled() || c.keeper.hasItems || d.kind&(kindCollection|kindDiscussion) != 0 {
		return nil
	}
	var ruled, agreed, prices int32 // the first two in bytes
	c.sketch.blocks = append(c.sketch.blocks[:0], c.ruled...)
	blocks := c.sketch.blocks
	for i := range int32(len(c.Blocks)) {
		size := c.Blocks[i].Text.Len()
		switch {
		case c.ruled[i] && c.kept[i]:
			ruled, agreed = ruled+size, agreed+size
		case c.ruled[i]:
			ruled += size
		case !c.kept[i]:
		case d.texts[i].hasPrice:
			prices++
		default:
			isOwn := c.isOwnProse(i) && !c.isInCard(i, c.sel.core)
			blocks[i] = isOwn || c.nodeOf(i).Role&layout.Field != 0
		}
	}
	agreeOnAText := agreed >= ownTextBytes && 2*agreed > ruled
	isOneOfManyItems := d.nodeFacts[c.sel.core].item != 0 && agreed < 4*ownTextBytes
	if !agreeOnAText || isOneOfManyItems || prices >= minSeries {
		return nil
	}
	return blocks
}

// noteAboveFeed returns the text that the rules chose, if the model has kept many times as
// much beside it. Like the text in a field, it sets a page apart however short it is.
func (c *Chooser) noteAboveFeed() (text []byte) {
	core := &c.nodes[c.sel.core]
	if !c.isStyled() || core.Tag != atom.Article || 5*core.size > c.keptBytes(0, int32(len(c.Blocks))) {
		return nil
	}
	return c.appendKept(nil, core.First, core.Last)
}
