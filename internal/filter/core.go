package filter

import "golang.org/x/net/html/atom"

// findCore returns the element within scope that holds the body of the text:
// the densest group of paragraphs, widened for as long as the text goes on.
func (o *outline) findCore(scope, headline int32) int32 {
	core := o.densest(scope, headline)
	for child := core; child != scope && !o.isWhole(core, headline); child = o.nodes[child].parent {
		if parent := o.nodes[child].parent; o.goesOn(core, child, headline) {
			core = parent
		}
	}
	return core
}

// densest credits each paragraph to the elements above it, the nearest most,
// and returns the element with the most credit.
func (o *outline) densest(scope, headline int32) int32 {
	for i := scope; i < o.nodes[scope].end; i++ {
		o.nodes[i].score = 0
	}
	for i := o.nodes[scope].first; i < o.nodes[scope].last; i++ {
		b := &o.blocks[i]
		at := b.node
		if o.nodes[at].muted {
			continue
		}
		credit := float32(proseOf(b))
		for at != scope && isParagraph(o.nodes[at].tag) {
			at = o.nodes[at].parent
		}
		for range 3 {
			o.nodes[at].score += credit
			if at == scope {
				break
			}
			at, credit = o.nodes[at].parent, credit/2
		}
	}
	best, bestScore := scope, float32(0)
	for i := scope; i < o.nodes[scope].end; i++ {
		n := &o.nodes[i]
		if n.score == 0 {
			continue
		}
		score := n.score * float32(n.prose) / float32(n.prose+n.links)
		if n.role&(roleContent|roleBody) != 0 {
			score *= 1.5
		}
		if n.end <= headline {
			score /= 3
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// isWhole reports whether the page declares that its text ends with this element.
func (o *outline) isWhole(i, headline int32) bool {
	n := &o.nodes[i]
	return n.tag == atom.Article && o.contains(i, headline)
}

// goesOn reports whether the siblings of child, which holds core, continue its text.
func (o *outline) goesOn(core, child, headline int32) bool {
	c, parent := &o.nodes[core], o.nodes[child].parent
	p := &o.nodes[parent]
	moreProse, moreLinks := p.prose-c.prose, p.links-c.links
	if moreProse == 0 {
		return false
	}
	isTitled := o.contains(core, headline)
	if 4*c.prose >= 3*o.nodes[child].prose {
		if peers := o.proseOfPeers(child, isTitled); peers >= sentenceBytes && 4*peers >= moreProse && 2*moreProse > moreLinks {
			return true
		}
	}
	if isTitled && o.isPageLevel(parent) {
		return false
	}
	return 2*(moreProse-moreLinks) > c.prose
}

// proseOfPeers sums the siblings that are built like further parts of the same text.
func (o *outline) proseOfPeers(child int32, isTitled bool) int32 {
	c := &o.nodes[child]
	p := &o.nodes[c.parent]
	isSection := o.startsWithHeading(child)
	peers, loose := int32(0), p.prose
	for i := c.parent + 1; i < p.end; i = o.nodes[i].end {
		n := &o.nodes[i]
		if n.muted {
			continue
		}
		loose -= n.prose
		isTwin := n.tag == c.tag && n.class == c.class && (n.class != 0 || n.tag != atom.Div || !o.isPageLevel(c.parent))
		if i != child && (isTwin || isParagraph(n.tag) && !isHeading(n.tag) && !isTitled || isSection && i > child && o.startsWithHeading(i)) {
			peers += n.prose
		}
	}
	if !isTitled {
		peers += loose
	}
	return peers
}

func (o *outline) startsWithHeading(i int32) bool {
	n := &o.nodes[i]
	return n.numBlocks() > 1 && isHeading(o.nodes[o.blocks[n.first].node].tag)
}

// isPageLevel reports whether an element's children are the regions of the
// page, such as its menu, content and small print, rather than parts of a text.
func (o *outline) isPageLevel(i int32) bool {
	n := &o.nodes[i]
	return n.role&(roleMain|roleBody) == 0 && n.tag != atom.Article && n.size >= o.nodes[0].size-o.nodes[0].size/50
}
