package maintext

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/dedup"
)

// sketchBuffers holds the parts of the last page's sketch.
type sketchBuffers struct {
	blocks                              []bool
	body, lead, leftOut, beside, around []byte
}

// Content divides the main text into the parts of a sketch. They are valid until the next page.
func (c *Chooser) Content(title string) dedup.Content {
	article := c.articleBlocks()
	if article != nil {
		defer func(kept []bool) { c.kept = kept }(c.kept)
		c.kept = article
	}
	sel := c.sketchedRange()
	content := dedup.Content{Template: c.template(sel), Fields: append(c.fields(), c.noteAboveFeed()...)}
	content.Headline, content.Title = c.names(sel, title)

	headline := &c.nodes[sel.headline]
	startsWithHeadline := sel.headline != 0 && headline.First < sel.last && c.keptBytes(sel.body, headline.First) < ownTextBytes
	if startsWithHeadline {
		sel.body = max(sel.body, headline.Last)
	}
	sel.body = c.skipLabels(c.skipNotice(sel.body, sel.last), sel.last)

	parts := &c.sketch
	parts.lead = c.appendLead(parts.lead[:0], sel, startsWithHeadline)
	parts.body = c.appendKept(slices.Grow(parts.body[:0], len(c.Text)), sel.body, sel.last)
	parts.leftOut = c.appendLeftOut(parts.leftOut[:0])
	parts.beside = c.appendBeside(parts.beside[:0])
	parts.around = c.appendAround(parts.around[:0])
	content.Lead, content.Body = parts.lead, parts.body
	content.LeftOut, content.Beside, content.Around = parts.leftOut, parts.beside, parts.around
	return content
}

// sketchedRange returns the rules' selection, fitted to the blocks that are kept.
func (c *Chooser) sketchedRange() selection {
	sel, kept := c.sel, c.keptRange()
	if kept.Len() == 0 {
		return sel
	}
	sel.first, sel.body, sel.last = kept.Start, max(sel.body, kept.Start), kept.End
	if 2*c.keptBytes(sel.first, sel.body) > c.keptBytes(sel.first, sel.last) && sel.region == 0 {
		sel.body = sel.first // The rules were wrong about where the text is.
	}
	return sel
}

// names returns what the page is called, and its title if that is something else.
func (o *outline) names(sel selection, title string) (headline, otherTitle []byte) {
	if sel.headline != 0 {
		return o.NodeText(sel.headline), []byte(title)
	}
	near := o.titleNear(sel.first)
	if near >= 0 { // Generated references often give one title to many pages.
		return slices.Concat(o.BlockText(near), []byte(" "+title)), nil
	}
	return []byte(title), nil
}

// titleNear returns the block near another that is named like a heading, or -1.
func (o *outline) titleNear(block int32) int32 {
	const reach = 3
	for i := max(block-reach, 0); i < min(block+reach, int32(len(o.Blocks))); i++ {
		n := o.nodeOf(i)
		if n.Role&layout.Title != 0 && !n.excluded {
			return i
		}
	}
	return -1
}

// skipNotice passes a callout above a much longer text, such as "This page is not translated yet".
func (o *outline) skipNotice(first, last int32) int32 {
	const maxLabels = 3 // that may stand above it
	for i := first; i < min(first+maxLabels+1, last); i++ {
		for at := o.Blocks[i].Node; at != 0 && o.nodes[at].First >= first; at = o.nodes[at].Parent {
			n := &o.nodes[at]
			if n.Role&layout.Callout != 0 && 2*o.keptBytes(first, n.Last) < o.keptBytes(n.Last, last) {
				return n.Last
			}
		}
		if o.kept[i] && !o.isShort(i) {
			break
		}
	}
	return first
}

// skipLabels passes the few short lines, such as a date and an author, that may
// come before a text's first sentence.
func (o *outline) skipLabels(first, last int32) int32 {
	var size int32
	for i := first; i < last && size < 3*layout.SentenceBytes; i++ {
		if !o.kept[i] {
			continue
		}
		if !o.isShort(i) {
			return i
		}
		size += o.Blocks[i].Text.Len()
	}
	return first
}

// appendLead appends what comes before the body. Unless a headline or a label says
// that the body is the page's own, any other prose on the page may be, and counts too.
func (c *Chooser) appendLead(dst []byte, sel selection, startsWithHeadline bool) []byte {
	afterHeadline, all := c.nodes[sel.headline].Last, int32(len(c.Blocks))
	switch {
	case startsWithHeadline:
		dst = c.appendKeptAndLabels(dst, afterHeadline, sel.body)
	case c.isLabelled(sel.core, 0, 0):
		dst = c.appendKept(dst, sel.first, sel.body)
	case sel.headline != 0:
		dst = c.appendProse(c.appendProse(dst, afterHeadline, all), 0, sel.body)
	default:
		dst = c.appendProse(c.appendProse(dst, 0, sel.body), sel.last, all)
	}
	if sel.body < c.sel.body && c.isStyled() { // The opening that the rules found may still be what sets the page apart.
		dst = c.appendProse(dst, c.sel.body, min(c.sel.body+2, c.sel.last))
	}
	return dst
}

// appendKeptAndLabels takes all labels in a range, since the model keeps some and not others.
func (o *outline) appendKeptAndLabels(dst []byte, first, last int32) []byte {
	for i := first; i < last; i++ {
		isLabel := o.isShort(i) && o.isOwnProse(i)
		if o.kept[i] || isLabel {
			dst = o.appendLine(dst, i)
		}
	}
	return dst
}

func (o *outline) appendProse(dst []byte, first, last int32) []byte {
	for i := first; i < last; i++ {
		if o.isOwnProse(i) {
			dst = append(append(dst, '\n'), o.BlockText(i)...)
		}
	}
	return dst
}

// fields returns the text in the fields of the main content.
func (o *outline) fields() (text []byte) {
	for i := range int32(len(o.Blocks)) {
		if o.kept[i] && o.nodeOf(i).Role&layout.Field != 0 {
			text = o.appendLine(text, i)
		}
	}
	return text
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

func (o *outline) keptBytes(first, last int32) (size int32) {
	for i := first; i < last; i++ {
		if o.kept[i] {
			size += o.Blocks[i].Text.Len()
		}
	}
	return size
}

// isShort reports whether a block may be a label rather than a sentence.
func (o *outline) isShort(block int32) bool {
	return o.Blocks[block].Text.Len() < 2*layout.SentenceBytes
}

// isOwnProse reports whether a block is neither links nor labelled as surroundings.
func (o *outline) isOwnProse(block int32) bool {
	return !o.Blocks[block].IsLinks() && !o.nodeOf(block).excluded
}

func (o *outline) appendLine(dst []byte, block int32) []byte {
	return append(append(dst, o.BlockText(block)...), '\n')
}
