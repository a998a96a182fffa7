package filter

import "golang.org/x/net/html/atom"

// minTeasers is how many linked headings make a list of other pages.
const minTeasers = 3

// findCore returns the element within scope that holds the body of the text,
// and the block at which that ends. It starts from the densest group of
// paragraphs, and widens for as long as the text goes on.
func (o *outline) findCore(scope, headline int32) (core, last int32) {
	core = o.densest(scope, headline)
	last = o.nodes[core].last
	var passed siblingProse // what has not yet been enough to widen for
	for child := core; child != scope && !o.isWholeArticle(child, headline); child = o.nodes[child].parent {
		parent, prose := o.nodes[child].parent, o.nodes[core].prose
		found := o.siblingProseOf(child, headline)
		if 2*prose < o.nodes[child].prose {
			found.peers = 0 // they are peers of something else
		}
		passed = siblingProse{found.peers, passed.others + found.others, max(passed.last, found.last)}
		if passed.peers >= sentenceBytes || 2*passed.others > prose {
			core, last, passed = parent, max(last, passed.last), siblingProse{}
		}
	}
	return core, last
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
		if o.nodes[at].excluded {
			continue
		}
		credit := float32(proseOf(b))
		for at != scope && o.nodes[at].isPartOfText() {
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

// isPartOfText reports whether an element is a paragraph, or a part of a table
// of data rather than of layout.
func (n *node) isPartOfText() bool {
	return isParagraph(n.tag) || (n.tag == atom.Tr || n.tag == atom.Td || n.tag == atom.Th) && n.size < 2*ownTextBytes
}

func (o *outline) isWholeArticle(i, headline int32) bool {
	return o.nodes[i].tag == atom.Article && o.contains(i, headline)
}

// siblingProse is the prose beside an element that may belong to the same text.
type siblingProse struct {
	peers  int32 // in siblings that are built like further parts of it
	others int32 // in other siblings with few links
	last   int32 // where the last of them ends
}

func (o *outline) siblingProseOf(child, headline int32) siblingProse {
	var (
		k        siblingProse
		c        = &o.nodes[child]
		p        = &o.nodes[c.parent]
		inSeries = o.isInSeries(child)
		next     = p.first
		// Beside the headline's own region of the page stand sidebars and small print.
		peersOnly = o.contains(child, headline) && o.isPageLevel(c.parent)
	)
	addLooseText := func(end int32) { // it stands directly in the parent
		if prose := o.proseIn(next, end); prose >= sentenceBytes && !peersOnly {
			k.others, k.last = k.others+prose, end
		}
	}
	for i := c.parent + 1; i < p.end; i = o.nodes[i].end {
		n := &o.nodes[i]
		addLooseText(n.first)
		next = n.last
		switch {
		case i == child || n.excluded || n.prose == 0 || n.end <= headline && headline < p.end:
		case n.prose < sentenceBytes && n.first > max(k.last, c.last): // a stray label, beyond something else
		case inSeries && n.isSameKindAs(c) || n.links < 2*n.prose && o.isPeer(i, child, headline):
			k.peers, k.last = k.peers+n.prose, n.last
		case n.isText() && !peersOnly:
			k.others, k.last = k.others+n.prose, n.last
		}
	}
	addLooseText(p.last)
	return k
}

// isText reports whether an element is prose with few links.
func (n *node) isText() bool { return 5*n.links < n.prose && n.teasers < minTeasers }

func (o *outline) isPeer(i, child, headline int32) bool {
	n, c := &o.nodes[i], &o.nodes[child]
	isTitled, isPageLevel := o.contains(child, headline), o.isPageLevel(c.parent)
	switch {
	case n.tag == c.tag && n.class == c.class && (n.class != classHash{} || n.tag != atom.Div):
		return true
	case n.tag == c.tag && n.class == c.class && !isPageLevel && n.isText():
		return true
	case n.teasers >= minTeasers:
		return false
	case isParagraph(n.tag):
		return !isTitled && (i < child || !isPageLevel && c.role&(roleContent|roleBody) == 0)
	case n.role&c.role&roleSection != 0:
		return true
	case i > child && !isPageLevel && n.links < n.prose && o.startWithLikeHeadings(i, child):
		return true
	case n.tag == atom.Section && o.nodes[c.parent].role&roleMain != 0:
		return i > child && o.startsWithHeading(i)
	default:
		opensPage := isTitled && o.nodes[headline].first < c.first+3
		return opensPage && i > child && o.startsWithHeading(i) && n.links < n.prose
	}
}

// isInSeries reports whether an element is one of a series, such as the
// posts of a thread.
func (o *outline) isInSeries(child int32) bool {
	c, count := &o.nodes[child], 0
	for i := c.parent + 1; i < o.nodes[c.parent].end; i = o.nodes[i].end {
		if n := &o.nodes[i]; n.prose > 0 && n.isSameKindAs(c) {
			count++
		}
	}
	return count >= 3
}

func (n *node) isSameKindAs(other *node) bool {
	return n.tag == other.tag && n.class.first == other.class.first && n.class.first != 0
}

func (o *outline) startsWithHeading(i int32) bool {
	n := &o.nodes[i]
	return n.numBlocks() > 1 && isHeading(o.nodes[o.blocks[n.first].node].tag)
}

func (o *outline) startWithLikeHeadings(a, b int32) bool {
	opening := func(i int32) atom.Atom { return o.nodes[o.blocks[o.nodes[i].first].node].tag }
	return o.startsWithHeading(a) && o.startsWithHeading(b) && opening(a) == opening(b)
}

// isPageLevel reports whether an element's children are the regions of the
// page, such as its menu, content and small print, rather than parts of a text.
func (o *outline) isPageLevel(i int32) bool {
	n := &o.nodes[i]
	return n.role&(roleMain|roleBody) == 0 && n.tag != atom.Article && n.size >= o.nodes[0].size-o.nodes[0].size/50
}
