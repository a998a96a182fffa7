package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// minTeasers is how many linked headings make a list of other pages.
const minTeasers = 3

// findCore returns the element within scope that holds the body of the text,
// and the block at which that ends. It starts from the densest group of
// paragraphs, and widens for as long as the text goes on.
func (o *outline) findCore(scope, headline int32) (core, last int32) {
	core = o.densest(scope, headline)
	last = o.nodes[core].Last
	var passed siblingProse // the prose of inner levels, which was too little to widen the core
	for child := core; child != scope && !o.isWholeArticle(child, headline); child = o.nodes[child].Parent {
		parent, prose := o.nodes[child].Parent, o.nodes[core].prose
		found := o.siblingProseOf(child, headline)
		if 2*prose < o.nodes[child].prose {
			found.peers = 0 // The core is only a small part of child, so these are not its peers.
		}
		passed = siblingProse{found.peers, passed.others + found.others, max(passed.last, found.last)}
		if passed.peers >= layout.SentenceBytes || 2*passed.others > prose {
			core, last, passed = parent, max(last, passed.last), siblingProse{}
		}
	}
	return core, last
}

// densest credits each paragraph to the elements above it, the nearest most,
// and returns the element with the most credit.
func (o *outline) densest(scope, headline int32) int32 {
	for i := scope; i < o.nodes[scope].End; i++ {
		o.nodes[i].score = 0
	}
	for i := o.nodes[scope].First; i < o.nodes[scope].Last; i++ {
		b := &o.Blocks[i]
		at := b.Node
		if o.nodes[at].excluded {
			continue
		}
		credit := float32(b.Prose())
		for at != scope && o.nodes[at].isPartOfText() {
			at = o.nodes[at].Parent
		}
		for range 3 {
			o.nodes[at].score += credit
			if at == scope {
				break
			}
			at, credit = o.nodes[at].Parent, credit/2
		}
	}
	best, bestScore := scope, float32(0)
	for i := scope; i < o.nodes[scope].End; i++ {
		n := &o.nodes[i]
		if n.score == 0 {
			continue
		}
		score := n.score * float32(n.prose) / float32(n.prose+n.links)
		if n.Role&(layout.Content|layout.ArticleBody) != 0 {
			score *= 1.5
		}
		if n.End <= headline {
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
	isOfTable := n.Tag == atom.Tr || dom.IsCell(n.Tag)
	return isParagraph(n.Tag) || (isOfTable && n.size < 2*ownTextBytes)
}

func (o *outline) isWholeArticle(i, headline int32) bool {
	return o.nodes[i].Tag == atom.Article && o.Contains(i, headline)
}

// siblingProse is the prose beside an element that may belong to the same text.
type siblingProse struct {
	peers  int32 // in siblings that are built like further parts of it
	others int32 // in other siblings with few links
	last   int32 // where the last of them ends
}

// siblingProseOf sums the prose in the siblings of an element.
func (o *outline) siblingProseOf(child, headline int32) siblingProse {
	var (
		k        siblingProse
		c        = &o.nodes[child]
		p        = &o.nodes[c.Parent]
		inSeries = o.isInSeries(child)
		next     = p.First
		// The siblings of the page's region that has the headline are mostly sidebars and small print.
		peersOnly = o.Contains(child, headline) && o.isPageLevel(c.Parent)
	)
	addLooseText := func(end int32) { // Loose text is in no child element.
		prose := o.proseIn(next, end)
		if prose >= layout.SentenceBytes && !peersOnly {
			k.others, k.last = k.others+prose, end
		}
	}
	for i := c.Parent + 1; i < p.End; i = o.nodes[i].End {
		n := &o.nodes[i]
		addLooseText(n.First)
		next = n.Last
		precedesHeadline := n.End <= headline && headline < p.End
		isLoneLabel := n.prose < layout.SentenceBytes && n.First > max(k.last, c.Last) // It does not adjoin the text.
		switch {
		case i == child, n.excluded, n.prose == 0, precedesHeadline, isLoneLabel:
		case inSeries && n.isSameKindAs(c), n.links < 2*n.prose && o.isPeer(i, child, headline):
			k.peers, k.last = k.peers+n.prose, n.Last
		case n.isText() && !peersOnly:
			k.others, k.last = k.others+n.prose, n.Last
		}
	}
	addLooseText(p.Last)
	return k
}

// isText reports whether an element is prose with few links.
func (n *node) isText() bool { return 5*n.links < n.prose && n.teasers < minTeasers }

// isPeer reports whether the sibling i is built like a further part of the text in child.
func (o *outline) isPeer(i, child, headline int32) bool {
	n, c := &o.nodes[i], &o.nodes[child]
	isTitled, isPageLevel := o.Contains(child, headline), o.isPageLevel(c.Parent)
	isAlike, isBareDiv := n.Tag == c.Tag && n.Class == c.Class, n.Tag == atom.Div && n.Class == layout.Class{}
	isLaterText := i > child && n.links < n.prose
	switch {
	case isAlike && !isBareDiv, isAlike && !isPageLevel && n.isText():
		return true
	case n.teasers >= minTeasers:
		return false
	case isParagraph(n.Tag):
		textMayGoOn := !isPageLevel && c.Role&(layout.Content|layout.ArticleBody) == 0
		return !isTitled && (i < child || textMayGoOn)
	case n.Role&c.Role&layout.Section != 0:
		return true
	case isLaterText && !isPageLevel && o.startWithLikeHeadings(i, child):
		return true
	case n.Tag == atom.Section && o.nodes[c.Parent].Role&layout.Main != 0:
		return i > child && o.startsWithHeading(i)
	default:
		opensPage := isTitled && o.nodes[headline].First < c.First+3
		return opensPage && isLaterText && o.startsWithHeading(i)
	}
}

// isInSeries reports whether an element is one of a series, such as the
// posts of a thread.
func (o *outline) isInSeries(child int32) bool {
	c, count := &o.nodes[child], 0
	for i := c.Parent + 1; i < o.nodes[c.Parent].End; i = o.nodes[i].End {
		n := &o.nodes[i]
		if n.prose > 0 && n.isSameKindAs(c) {
			count++
		}
	}
	return count >= 3
}

func (n *node) isSameKindAs(other *node) bool {
	return n.Tag == other.Tag && n.Class.First == other.Class.First && n.Class.First != 0
}

func (o *outline) startsWithHeading(i int32) bool {
	n := &o.nodes[i]
	return n.NumBlocks() > 1 && dom.IsHeading(o.nodes[o.Blocks[n.First].Node].Tag)
}

func (o *outline) startWithLikeHeadings(a, b int32) bool {
	opening := func(i int32) atom.Atom { return o.nodes[o.Blocks[o.nodes[i].First].Node].Tag }
	return o.startsWithHeading(a) && o.startsWithHeading(b) && opening(a) == opening(b)
}

// isPageLevel reports whether an element's children are the regions of the
// page, such as its menu, content and small print, rather than parts of a text.
func (o *outline) isPageLevel(i int32) bool {
	n := &o.nodes[i]
	return n.Role&(layout.Main|layout.ArticleBody) == 0 && n.Tag != atom.Article && n.size >= o.nodes[0].size-o.nodes[0].size/50
}
