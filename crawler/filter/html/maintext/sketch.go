package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/dedup"
)

// Content divides the main text into the parts of a sketch. They are valid until the next page.
func (c *Chooser) Content(title string) dedup.Content {
	sel := c.sel
	if blocks := c.articleBlocks(); blocks != nil {
		defer func(kept []bool) { c.kept = kept }(c.kept)
		c.kept = blocks
	}
	if kept := c.keptRange(); kept.Len() > 0 {
		sel.first, sel.body, sel.last = kept.Start, max(sel.body, kept.Start), kept.End
		if 2*c.keptBytes(sel.first, sel.body) > c.keptBytes(sel.first, sel.last) && sel.region == 0 {
			sel.body = sel.first // The rules were wrong about where the text is.
		}
	}
	content := dedup.Content{Template: c.template(sel), Fields: append(c.fields(), c.noteAboveFeed()...)}
	h := &c.nodes[sel.headline]
	if sel.headline != 0 {
		content.Headline, content.Title = c.NodeText(sel.headline), []byte(title)
	} else if near := c.titleNear(sel.first); near >= 0 { // Generated references often give one title to many pages.
		content.Headline = slices.Concat(c.BlockText(near), []byte(" "+title))
	} else {
		content.Headline = []byte(title)
	}
	isTitled := sel.headline != 0 && h.First < sel.last && c.keptBytes(sel.body, h.First) < ownTextBytes
	if isTitled {
		sel.body = max(sel.body, h.Last)
	}
	sel.body = c.skipLabels(sel.body, sel.last)
	c.lead = c.appendKept(c.lead[:0], sel.first, sel.body)
	c.body = c.appendKept(slices.Grow(c.body[:0], len(c.Text)), sel.body, sel.last)
	if c.leftOut = c.leftOut[:0]; c.method == byMarkup || c.method == byRulesAlone || !c.describer.isDeclaredStory() {
		c.leftOut = c.appendLeftOut(c.leftOut, c.keptRange())
	}
	c.beside = c.appendBeside(c.beside[:0])
	besideBytes := len(c.beside)
	c.beside = c.appendAround(c.beside)
	content.Body, content.LeftOut, content.Beside, content.Around = c.body, c.leftOut, c.beside[:besideBytes], c.beside[besideBytes:]

	// Unless a headline or a label says that the body is the page's own, any
	// other prose may be.
	switch all := int32(len(c.Blocks)); {
	case isTitled:
		c.lead = c.appendLead(c.lead[:0], h.Last, sel.body)
	case c.isLabelled(sel.core, 0, 0):
	case sel.headline != 0:
		c.lead = c.appendProse(c.appendProse(c.lead[:0], h.Last, all), 0, sel.body)
	default:
		c.lead = c.appendProse(c.appendProse(c.lead[:0], 0, sel.body), sel.last, all)
	}
	if sel.body < c.sel.body && c.isStyled() { // The opening that the rules found may still be what sets the page apart.
		c.lead = c.appendProse(c.lead, c.sel.body, min(c.sel.body+2, c.sel.last))
	}
	content.Lead = c.lead
	return content
}

// appendLead appends what is kept of a range, and its labels, of which the model keeps some and not others.
func (o *outline) appendLead(dst []byte, first, last int32) []byte {
	for i := first; i < last; i++ {
		if b := &o.Blocks[i]; o.kept[i] || b.Text.Len() < 2*layout.SentenceBytes && !b.IsLinks() && !o.nodeOf(i).excluded {
			dst = append(append(dst, o.BlockText(i)...), '\n')
		}
	}
	return dst
}

// appendAround appends all blocks that are not kept.
func (o *outline) appendAround(dst []byte) []byte {
	for i := range int32(len(o.Blocks)) {
		if !o.kept[i] {
			dst = append(append(dst, o.BlockText(i)...), '\n')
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
		b := &c.Blocks[i]
		facts := &c.describer.nodeFacts[b.Node]
		isOfOthers := facts.tags&(inNav|inFooter|inForm|inLink) != 0 || facts.roles&(layout.Menu|layout.Promotion) != 0 ||
			facts.item != 0 && c.describer.nodeFacts[facts.item].linkBytes > 0 && !c.Contains(facts.item, c.sel.headline)
		if !c.kept[i] && !isOfOthers && b.Text.Len() < 2*layout.SentenceBytes {
			dst = append(append(dst, c.BlockText(i)...), '\n')
		}
	}
	return dst
}

// appendLeftOut appends the blocks that are not kept although they are in the same
// element as the kept ones, and are not labelled as surroundings. After a long
// text, a listing's items cannot be told from suggestions of what to read next.
func (o *outline) appendLeftOut(dst []byte, kept layout.Span) []byte {
	if kept.Len() == 0 {
		return dst
	}
	holder := o.Blocks[kept.Start].Node
	for holder != 0 && o.nodes[holder].Last < kept.End {
		holder = o.nodes[holder].Parent
	}
	if o.main != 0 && o.Contains(o.main, holder) {
		holder = o.main
	}
	hasLinks := false
	for i := kept.Start; i < o.nodes[holder].Last; i++ {
		if o.kept[i] || o.nodeOf(i).excluded {
			continue
		}
		if b := &o.Blocks[i]; i >= kept.End && !hasLinks && b.LinkBytes == 0 && b.Text.Len() >= 2*layout.SentenceBytes {
			break // A listing would have followed its introduction directly.
		} else if i >= kept.End && b.LinkBytes > 0 {
			hasLinks = true
		}
		dst = append(append(dst, o.BlockText(i)...), '\n')
	}
	return dst
}

// articleBlocks returns the blocks to sketch, if the page is an article. The model's choice at an
// article's edges differs between the sites that carry it, so the rules' choice
// is added, and the cards of other pages are left out. It returns nil for any other page.
func (c *Chooser) articleBlocks() []bool {
	d := &c.describer
	if !c.isStyled() || c.keeper.hasItems || d.kind&(kindCollection|kindDiscussion) != 0 {
		return nil
	}
	var ruled, agreed, prices int32
	c.sketched = append(c.sketched[:0], c.ruled...)
	for i := range int32(len(c.Blocks)) {
		b := &c.Blocks[i]
		switch item := d.nodeFacts[b.Node].item; {
		case c.ruled[i] && c.kept[i]:
			ruled, agreed = ruled+b.Text.Len(), agreed+b.Text.Len()
		case c.ruled[i]:
			ruled += b.Text.Len()
		case !c.kept[i]:
		case d.texts[i].hasPrice:
			prices++
		default:
			isTeaser := b.IsLinks() || item != 0 && !c.Contains(item, c.sel.core) && d.nodeFacts[item].linkBytes > 0
			c.sketched[i] = !isTeaser && !c.nodeOf(i).excluded || c.nodeOf(i).Role&layout.Field != 0
		}
	}
	if agreed < ownTextBytes || 2*agreed <= ruled || prices >= minSeries || d.nodeFacts[c.sel.core].item != 0 && agreed < 4*ownTextBytes {
		return nil
	}
	return c.sketched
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

// fields returns the text in the fields of the main content.
func (o *outline) fields() (text []byte) {
	for i := range int32(len(o.Blocks)) {
		if o.kept[i] && o.nodeOf(i).Role&layout.Field != 0 {
			text = append(append(text, o.BlockText(i)...), '\n')
		}
	}
	return text
}

// titleNear returns the block near another that is named like a heading, or -1.
func (o *outline) titleNear(block int32) int32 {
	const reach = 3
	for i := max(block-reach, 0); i < min(block+reach, int32(len(o.Blocks))); i++ {
		if n := &o.nodes[o.Blocks[i].Node]; n.Role&layout.Title != 0 && !n.excluded {
			return i
		}
	}
	return -1
}

// skipLabels passes the few short lines, such as a date and an author, that may
// come before a text's first sentence.
func (o *outline) skipLabels(first, last int32) int32 {
	var size int32
	for i := first; i < last && size < 3*layout.SentenceBytes; i++ {
		if b := &o.Blocks[i]; o.kept[i] {
			if b.Text.Len() >= 2*layout.SentenceBytes {
				return i
			}
			size += b.Text.Len()
		}
	}
	return first
}

func (o *outline) keptBytes(first, last int32) (size int32) {
	for i := first; i < last; i++ {
		if b := &o.Blocks[i]; o.kept[i] {
			size += b.Text.Len()
		}
	}
	return size
}

// appendProse appends the blocks of a range that are neither excluded nor links.
func (o *outline) appendProse(dst []byte, first, last int32) []byte {
	for i := first; i < last; i++ {
		if b := &o.Blocks[i]; !b.IsLinks() && !o.nodes[b.Node].excluded {
			dst = append(append(dst, '\n'), o.BlockText(i)...)
		}
	}
	return dst
}

// template hashes the tags that lead to the headline, or else to the first
// text. Classes are left out, as they often name the page.
func (o *outline) template(sel selection) uint32 {
	at := sel.headline
	if at == 0 && len(o.Blocks) > 0 {
		at = o.Blocks[0].Node
	}
	var hash uint32
	for ; at != 0; at = o.nodes[at].Parent {
		for _, c := range o.nodes[at].Tag.String() { // The numbers of atoms change between versions of x/net.
			hash = hash*31 + uint32(c)
		}
	}
	return hash
}
