package filter

import "github.com/tiercel-crawler/tiercel/dedup"

// content divides the main text, which is in r.main, into the parts of a sketch.
func (r *reader) content(title string, sel selection) dedup.Content {
	c := dedup.Content{Headline: []byte(title), Template: r.template(sel)}
	h := &r.nodes[sel.headline]
	leadStart, bodyStart := sel.first, sel.body
	if sel.headline != 0 {
		c.Headline = r.textOf(h)
		if h.first < sel.last && r.keptBytes(sel.body, h.first) < ownTextBytes {
			leadStart, bodyStart = h.last, max(sel.body, h.last)
		}
	}
	r.lead = r.appendKept(r.lead[:0], sel.first, bodyStart)
	c.Body = r.main[len(r.lead):]

	r.lead = r.appendKept(r.lead[:0], leadStart, bodyStart)
	if (sel.headline == 0 || h.first >= sel.last) && !r.isLabelledContent(sel.core, 0) {
		// Nothing confirms that the body is the page's own, so any other prose may be.
		r.lead = r.appendProse(r.lead, 0, sel.first)
		r.lead = r.appendProse(r.lead, sel.last, int32(len(r.blocks)))
	}
	c.Lead = r.lead
	return c
}

func (o *outline) keptBytes(first, last int32) (size int32) {
	for i := first; i < last; i++ {
		if b := &o.blocks[i]; b.kept {
			size += b.text.len()
		}
	}
	return size
}

// appendProse appends the blocks of a range that are neither muted nor links.
func (o *outline) appendProse(dst []byte, first, last int32) []byte {
	for i := first; i < last; i++ {
		if b := &o.blocks[i]; !b.isLinks() && !o.nodes[b.node].muted {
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
