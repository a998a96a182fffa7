package maintext

import (
	"bytes"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// ofSite are the roles of a site's own parts, where no post is the page's.
const ofSite = layout.Boilerplate | layout.Menu | layout.Sidebar | layout.Promotion | layout.Card

// HasPosts reports whether people have written on the page: it declares itself to be
// a question or a post, or has replies or a link to an author outside the site's own parts.
func (c *Chooser) HasPosts() bool {
	if c.method != byScore {
		return false
	}
	d := &c.describer
	for i := c.sel.first; int(i) < len(c.Blocks); i++ {
		if d.rolesOf(i)&ofSite == 0 && (d.isReply(i) || d.linksToAuthor(i)) {
			return true
		}
	}
	return d.kind&kindPost != 0 || d.hasExchange()
}

// hasExchange reports whether two elements in a row are alike, and each is a message. It needs no class or word that is known.
func (d *describer) hasExchange() bool {
	for i := 1; i < len(d.nodes); i++ {
		n := &d.nodes[i]
		if n.First < d.sel.first || n.End == d.nodes[n.Parent].End {
			continue
		}
		next := &d.nodes[n.End]
		areAlike := n.Tag == next.Tag && n.Class.First == next.Class.First
		if areAlike && d.isMessage(n) && d.isMessage(next) {
			return true
		}
	}
	return false
}

// isMessage reports whether a node starts with a name or a date and goes on with a sentence.
// A heading instead makes it a hint at where to go, or the notice in another language.
func (d *describer) isMessage(n *node) bool {
	const maxBlocks = 16
	if n.NumBlocks() < 2 || n.NumBlocks() > maxBlocks {
		return false
	}
	first := &d.Blocks[n.First]
	isName := first.Text.Len() < layout.SentenceBytes && !dom.IsHeading(d.nodes[first.Node].Tag)
	if !isName || d.rolesOf(n.First)&ofSite != 0 {
		return false
	}
	for i := n.First + 1; i < n.Last; i++ {
		if d.Blocks[i].LinkBytes == 0 && endsSentence(d.BlockText(i)) {
			return true
		}
	}
	return false
}

func endsSentence(text []byte) bool { return len(bytes.TrimRight(text, ".!?。！？")) < len(text) }

// isReply reports whether a block is a sentence in a comment or an answer, or in one of several posts that are no teasers.
func (d *describer) isReply(block int32) bool {
	roles, item := d.rolesOf(block), &d.nodes[d.nodeFacts[d.Blocks[block].Node].item]
	if d.Blocks[block].Prose() < layout.SentenceBytes || roles&layout.Form != 0 {
		return false
	}
	isInPost := item.Role&layout.Content != 0 && item.teasers == 0
	return isInPost || roles&(layout.Comment|layout.Comments|layout.Answer) != 0
}

// linksToAuthor reports whether a block is the byline of the page's own text.
func (d *describer) linksToAuthor(block int32) bool {
	b := &d.Blocks[block]
	isOwn := block < d.sel.last && d.nodeFacts[b.Node].item == 0
	return isOwn && d.rolesOf(block)&layout.Byline != 0 && b.Links > 0
}
