package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// keepOffer keeps a product's price, its stock, its number, and the button that says whether it can be bought.
func (k *keeper) keepOffer() {
	o := k.findOffer()
	isProduct := o.near.Has(o.price) || k.kind&kindProduct != 0 || slices.ContainsFunc(k.Blocks[o.near.Start:o.near.End], k.isInPurchaseForm)
	for i := o.near.Start; isProduct && i < o.near.End; i++ {
		if k.kept[i] {
			continue
		}
		if k.namesProduct(i) || (k.mayBeInOffer(i) && k.isPartOfOffer(i, o)) {
			k.keep(i)
		}
	}
}

func (k *keeper) isPartOfOffer(block int32, o offer) bool {
	if k.nodeOf(block).Role&layout.Control != 0 {
		return k.tellsOfPurchase(block, o) && !k.repeatsButton(block, o)
	}
	isReducedPrice := block == o.price+1 && k.isPrice(block)
	tellsStock := k.rolesOf(block)&layout.Stock != 0 || k.words.tellsStock(k.BlockText(block))
	isPrice := block == o.price || isReducedPrice
	return isPrice || tellsStock || k.sharesSmallForm(o.price, k.Blocks[block].Node)
}

// repeatsButton reports whether an equal button is kept. A page may have one for each size of screen.
func (k *keeper) repeatsButton(button int32, o offer) bool {
	first := k.copies[k.copyOf[button]].first
	if first == button {
		return false
	}
	isInOffer := o.near.Has(first) && k.mayBeInOffer(first) && k.tellsOfPurchase(first, o)
	return k.kept[first] || isInOffer
}

func (k *keeper) tellsOfPurchase(button int32, o offer) bool {
	return k.isPurchaseButton(button, o.price) || labelSays(k.BlockText(button), k.words.soldOut)
}

func (k *keeper) isInPurchaseForm(b layout.Block) bool {
	const both = layout.Purchase | layout.Form
	return k.nodeFacts[b.Node].roles&both == both && !k.apart[b.Node]
}

// mayBeInOffer excludes long texts, the site's menus, and the cards of other products.
func (k *keeper) mayBeInOffer(block int32) bool {
	b := &k.Blocks[block]
	isLink := b.IsLinks() && k.rolesOf(block)&layout.Purchase == 0
	if isLink || b.Text.Len() > 3*layout.SentenceBytes || k.isInCard(block) {
		return false
	}
	return !k.apart[b.Node] || k.isInBuyBox(block)
}

// isInBuyBox reports whether a block is about buying, and in a sidebar of the main content.
func (k *keeper) isInBuyBox(block int32) bool {
	isAboutBuying := k.rolesOf(block)&(layout.Purchase|layout.Price|layout.Stock) != 0
	return isAboutBuying && k.isInSidebarOfMain(block)
}

func (k *keeper) isInSidebarOfMain(block int32) bool {
	at, roles := k.Blocks[block].Node, k.rolesOf(block)
	tags := k.nodeFacts[at].tags
	isInSidebar := tags&inAside != 0 || roles&layout.Sidebar != 0
	isOfSite := roles&(layout.Menu|layout.Promotion) != 0 || tags&(inNav|inHeader|inFooter) != 0 || !k.Contains(k.main, at)
	return isInSidebar && !isOfSite
}

func (k *keeper) isInCard(block int32) bool {
	item := k.nodeFacts[k.Blocks[block].Node].item
	if item == 0 || k.Contains(item, k.sel.headline) {
		return false
	}
	return k.nodeFacts[item].prices > 0 && k.nodeFacts[item].linkBytes > 0
}

// namesProduct reports whether a block has the product's number. It may share its line with links to categories.
func (k *keeper) namesProduct(block int32) bool {
	b := &k.Blocks[block]
	isNumber := k.rolesOf(block)&layout.ProductNumber != 0 || bytes.HasPrefix(k.BlockText(block), []byte("SKU"))
	isLine := b.Text.Len() < ownTextBytes && k.nodeOf(block).Role&layout.Control == 0
	isOwn := !k.apart[b.Node] && !k.isInCard(block)
	return isNumber && isLine && isOwn
}

func (k *keeper) isPrice(block int32) bool {
	facts := k.texts[block]
	if k.rolesOf(block)&layout.Price != 0 {
		return facts.digits > 0
	}
	return facts.hasPrice && facts.sampled < layout.SentenceBytes
}

func (k *keeper) isPurchaseButton(block, price int32) bool {
	const reach = 10
	n, roles := k.nodeOf(block), k.rolesOf(block)
	if n.Tag == atom.Select || k.Blocks[block].Text.Len() <= 2 {
		return false
	}
	submits := roles&layout.Form != 0 && string(k.Tree().At(n.Element).Raw("type")) != "button"
	followsPrice := price <= block && block <= price+reach
	submitsPurchase := submits && (followsPrice || roles&layout.Purchase != 0)
	return n.Role&layout.Purchase != 0 || submitsPurchase || labelSays(k.BlockText(block), k.words.buy)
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

// An offer is where a product's price and purchase button are looked for.
type offer struct {
	near  layout.Span // the blocks around the headline
	price int32       // the first of them that is a price, or else near.End
}

func (k *keeper) findOffer() offer {
	const reachBefore, reachAfter = 4, 60
	start := k.content.Start
	if k.sel.headline != 0 {
		start = k.nodes[k.sel.headline].First
	}
	o := offer{near: layout.Span{Start: max(start-reachBefore, 0), End: min(start+reachAfter, int32(len(k.Blocks)))}}
	for o.price = o.near.Start; o.price < o.near.End; o.price++ {
		if k.isPrice(o.price) && k.mayBeInOffer(o.price) {
			break
		}
	}
	return o
}
