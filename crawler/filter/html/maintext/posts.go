package maintext

import "github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"

// HasPosts reports whether people have written on the page: it declares itself to be
// a question or a post, or has replies or a link to an author outside the site's own parts.
func (c *Chooser) HasPosts() bool {
	const ofSite = layout.Boilerplate | layout.Menu | layout.Sidebar | layout.Promotion | layout.Card
	if c.method != byScore {
		return false
	}
	d := &c.describer
	for i := c.sel.first; int(i) < len(c.Blocks); i++ {
		if d.rolesOf(i)&ofSite == 0 && (d.isReply(i) || d.linksToAuthor(i)) {
			return true
		}
	}
	return d.kind&kindPost != 0
}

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
