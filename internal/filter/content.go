package filter

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/dedup"
)

// content divides the main text, which is in r.main, into the parts of a sketch.
func (r *reader) content(title string, sel selection) dedup.Content {
	c := dedup.Content{Template: r.template(sel)}
	h := &r.nodes[sel.headline]
	if sel.headline != 0 {
		c.Headline = r.textOf(h)
	} else {
		c.Headline = slices.Concat(r.captionNear(sel.first), []byte(" "+title))
	}
	isTitled := sel.headline != 0 && h.first < sel.last && r.keptBytes(sel.body, h.first) < ownTextBytes
	if isTitled {
		sel.body = max(sel.body, h.last)
	}
	sel.body = r.skipLabels(sel.body, sel.last)
	r.lead = r.appendKept(r.lead[:0], sel.first, sel.body)
	c.Body = r.main[len(r.lead):]

	// Unless a headline or a label says that the body is the page's own, any
	// other prose may be.
	switch all := int32(len(r.blocks)); {
	case isTitled:
		r.lead = r.appendKept(r.lead[:0], h.last, sel.body)
	case r.isLabelled(sel.core, 0, 0):
	case sel.headline != 0:
		r.lead = r.appendProse(r.appendProse(r.lead[:0], h.last, all), 0, sel.body)
	default:
		r.lead = r.appendProse(r.appendProse(r.lead[:0], 0, sel.body), sel.last, all)
	}
	c.Lead = r.lead
	return c
}

// captionNear returns the text that is named like a heading around a block, if
// any. Generated references often give one title to many pages.
func (o *outline) captionNear(block int32) []byte {
	const reach = 3
	for i := max(block-reach, 0); i < min(block+reach, int32(len(o.blocks))); i++ {
		if n := &o.nodes[o.blocks[i].node]; n.role&roleTitle != 0 && !n.excluded {
			return o.blockText(i)
		}
	}
	return nil
}

// skipLabels passes the few short lines, such as a date and an author, that may
// come before a text's first sentence.
func (o *outline) skipLabels(first, last int32) int32 {
	var size int32
	for i := first; i < last && size < 3*sentenceBytes; i++ {
		if b := &o.blocks[i]; b.kept {
			if b.text.len() >= 2*sentenceBytes {
				return i
			}
			size += b.text.len()
		}
	}
	return first
}

func (o *outline) keptBytes(first, last int32) (size int32) {
	for i := first; i < last; i++ {
		if b := &o.blocks[i]; b.kept {
			size += b.text.len()
		}
	}
	return size
}

// appendProse appends the blocks of a range that are neither excluded nor links.
func (o *outline) appendProse(dst []byte, first, last int32) []byte {
	for i := first; i < last; i++ {
		if b := &o.blocks[i]; !b.isLinks() && !o.nodes[b.node].excluded {
			dst = append(append(dst, '\n'), o.blockText(i)...)
		}
	}
	return dst
}

// template hashes the tags that lead to the headline, or else to the first
// text. Classes are left out, as they often name the page.
func (o *outline) template(sel selection) uint32 {
	at := sel.headline
	if at == 0 && len(o.blocks) > 0 {
		at = o.blocks[0].node
	}
	var hash uint32
	for ; at != 0; at = o.nodes[at].parent {
		for _, c := range o.nodes[at].tag.String() { // atoms are numbered anew in each release
			hash = hash*31 + uint32(c)
		}
	}
	return hash
}
