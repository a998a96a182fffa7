package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// A series is the cards among the children of one node.
type series struct {
	parent, firstCard int32
	first             int32 // the first block of the first card
	cards, begun      int32 // how many there are, and of how many something is kept
	size, kept        int32 // their bytes, and those that are kept
	prices, headings  int32
}

// keepListing keeps each item of a listing.
func (g *guarantor) keepListing() {
	for parent := range int32(len(g.nodes)) {
		if g.nodes[parent].NumBlocks() < 2 || g.nodes[parent].excluded {
			continue
		}
		s := g.seriesIn(parent)
		isOfPage := s.cards > 1 && g.isListingOfPage(s)
		if isOfPage || s.cards >= minSeries && 2*s.begun >= s.cards && !g.followsArticle(s.first) {
			g.keepCards(parent)
		}
		g.hasItems = g.hasItems || isOfPage
	}
}

// isCard reports whether a node is one of several like siblings, with a link and something about it.
func (g *guarantor) isCard(i int32) bool {
	const maxBlocks = 40
	n, p := &g.nodes[i], &g.places[i]
	if p.alike < minSeries && (p.alike < 2 || n.Role&layout.Card == 0) || n.excluded || n.NumBlocks() > maxBlocks || p.linkBytes == 0 {
		return false
	}
	isDescribed := n.NumBlocks() > 1 || n.Role&layout.Card != 0 || p.prices > 0
	return isDescribed && n.Tag != atom.Tr && n.prose < 2*ownTextBytes && !g.Contains(i, g.sel.headline)
}

func (g *guarantor) seriesIn(parent int32) series {
	s := series{parent: parent}
	for i := parent + 1; i < g.nodes[parent].End; i = g.nodes[i].End {
		if !g.isCard(i) {
			continue
		}
		n, p := &g.nodes[i], &g.places[i]
		if s.cards++; s.cards == 1 {
			s.firstCard, s.first = i, n.First
		}
		s.size, s.kept, s.begun = s.size+n.size, s.kept+g.keptIn(n), s.begun+min(g.keptIn(n), 1)
		s.prices, s.headings = s.prices+min(p.prices, 1), s.headings+min(p.headings, 1)
	}
	return s
}

// followsArticle reports whether a block comes after a long text, and after all that the rules chose.
func (g *guarantor) followsArticle(block int32) bool {
	return g.keptBefore[block] > 4*ownTextBytes && block >= g.sel.last
}

// isListingOfPage tells the cards that a page is about from those that suggest
// other pages, which come after the page's text and under a heading of their own.
func (g *guarantor) isListingOfPage(s series) bool {
	// A shop's filters stand between its introduction and its goods.
	const maxFilterBlocks, maxLabelBlocks = 200, 2
	headline := &g.nodes[g.sel.headline]
	if g.sel.headline != 0 && s.first < headline.First || !g.Contains(g.main, s.parent) || g.kind&(kindProduct|kindCollection) == kindProduct {
		return false
	}
	before, distance := g.keptBefore[s.first], s.first-g.content.End
	hasOwnHeading := g.headingBefore(s.first) >= headline.Last
	areGoods := s.prices >= max(s.cards/2, minSeries)
	switch {
	case g.isPlain():
		isNear := g.main != 0 || g.sel.headline != 0 && distance <= maxLabelBlocks
		return isNear && (before < 2*ownTextBytes || !hasOwnHeading && !g.isStory(s) || areGoods && s.cards >= 2*minCards)
	case g.sel.headline == 0 || s.cards < minSeries:
		return false
	case s.cards >= 2*minCards && (areGoods && before < ownTextBytes || g.kind&kindCollection != 0 && (areGoods || s.begun > 0)):
		return true
	case hasOwnHeading || distance > maxFilterBlocks || g.isStory(s):
		return false
	case areGoods:
		return true
	case before < ownTextBytes:
		return s.size > g.keptBefore[len(g.Blocks)]-s.kept && g.kind&(kindArticle|kindCollection) != kindArticle
	default:
		return g.main != 0 && distance <= maxLabelBlocks && s.cards > minCards && s.headings == s.cards
	}
}

// isStory reports whether the text before some cards is an article, rather than the introduction to a listing.
func (g *guarantor) isStory(s series) bool {
	if g.kind&kindCollection != 0 || g.keptBefore[s.first] < 2*ownTextBytes {
		return false
	}
	for i := g.sel.headline; i != 0 && !g.Contains(i, s.firstCard); i = g.nodes[i].Parent {
		if g.nodes[i].Tag == atom.Article {
			return true
		}
	}
	return g.isDeclaredStory()
}

// headingBefore returns the heading shortly before a block, or -1.
func (g *guarantor) headingBefore(block int32) int32 {
	const reach = 3
	for i := block - 1; i >= max(block-reach, 0) && g.Blocks[i].Prose() < 2*layout.SentenceBytes; i-- {
		if n := g.nodeOf(i); dom.IsHeading(n.Tag) && !n.excluded && !g.Blocks[i].IsLinks() {
			return i
		}
	}
	return -1
}

// keepCards keeps the name, the description, the price and the stock of each card among a node's children.
func (g *guarantor) keepCards(parent int32) {
	for i := parent + 1; i < g.nodes[parent].End; i = g.nodes[i].End {
		if !g.isCard(i) {
			continue
		}
		item, name, hasPrice := &g.nodes[i], int32(-1), false
		if g.isPlain() {
			g.keepAll(item)
		}
		for b := item.First; b < item.Last; b++ {
			switch first := g.copies[g.copyOf[b]].first; {
			case first != b && first >= item.First || g.apart[g.Blocks[b].Node]:
			case g.texts[b].hasPrice && !hasPrice, g.places[i].prices > 0 && isSoldOut(g.BlockText(b)):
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
	const maxDigits = 3 // A text with more is a rating or a price in words.
	isUnique := g.copies[g.copyOf[block]].blocks == 1
	return isUnique && g.Blocks[block].Text.Len() >= layout.SentenceBytes && !g.nodeOf(block).excluded && g.texts[block].digits <= maxDigits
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
