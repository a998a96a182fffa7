package filter

import "golang.org/x/net/html/atom"

// ownTextBytes is enough prose under a headline to be a page's whole content.
const ownTextBytes = 300

// A selection locates the main content among an outline's blocks.
//
//	first … headline … body … last
type selection struct {
	first, body, last int32 // blocks[first:body] lead up to the body: headline, byline, price
	headline, core    int32 // nodes; 0 for none, and for the whole page
	region            int32 // the headline's own part of the page, if that is apart from the core
}

// choose finds the main content and marks its blocks as kept.
func (o *outline) choose(title string) selection {
	headline := o.findHeadline(title)
	o.mute(headline)
	scope := o.largestMain()
	sel := o.joinHeadline(o.findCore(scope, headline), headline)
	o.keep(sel)
	for i := sel.first; i < sel.last; i++ {
		if o.blocks[i].kept {
			return sel
		}
	}
	return o.chooseAll(headline)
}

// chooseAll takes the whole page for its main content.
func (o *outline) chooseAll(headline int32) selection {
	for i := range o.blocks {
		o.blocks[i].kept = true
	}
	return selection{last: int32(len(o.blocks)), headline: headline}
}

// joinHeadline extends the core back to a headline that precedes it.
func (o *outline) joinHeadline(core, headline int32) selection {
	c, h := &o.nodes[core], &o.nodes[headline]
	sel := selection{first: c.first, body: c.first, last: c.last, headline: headline, core: core}
	if headline == 0 || headline >= core {
		return sel
	}
	branch := headline // the largest element with the headline but without the core
	for !o.contains(o.nodes[branch].parent, core) {
		branch = o.nodes[branch].parent
	}
	sel.first = h.first
	b := &o.nodes[branch]
	if b.last > h.last && o.isPageLevel(b.parent) && !o.isLabelledContent(core, b.parent) {
		sel.region = branch
		// The headline has a region of its own, so the core may be small print.
		if b.prose-h.prose >= ownTextBytes && !o.startsWithHeading(core) {
			return o.joinHeadline(o.findCore(branch, headline), headline)
		}
	}
	return sel
}

// isLabelledContent reports whether i, or an element between it and outer, is named like content.
func (o *outline) isLabelledContent(i, outer int32) bool {
	for ; i != outer; i = o.nodes[i].parent {
		if o.nodes[i].role&(roleContent|roleMain|roleBody) != 0 {
			return true
		}
	}
	return false
}

// keep marks the blocks of a selection that are neither muted nor navigation.
func (o *outline) keep(sel selection) {
	var prose, links int32
	for i := sel.first; i < sel.last; i++ {
		if b := &o.blocks[i]; !o.nodes[b.node].muted {
			prose += proseOf(b)
			if b.isLinks() {
				links += b.text.len()
			}
		}
	}
	isListing := links > prose
	for i := sel.first; i < sel.last; i++ {
		b := &o.blocks[i]
		b.kept = !o.nodes[b.node].muted && (isListing || !b.isLinks() || o.isCitedLink(b, sel))
	}
}

// isCitedLink reports whether a block of link text is part of the text around it.
func (o *outline) isCitedLink(b *block, sel selection) bool {
	at := b.node
	if isHeading(o.nodes[at].tag) {
		return true
	}
	for steps := 0; at != sel.core && at != 0 && steps < 8; at, steps = o.nodes[at].parent, steps+1 {
		n := &o.nodes[at]
		if n.role&(roleContents|roleNote) != 0 || n.tag == atom.Table {
			return true
		}
		if isList(n.tag) && n.links < 2*n.prose {
			return true
		}
	}
	return o.nodes[b.node].tag == atom.P && o.nodes[b.node].parent == sel.core
}
