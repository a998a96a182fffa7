package filter

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// ownTextBytes is enough prose under a headline to be a page's whole content.
const ownTextBytes = 300

// A selection locates the main content among an outline's blocks.
//
//	first … headline … body … last
type selection struct {
	first, body, last int32 // blocks[first:body] lead up to the body: headline, byline, price
	headline, core    int32 // nodes; 0 for none, and for the whole page
	region            int32 // a part of the page before the core that may be all of its own content
	listing           span  // blocks whose links are content
}

// choose finds the main content and marks its blocks as kept.
func (o *outline) choose(title string) selection {
	o.sumText()
	headline, scope := o.findHeadline(title), o.largestMain()
	o.exclude(headline, scope, roleNotContent)
	sel := o.selectWithin(scope, headline)
	if o.proseIn(sel.first, sel.last) < 2*ownTextBytes && o.hasComments() {
		// With so little else, as in a forum, the comments are the content.
		o.exclude(headline, scope, roleNotContent&^roleComments)
		sel = o.selectWithin(scope, headline)
	}
	o.addListing(&sel, scope)
	if o.keep(sel) {
		return sel
	}
	all := span{0, int32(len(o.blocks))}
	if sel = (selection{last: all.end, headline: headline, listing: all}); o.keep(sel) {
		return sel
	}
	return o.chooseAll(headline)
}

func (o *outline) hasComments() bool {
	return slices.ContainsFunc(o.nodes, func(n node) bool { return n.role&roleComments != 0 && n.prose > 0 })
}

// chooseAll takes the whole page for its main content.
func (o *outline) chooseAll(headline int32) selection {
	for i := range o.blocks {
		o.blocks[i].kept = true
	}
	return selection{last: int32(len(o.blocks)), headline: headline}
}

// selectWithin selects the core of scope, from the headline on.
func (o *outline) selectWithin(scope, headline int32) selection {
	core, last := o.findCore(scope, headline)
	c, h := &o.nodes[core], &o.nodes[headline]
	sel := selection{first: c.first, body: c.first, last: last, headline: headline, core: core}
	switch {
	case headline == 0 || h.first >= last:
		if sel.region = o.regionBefore(core); sel.region != 0 {
			sel.first = o.nodes[sel.region].first
		}
	case o.contains(core, headline):
		if start := o.nodes[h.parent].first; start > c.first && 4*o.proseIn(c.first, start) < c.prose {
			sel.first, sel.body = start, start
		}
	default:
		sel.first = min(h.first, c.first)
		branch := o.branchApart(headline, core)
		if b := &o.nodes[branch]; b.last > h.last && o.isPageLevel(b.parent) && !o.isLabelled(core, b.parent, roleContent) {
			if b.prose-h.prose >= ownTextBytes && !o.startsWithHeading(core) {
				return o.selectWithin(branch, headline) // the core was small print
			}
			sel.region = branch
		}
	}
	return sel
}

// branchApart returns the largest element that holds i but not other.
func (o *outline) branchApart(i, other int32) int32 {
	for !o.contains(o.nodes[i].parent, other) {
		i = o.nodes[i].parent
	}
	return i
}

// regionBefore returns the region of the page that directly precedes a core
// with neither label nor heading, if it is text. It may be the page's own few
// words, and the core small print.
func (o *outline) regionBefore(core int32) int32 {
	first := o.nodes[core].first
	if first == 0 || o.isLabelled(core, 0, roleContent) || o.startsWithHeading(core) {
		return 0
	}
	previous := o.blocks[first-1].node
	if o.contains(previous, core) {
		return 0
	}
	region := o.branchApart(previous, core)
	if r := &o.nodes[region]; !r.excluded && r.links < r.prose && o.isPageLevel(r.parent) {
		return region
	}
	return 0
}

func (o *outline) proseIn(first, last int32) (prose int32) {
	for i := first; i < last; i++ {
		if b := &o.blocks[i]; !o.nodes[b.node].excluded {
			prose += proseOf(b)
		}
	}
	return prose
}

// isLabelled reports whether i, or an element between it and outer, is declared
// to be content, or has one of the further roles.
func (o *outline) isLabelled(i, outer int32, further role) bool {
	for ; i != outer; i = o.nodes[i].parent {
		if n := &o.nodes[i]; n.tag == atom.Article || n.role&(roleMain|roleBody|further) != 0 {
			return true
		}
	}
	return false
}

// keep marks the blocks of a selection that are neither excluded nor navigation,
// and reports whether there are any.
func (o *outline) keep(sel selection) (found bool) {
	for i := sel.first; i < sel.last; i++ {
		b := &o.blocks[i]
		isListed := sel.listing.start <= i && i < sel.listing.end
		b.kept = !o.nodes[b.node].excluded && (!b.isLinks() || isListed || o.isCitedLink(b, sel))
		found = found || b.kept
	}
	return found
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
