package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// keepOffer keeps a product's price, its stock, and the button that says whether it can be bought.
func (g *guarantor) keepOffer() {
	const reachBefore, reachAfter = 4, 60
	start := g.content.Start
	if g.sel.headline != 0 {
		start = g.nodes[g.sel.headline].First
	}
	near := layout.Span{Start: max(start-reachBefore, 0), End: min(start+reachAfter, int32(len(g.Blocks)))}
	price := near.Start
	for price < near.End && (!g.mayBeInOffer(price) || !g.isPrice(price)) {
		price++
	}
	if !near.Has(price) && g.kind&kindProduct == 0 && !slices.ContainsFunc(g.Blocks[near.Start:near.End], g.isInPurchaseForm) {
		return
	}
	for i := near.Start; i < near.End; i++ {
		switch n := g.nodeOf(i); {
		case g.kept[i] || !g.mayBeInOffer(i):
		case n.Role&layout.Control != 0:
			first := g.copies[g.copyOf[i]].first
			g.kept[i] = !g.kept[first] && (g.isPurchaseButton(i, price) || isSoldOut(g.BlockText(i)))
		default:
			isPrice := i == price || i == price+1 && g.isPrice(i) // The second is a reduced one.
			g.kept[i] = isPrice || g.rolesOf(i)&layout.Stock != 0 || tellsStock(g.BlockText(i)) || g.sharesSmallForm(price, g.Blocks[i].Node)
		}
	}
}

func (g *guarantor) isInPurchaseForm(b layout.Block) bool {
	const both = layout.Purchase | layout.Form
	return g.places[b.Node].roles&both == both && !g.apart[b.Node]
}

// mayBeInOffer excludes long texts, the site's menus, and the cards of other products.
func (g *guarantor) mayBeInOffer(block int32) bool {
	b, roles := &g.Blocks[block], g.rolesOf(block)
	p := &g.places[b.Node]
	isInCard := p.item != 0 && !g.Contains(p.item, g.sel.headline) && g.places[p.item].prices > 0 && g.places[p.item].linkBytes > 0
	isInBuyBox := roles&(layout.Purchase|layout.Price|layout.Stock) != 0 && (p.tags&inAside != 0 || roles&layout.Sidebar != 0) &&
		roles&(layout.Menu|layout.Promotion) == 0 && p.tags&(inNav|inHeader|inFooter) == 0 && g.Contains(g.main, b.Node)
	isLink := b.IsLinks() && roles&layout.Purchase == 0
	return (!g.apart[b.Node] || isInBuyBox) && !isInCard && !isLink && b.Text.Len() <= 3*layout.SentenceBytes
}

func (g *guarantor) isPrice(block int32) bool {
	facts, roles := g.texts[block], g.rolesOf(block)
	return facts.hasPrice && (roles&layout.Price != 0 || facts.sampled < layout.SentenceBytes) || roles&layout.Price != 0 && facts.digits > 0
}

func (g *guarantor) isPurchaseButton(block, price int32) bool {
	const reach = 10
	n, roles := g.nodeOf(block), g.rolesOf(block)
	if n.Tag == atom.Select || g.Blocks[block].Text.Len() <= 2 {
		return false
	}
	submits := roles&layout.Form != 0 && string(g.Tree().At(n.Element).Raw("type")) != "button"
	followsPrice := price <= block && block <= price+reach
	return n.Role&layout.Purchase != 0 || submits && (followsPrice || roles&layout.Purchase != 0) || saysBuy(g.BlockText(block))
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
