package filter

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// A block shorter than this is as likely a label as a sentence.
const sentenceBytes = 40

// proseOf returns how many of a block's bytes read as running text.
func proseOf(b *block) int32 {
	own := b.text.len() - b.links
	switch {
	case b.isLinks():
		return 0
	case own < sentenceBytes:
		return own / 2
	default:
		return own
	}
}

// sumText fills in each node's sums.
func (o *outline) sumText() {
	for i := range o.nodes {
		n := &o.nodes[i]
		n.size, n.prose, n.links, n.teasers = 0, 0, 0, 0
	}
	for i := range o.blocks {
		b := &o.blocks[i]
		n := &o.nodes[b.node]
		n.size += b.text.len()
		n.prose += proseOf(b)
		if b.isLinks() {
			n.links += b.text.len()
			if isHeading(n.tag) && b.links == b.text.len() {
				n.teasers++
			}
		}
	}
	for i := len(o.nodes) - 1; i > 0; i-- {
		n := &o.nodes[i]
		parent := &o.nodes[n.parent]
		parent.size += n.size
		if !n.excluded || parent.excluded {
			parent.prose += n.prose
			parent.links += n.links
			parent.teasers += n.teasers
		}
	}
}

// exclude marks what is labelled as something other than content. Labels mislead:
// a page may be wrapped in a form, or in a div named "sidebar-layout".
func (o *outline) exclude(headline, main int32, unwanted role) {
	for i := int32(1); int(i) < len(o.nodes); i++ {
		n := &o.nodes[i]
		o.markComments(i)
		n.excluded = o.nodes[n.parent].excluded ||
			n.role&unwanted != 0 && !o.wrapsContent(i, headline, main) && !o.belongsToText(i)
	}
	o.sumText()
}

// markComments takes an element named "comment" for a reader's if it is one of a list.
func (o *outline) markComments(i int32) {
	n := &o.nodes[i]
	if n.role&roleComment == 0 {
		return
	}
	if n.tag == atom.Li || n.tag == atom.Article {
		n.role |= roleComments
	}
	if n.end < o.nodes[n.parent].end && o.nodes[n.end].role&roleComment != 0 {
		n.role |= roleComments
		o.nodes[n.end].role |= roleComments
	}
}

// largestMain returns the element that is declared to be the main content, or 0.
func (o *outline) largestMain() int32 {
	var main, size int32
	for i := range o.nodes {
		if n := &o.nodes[i]; n.role&roleMain != 0 && n.size > size {
			main, size = int32(i), n.size
		}
	}
	return main
}

func (o *outline) contains(outer, inner int32) bool {
	return outer <= inner && inner < o.nodes[outer].end
}

func (o *outline) wrapsContent(i, headline, main int32) bool {
	n, page := &o.nodes[i], &o.nodes[0]
	switch {
	case n.role&roleBody != 0 || o.contains(i, main) || n.size == page.size:
		return true
	case o.contains(i, headline):
		return n.role&roleBoilerplate == 0 || 2*n.prose > page.prose
	case n.role&(roleBoilerplate|roleComments) != 0 || main != 0 && !o.contains(main, i):
		return false
	case 2*n.prose <= o.nodes[main].prose:
		return false
	case n.tag == atom.Form || n.role&roleContent != 0 || o.holdsArticle(i):
		return true
	case headline == 0:
		return o.nodes[main].prose-n.prose < ownTextBytes
	default: // nothing else could be the text under the headline
		h := &o.nodes[headline]
		return h.last <= n.first && n.first-h.last < 8 && o.proseIn(h.last, n.first) < sentenceBytes/4
	}
}

func (o *outline) holdsArticle(i int32) bool {
	return slices.ContainsFunc(o.nodes[i:o.nodes[i].end], func(n node) bool {
		return (n.tag == atom.Article || n.role&roleBody != 0) && 2*n.prose > o.nodes[i].prose
	})
}

// holdsReference reports whether an element holds code or a table with headings, as adverts do not.
func (o *outline) holdsReference(i int32) bool {
	return slices.ContainsFunc(o.nodes[i:o.nodes[i].end], func(n node) bool { return n.tag == atom.Th || n.tag == atom.Pre })
}

// belongsToText reports whether a labelled element is a part of the author's text.
func (o *outline) belongsToText(i int32) bool {
	n := &o.nodes[i]
	parent := &o.nodes[n.parent]
	switch label := n.role & roleNotContent; {
	case n.tag == atom.Aside:
		return n.role&roleNote != 0
	case n.tag == atom.Header:
		return label == rolePromotion && (parent.role&roleSection != 0 || parent.tag == atom.Article)
	case n.tag == atom.Footer:
		return parent.tag == atom.Blockquote
	case n.tag == atom.Button: // as in an accordion of questions
		return (isHeading(parent.tag) || parent.tag == atom.Dt) && n.size == parent.size
	case label == rolePromotion && n.tag != atom.Form: // named for its subject, which may be subscriptions
		return n.links < n.prose && n.prose >= 2*sentenceBytes && o.holdsReference(i)
	case label == roleMenu:
		return n.isText() && n.prose >= sentenceBytes
	case label == roleSidebar:
		inFlow := parent.role&roleSection != 0 && parent.tag == atom.Div || parent.tag == atom.Li
		return inFlow && n.links < n.prose
	default:
		return false
	}
}
