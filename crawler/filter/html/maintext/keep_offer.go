package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// keepOffer keeps a product's price, its stock, its number, and the button that says whether it can be bought.
func (k *keeper) keepOffer() {
	const reachBefore, reachAfter = 4, 60
	start := k.content.Start
	if k.sel.headline != 0 {
		start = k.nodes[k.sel.headline].First
	}
	near := layout.Span{Start: max(start-reachBefore, 0), End: min(start+reachAfter, int32(len(k.Blocks)))}
	price := near.Start
	for price < near.End && (!k.mayBeInOffer(price) || !k.isPrice(price)) {
		price++
	}
	if !near.Has(price) && k.kind&kindProduct == 0 && !slices.ContainsFunc(k.Blocks[near.Start:near.End], k.isInPurchaseForm) {
		return
	}
	for i := near.Start; i < near.End; i++ {
		n := k.nodeOf(i)
		switch {
		case k.namesProduct(i):
			k.kept[i] = true
		case k.kept[i] || !k.mayBeInOffer(i):
		case n.Role&layout.Control != 0:
			first := k.copies[k.copyOf[i]].first
			k.kept[i] = !k.kept[first] && (k.isPurchaseButton(i, price) || labelSays(k.BlockText(i), k.words.soldOut))
		default:
			isPrice := i == price || i == price+1 && k.isPrice(i) // The second is a reduced one.
			k.kept[i] = isPrice || k.rolesOf(i)&layout.Stock != 0 || k.words.tellsStock(k.BlockText(i)) || k.sharesSmallForm(price, k.Blocks[i].Node)
		}
	}
}

func (k *keeper) isInPurchaseForm(b layout.Block) bool {
	const both = layout.Purchase | layout.Form
	return k.nodeFacts[b.Node].roles&both == both && !k.apart[b.Node]
}

// mayBeInOffer excludes long texts, the site's menus, and the cards of other products.
func (k *keeper) mayBeInOffer(block int32) bool {
	b, roles := &k.Blocks[block], k.rolesOf(block)
	p := &k.nodeFacts[b.Node]
	isInBuyBox := roles&(layout.Purchase|layout.Price|layout.Stock) != 0 && (p.tags&inAside != 0 || roles&layout.Sidebar != 0) &&
		roles&(layout.Menu|layout.Promotion) == 0 && p.tags&(inNav|inHeader|inFooter) == 0 && k.Contains(k.main, b.Node)
	isLink := b.IsLinks() && roles&layout.Purchase == 0
	return (!k.apart[b.Node] || isInBuyBox) && !k.isInCard(block) && !isLink && b.Text.Len() <= 3*layout.SentenceBytes
}

func (k *keeper) isInCard(block int32) bool {
	item := k.nodeFacts[k.Blocks[block].Node].item
	return item != 0 && !k.Contains(item, k.sel.headline) && k.nodeFacts[item].prices > 0 && k.nodeFacts[item].linkBytes > 0
}

// namesProduct reports whether a block has the product's number. It may share its line with links to categories.
func (k *keeper) namesProduct(block int32) bool {
	b := &k.Blocks[block]
	isNumber := k.rolesOf(block)&layout.ProductNumber != 0 || bytes.HasPrefix(k.BlockText(block), []byte("SKU"))
	return isNumber && b.Text.Len() < ownTextBytes && !k.apart[b.Node] && !k.isInCard(block) && k.nodeOf(block).Role&layout.Control == 0
}

func (k *keeper) isPrice(block int32) bool {
	facts, roles := k.texts[block], k.rolesOf(block)
	return facts.hasPrice && (roles&layout.Price != 0 || facts.sampled < layout.SentenceBytes) || roles&layout.Price != 0 && facts.digits > 0
}

func (k *keeper) isPurchaseButton(block, price int32) bool {
	const reach = 10
	n, roles := k.nodeOf(block), k.rolesOf(block)
	if n.Tag == atom.Select || k.Blocks[block].Text.Len() <= 2 {
		return false
	}
	submits := roles&layout.Form != 0 && string(k.Tree().At(n.Element).Raw("type")) != "button"
	followsPrice := price <= block && block <= price+reach
	return n.Role&layout.Purchase != 0 || submits && (followsPrice || roles&layout.Purchase != 0) || labelSays(k.BlockText(block), k.words.buy)
}

// sharesSmallForm reports whether a node is in the same form as a price, and that form has little else.
func (k *keeper) sharesSmallForm(price, node int32) bool {
	const maxBlocks = 8
	for i := node; i != 0 && k.nodes[i].NumBlocks() <= maxBlocks; i = k.nodes[i].Parent {
		n := &k.nodes[i]
		if n.Tag == atom.Form {
			return n.First <= price && price < n.Last
		}
	}
	return false
}
