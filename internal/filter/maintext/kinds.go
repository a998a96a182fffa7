package maintext

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// This file has the guarantees for kinds of page: listings, threads, products and status pages.

// keepListing keeps each item of a listing.
func (g *guarantor) keepListing() {
	var largest int32
	for parent := range int32(len(g.nodes)) {
		items, begun := g.countItems(parent)
		if items < minSeries {
			continue
		}
		if 2*begun >= items {
			g.keepItems(parent)
		}
		if g.isListingOfPage(parent) && (largest == 0 || g.nodes[parent].size > g.nodes[largest].size) {
			largest = parent
		}
	}
	if largest != 0 {
		g.keepItems(largest)
	}
}

// isItem reports whether a node is a card: one of a series, with a link and something about it.
func (g *guarantor) isItem(i int32) bool {
	const maxBlocks = 40
	n, p := &g.nodes[i], &g.places[i]
	return p.alike >= minSeries && 1 < n.NumBlocks() && n.NumBlocks() <= maxBlocks && p.linkBytes > 0 && !n.excluded &&
		n.Tag != atom.Tr && n.prose < 2*ownTextBytes
}

// countItems counts the cards among a node's children, and those of which something is kept.
func (g *guarantor) countItems(parent int32) (items, begun int32) {
	for i := parent + 1; i < g.nodes[parent].End; i = g.nodes[i].End {
		if g.isItem(i) {
			items++
			begun += min(g.keptIn(&g.nodes[i]), 1)
		}
	}
	return items, begun
}

// isListingOfPage tells the cards that a page is about from those that suggest other pages.
func (g *guarantor) isListingOfPage(parent int32) bool {
	n := &g.nodes[parent]
	if g.sel.headline == 0 || n.Last <= g.nodes[g.sel.headline].First || g.kind&(kindProduct|kindCollection) == kindProduct {
		return false
	}
	if !g.Contains(g.main, parent) {
		return false
	}
	// Suggestions come under a heading of their own, and after the page's text.
	items, _ := g.countItems(parent)
	heading := max(g.headingBefore(n.First), g.nodes[g.sel.headline].First)
	followsHeadline := heading < g.nodes[g.sel.headline].Last
	before := g.keptBefore[n.First]
	switch {
	case g.places[parent].prices >= max(items/2, minCards):
		return followsHeadline && g.places[g.sel.headline].prices == 0 || items >= 3*minCards && before < ownTextBytes
	default:
		return followsHeadline && before < 2*ownTextBytes && 2*n.size > g.keptBefore[len(g.Blocks)]
	}
}

// headingBefore returns the last heading before a block that is not labelled as surroundings, or -1.
func (g *guarantor) headingBefore(block int32) int32 {
	const reach = 4
	for i := block - 1; i >= max(block-reach, 0); i-- {
		if n := g.nodeOf(i); dom.IsHeading(n.Tag) && !n.excluded {
			return i
		}
	}
	return -1
}

// keepItems keeps the name, the description, the price and the stock of each card among a node's children.
func (g *guarantor) keepItems(parent int32) {
	for i := parent + 1; i < g.nodes[parent].End; i = g.nodes[i].End {
		if !g.isItem(i) {
			continue
		}
		item, name, hasPrice := &g.nodes[i], int32(-1), false
		for b := item.First; b < item.Last; b++ {
			switch {
			case g.copies[g.copyOf[b]].first != b && g.copies[g.copyOf[b]].first >= item.First || g.apart[g.Blocks[b].Node]:
			case g.texts[b].hasPrice && !hasPrice, isSoldOut(g.BlockText(b)) && g.copies[g.copyOf[b]].blocks < g.places[i].alike:
				g.kept[b], hasPrice = true, hasPrice || g.texts[b].hasPrice
			case g.nodeOf(b).excluded:
			case name < 0 || g.nameRank(b) > g.nameRank(name):
				name = b
			}
			g.kept[b] = g.kept[b] || g.isOwnDescription(b)
		}
		if name >= 0 {
			g.kept[name] = true
		}
	}
}

func (g *guarantor) isOwnDescription(block int32) bool {
	return g.Blocks[block].Text.Len() >= layout.SentenceBytes && g.copies[g.copyOf[block]].blocks == 1 && !g.nodeOf(block).excluded && g.texts[block].digits < 4
}

// nameRank orders the blocks of a card by how likely each is its name.
func (g *guarantor) nameRank(block int32) int32 {
	b := &g.Blocks[block]
	rank := min(b.Text.Len(), layout.SentenceBytes)
	if b.IsLinks() {
		rank += layout.SentenceBytes
	}
	if n := g.nodeOf(block); dom.IsHeading(n.Tag) || (n.Role|b.Inline)&layout.Title != 0 {
		rank += 2 * layout.SentenceBytes
	}
	return rank
}

// keepAnswers keeps the answers to a question, and the posts of a thread.
func (g *guarantor) keepAnswers() {
	isThread := g.kind&kindDiscussion != 0
	for i := int32(1); int(i) < len(g.nodes); i++ {
		n, p := &g.nodes[i], &g.places[i]
		isPost := p.item == i && (isThread && n.Role&(layout.Content|layout.Comment) != 0 || g.keptIn(&g.nodes[n.Parent]) > g.nodes[n.Parent].size/2)
		isAnswer := n.Role&layout.Answer != 0 && n.First >= g.content.Start
		if !isAnswer && !isPost || p.roles&(layout.Boilerplate|layout.Menu|layout.Sidebar) != 0 && g.apart[i] || n.NumBlocks() == 0 {
			continue
		}
		for b := n.First; b < n.Last; b++ {
			block, labels := &g.Blocks[b], g.places[g.Blocks[b].Node].roles&^p.roles
			isText := g.nodeOf(b).Tag == atom.P || g.nodeOf(b).Tag == atom.Pre || block.Prose() >= 2*layout.SentenceBytes
			isRepeated := g.copies[g.copyOf[b]].first != b
			if isText && !block.IsLinks() && !isRepeated && labels&(layout.Surroundings|layout.Byline) == 0 && (isAnswer || isThread || !g.nodeOf(b).excluded) {
				g.kept[b] = true
			}
		}
		if isAnswer || isThread {
			i = n.End - 1
		}
	}
}

// keepOffer keeps a product's price, its stock, and the button that says whether it can be bought.
func (g *guarantor) keepOffer() {
	const reachBefore, reachAfter = 4, 60
	if g.sel.headline == 0 {
		return
	}
	h := &g.nodes[g.sel.headline]
	price := int32(-1)
	for i := max(h.First-reachBefore, 0); i < min(h.Last+reachAfter, int32(len(g.Blocks))); i++ {
		b, n, p := &g.Blocks[i], g.nodeOf(i), &g.places[g.Blocks[i].Node]
		isInCard := p.item != 0 && !g.Contains(p.item, g.sel.headline) && g.places[p.item].prices > 0 && g.places[p.item].linkBytes > 0
		if g.apart[b.Node] || isInCard || b.IsLinks() && p.roles&layout.Purchase == 0 || b.Text.Len() > 3*layout.SentenceBytes {
			continue
		}
		roles := p.roles | b.Inline
		isInOffer := price >= 0 || roles&layout.Purchase != 0 || g.kind&kindProduct != 0 || p.tags&inForm != 0
		switch {
		case g.isPrice(i, roles) && (price < 0 || i == price+1):
			g.kept[i], price = true, i
		case !isInOffer:
		case n.Role&layout.Control != 0:
			g.kept[i] = g.kept[i] || price >= 0 && g.isPurchaseButton(i) || isSoldOut(g.BlockText(i))
		case roles&layout.Stock != 0 || tellsStock(g.BlockText(i)) || price >= 0 && g.sharesSmallForm(price, b.Node):
			g.kept[i] = true
		}
	}
}

func (g *guarantor) isPrice(block int32, roles layout.Role) bool {
	facts := g.texts[block]
	return facts.hasPrice && (roles&layout.Price != 0 || facts.sampled < layout.SentenceBytes) || roles&layout.Price != 0 && facts.digits > 0
}

func (g *guarantor) isPurchaseButton(block int32) bool {
	n, p := g.nodeOf(block), &g.places[g.Blocks[block].Node]
	kind := string(g.Tree().At(n.Element).Raw("type"))
	return n.Tag != atom.Select && g.Blocks[block].Text.Len() > 2 && (n.Role&layout.Purchase != 0 || p.tags&inForm != 0 && kind != "button" || saysBuy(g.BlockText(block)))
}

// sharesSmallForm reports whether a node is in the same form as a price, and that form has little else.
func (g *guarantor) sharesSmallForm(price, node int32) bool {
	const maxBlocks = 8
	for i := node; i != 0 && g.nodes[i].NumBlocks() <= maxBlocks; i = g.nodes[i].Parent {
		if n := &g.nodes[i]; n.Tag == atom.Form {
			return n.First <= price && price < n.Last
		}
	}
	return false
}

// keepStatus keeps the report of an incident, and on a status page every alert, even one that is named like a banner.
func (g *guarantor) keepStatus() {
	isStatusPage := bytes.Contains(g.title, []byte("status")) || bytes.Contains(g.title, []byte("statut"))
	for i := int32(1); int(i) < len(g.nodes); i++ {
		n := &g.nodes[i]
		if n.Role&(layout.Status|layout.Incident|layout.Callout) == 0 && (!isStatusPage || n.Role&layout.Banner == 0) {
			continue
		}
		isInContent := g.Contains(g.scope, i) && g.scope != 0 && n.Role&layout.Alert != 0 && !g.apart[n.Parent] && n.size >= layout.SentenceBytes/2
		if !isStatusPage && !isInContent && n.Role&layout.Incident == 0 || g.places[i].tags&(inNav|inFooter) != 0 || n.Role&layout.Boilerplate != 0 && n.Tag != atom.Aside {
			continue
		}
		for b := n.First; b < n.Last; b++ {
			g.kept[b] = g.kept[b] || g.places[g.Blocks[b].Node].roles&^g.places[i].roles&layout.Surroundings == 0
		}
		i = n.End - 1
	}
}
