package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// sumText fills in each node's sums.
func (o *outline) sumText() {
	for i := range o.nodes {
		n := &o.nodes[i]
		n.size, n.prose, n.links, n.teasers = 0, 0, 0, 0
	}
	for i := range o.Blocks {
		b := &o.Blocks[i]
		n := &o.nodes[b.Node]
		n.size += b.Text.Len()
		n.prose += b.Prose()
		if b.IsLinks() {
			n.links += b.Text.Len()
			if dom.IsHeading(n.Tag) && b.LinkBytes == b.Text.Len() {
				n.teasers++
			}
		}
	}
	for i := len(o.nodes) - 1; i > 0; i-- {
		n := &o.nodes[i]
		parent := &o.nodes[n.Parent]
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
func (o *outline) exclude(headline, main int32, unwanted layout.Role) {
	for i := int32(1); int(i) < len(o.nodes); i++ {
		n := &o.nodes[i]
		o.markComments(i)
		if o.nodes[n.Parent].excluded || n.Role&layout.Moved != 0 {
			n.excluded = true
		} else {
			n.excluded = n.Role&unwanted != 0 && !o.wrapsContent(i, headline, main) && !o.belongsToText(i)
		}
	}
	o.sumText()
}

// markComments marks elements named "comment" as readers' comments if they form a list.
func (o *outline) markComments(i int32) {
	n := &o.nodes[i]
	if n.Role&layout.Comment == 0 {
		return
	}
	if n.Tag == atom.Li || n.Tag == atom.Article {
		n.Role |= layout.Comments
	}
	if n.End < o.nodes[n.Parent].End && o.nodes[n.End].Role&layout.Comment != 0 {
		n.Role |= layout.Comments
		o.nodes[n.End].Role |= layout.Comments
	}
}

// largestMain returns the element that is declared to be the main content, or 0.
func (o *outline) largestMain() int32 {
	var main, size int32
	for i := range o.nodes {
		n := &o.nodes[i]
		if n.Role&layout.Main != 0 && n.size > size {
			main, size = int32(i), n.size
		}
	}
	return main
}

// wrapsContent reports whether an element holds the content although it is labelled as surroundings.
func (o *outline) wrapsContent(i, headline, main int32) bool {
	n, page := &o.nodes[i], &o.nodes[0]
	switch {
	case n.Role&layout.ArticleBody != 0 || o.Contains(i, main) || n.size == page.size:
		return true
	case o.Contains(i, headline):
		isTextInAside := n.Tag == atom.Aside && n.prose >= ownTextBytes
		return n.Role&layout.Boilerplate == 0 || 2*n.prose > page.prose || isTextInAside
	case n.Role&(layout.Boilerplate|layout.Comments|layout.Control) != 0, !o.Contains(main, i):
		return false
	case 2*n.prose <= o.nodes[main].prose:
		return false
	case n.Tag == atom.Form || n.Role&layout.Content != 0 || o.holdsArticle(i):
		return true
	case headline == 0:
		return o.nodes[main].prose-n.prose < ownTextBytes
	default: // It is the content if it directly follows the headline.
		h := &o.nodes[headline]
		return h.Last <= n.First && n.First-h.Last < 8 && o.proseIn(h.Last, n.First) < layout.SentenceBytes/4
	}
}

func (o *outline) holdsArticle(i int32) bool {
	return slices.ContainsFunc(o.nodes[i:o.nodes[i].End], func(n node) bool {
		return (n.Tag == atom.Article || n.Role&layout.ArticleBody != 0) && 2*n.prose > o.nodes[i].prose
	})
}

// holdsReference reports whether an element holds code or a table with headings, which adverts never do.
func (o *outline) holdsReference(i int32) bool {
	return slices.ContainsFunc(o.nodes[i:o.nodes[i].End], func(n node) bool { return n.Tag == atom.Th || n.Tag == atom.Pre })
}

// belongsToText reports whether a labelled element is a part of the author's text.
func (o *outline) belongsToText(i int32) bool {
	n := &o.nodes[i]
	parent := &o.nodes[n.Parent]
	label := n.Role & layout.Surroundings
	switch {
	case n.Role&layout.Callout != 0 && (n.Tag == atom.Aside || label&layout.Boilerplate == 0):
		return true
	case n.Tag == atom.Aside:
		return n.Role&layout.Note != 0
	case n.Tag == atom.Nav: // The cards on a manual's home page describe where they lead.
		return o.isInMain(i) && n.Role&layout.Menu == 0 && o.startsWithCard(i)
	case n.Tag == atom.Header:
		return label == layout.Header && (parent.Role&layout.Section != 0 || parent.Tag == atom.Article)
	case n.Tag == atom.Footer:
		return parent.Tag == atom.Blockquote
	case n.Tag == atom.Button: // A button may be the question of a folded answer.
		fillsHeading := (dom.IsHeading(parent.Tag) || parent.Tag == atom.Dt) && n.size == parent.size
		return fillsHeading || o.isQuestion(i)
	case label == layout.Promotion: // A section about subscriptions may be named like a box that asks to subscribe.
		return n.links < n.prose && n.prose >= 2*layout.SentenceBytes && o.holdsReference(i)
	case label == layout.Menu:
		return n.isText() && n.prose >= layout.SentenceBytes
	case label == layout.Sidebar:
		inFlow := parent.Tag == atom.Li || (parent.Tag == atom.Div && parent.Role&layout.Section != 0)
		return inFlow && n.links < n.prose
	default:
		return false
	}
}

func (o *outline) startsWithCard(i int32) bool {
	return !o.isLeaf(i) && o.nodes[i+1].Role&layout.Card != 0 && o.nodes[i+1].NumBlocks() > 1
}

// isQuestion reports whether a button unfolds an answer, rather than a menu or the rest of a text.
func (o *outline) isQuestion(button int32) bool {
	n := &o.nodes[button]
	isDisclosure := n.Role&(layout.Disclosure|layout.Folded) != 0 && n.Role&layout.Menu == 0
	isAsLongAsQuestion := n.size >= layout.SentenceBytes/2
	return (isDisclosure && isAsLongAsQuestion) || bytes.HasSuffix(o.NodeText(button), []byte("?"))
}
