package maintext

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// Content divides the main text into the parts of a sketch. They are valid until the next page.
func (c *Chooser) Content(title string) dedup.Content {
	sel, kept := c.sel, c.keptRange()
	sel.first, sel.last = kept.Start, kept.End
	if sel.body = max(sel.body, kept.Start); 2*c.keptBytes(sel.first, sel.body) > c.keptBytes(sel.first, sel.last) && sel.region == 0 {
		sel.body = sel.first // The rules and the model disagree on where the text is.
	}
	content := dedup.Content{Template: c.template(sel), Fields: c.fields()}
	h := &c.nodes[sel.headline]
	if sel.headline != 0 {
		content.Headline, content.Title = c.NodeText(sel.headline), []byte(title)
	} else {
		content.Headline = slices.Concat(c.captionNear(sel.first), []byte(" "+title))
	}
	isTitled := sel.headline != 0 && h.First < sel.last && c.keptBytes(sel.body, h.First) < ownTextBytes
	if isTitled {
		sel.body = max(sel.body, h.Last)
	}
	sel.body = c.skipLabels(sel.body, sel.last)
	c.lead = c.appendKept(c.lead[:0], sel.first, sel.body)
	c.body = c.appendKept(c.body[:0], sel.body, sel.last)
	c.leftOut = c.appendLeftOut(c.leftOut[:0], kept)
	content.Body, content.LeftOut = c.body, c.leftOut

	// Unless a headline or a label says that the body is the page's own, any
	// other prose may be.
	switch all := int32(len(c.Blocks)); {
	case isTitled:
		c.lead = c.appendKept(c.lead[:0], h.Last, sel.body)
	case c.isLabelled(sel.core, 0, 0):
	case sel.headline != 0:
		c.lead = c.appendProse(c.appendProse(c.lead[:0], h.Last, all), 0, sel.body)
	default:
		c.lead = c.appendProse(c.appendProse(c.lead[:0], 0, sel.body), sel.last, all)
	}
	content.Lead = c.lead
	return content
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
	for i := o.nodes[holder].First; i < o.nodes[holder].Last; i++ {
		if !o.kept[i] && !o.nodeOf(i).excluded {
			dst = append(append(dst, o.BlockText(i)...), '\n')
		}
	}
	return dst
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

// captionNear returns the text that is named like a heading around a block, if
// any. Generated references often give one title to many pages.
func (o *outline) captionNear(block int32) []byte {
	const reach = 3
	for i := max(block-reach, 0); i < min(block+reach, int32(len(o.Blocks))); i++ {
		if n := &o.nodes[o.Blocks[i].Node]; n.Role&layout.Title != 0 && !n.excluded {
			return o.BlockText(i)
		}
	}
	return nil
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
		for _, c := range o.nodes[at].Tag.String() { // atoms are numbered anew in each release
			hash = hash*31 + uint32(c)
		}
	}
	return hash
}
