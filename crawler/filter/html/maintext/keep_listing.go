package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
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
func (k *keeper) keepListing() {
	for parent := range int32(len(k.nodes)) {
		if k.nodes[parent].NumBlocks() < 2 || k.nodes[parent].excluded {
			continue
		}
		s := k.seriesIn(parent)
		isOfPage := s.cards > 1 && k.isListingOfPage(s)
		if isOfPage || s.cards >= minSeries && 2*s.begun >= s.cards && !k.followsArticle(s.first) {
			k.keepCards(parent)
		}
		k.hasItems = k.hasItems || isOfPage
	}
}

// isCard reports whether a node is one of several like siblings, with a link and something about it.
func (k *keeper) isCard(i int32) bool {
	const maxBlocks = 40
	n, p := &k.nodes[i], &k.nodeFacts[i]
	if p.alike < minSeries && (p.alike < 2 || n.Role&layout.Card == 0) || n.excluded || n.NumBlocks() > maxBlocks || p.linkBytes == 0 {
		return false
	}
	isDescribed := n.NumBlocks() > 1 || n.Role&layout.Card != 0 || p.prices > 0
	return isDescribed && n.Tag != atom.Tr && n.prose < 2*ownTextBytes && !k.Contains(i, k.sel.headline)
}

func (k *keeper) seriesIn(parent int32) series {
	s := series{parent: parent}
	for i := parent + 1; i < k.nodes[parent].End; i = k.nodes[i].End {
		if !k.isCard(i) {
			continue
		}
		n, p := &k.nodes[i], &k.nodeFacts[i]
		s.cards++
		if s.cards == 1 {
			s.firstCard, s.first = i, n.First
		}
		s.size, s.kept, s.begun = s.size+n.size, s.kept+k.keptIn(n), s.begun+min(k.keptIn(n), 1)
		s.prices, s.headings = s.prices+min(p.prices, 1), s.headings+min(p.headings, 1)
	}
	return s
}

// followsArticle reports whether a block comes after a long text, and after all that the rules chose.
func (k *keeper) followsArticle(block int32) bool {
	return k.keptBefore[block] > 4*ownTextBytes && block >= k.sel.last
}

// isListingOfPage tells the cards that a page is about from those that suggest
// other pages, which come after the page's text and under a heading of their own.
func (k *keeper) isListingOfPage(s series) bool {
	// A shop's filters stand between its introduction and its goods.
	const maxFilterBlocks, maxLabelBlocks = 200, 2
	headline := &k.nodes[k.sel.headline]
	if k.sel.headline != 0 && s.first < headline.First || !k.Contains(k.main, s.parent) || k.kind&(kindProduct|kindCollection) == kindProduct {
		return false
	}
	before, distance := k.keptBefore[s.first], s.first-k.content.End
	hasOwnHeading := k.headingBefore(s.first) >= headline.Last
	areGoods := s.prices >= max(s.cards/2, minSeries)
	switch {
	case k.isPlain():
		isNear := k.main != 0 || k.sel.headline != 0 && distance <= maxLabelBlocks
		return isNear && (before < 2*ownTextBytes || !hasOwnHeading && !k.isStory(s) || areGoods && s.cards >= 2*minCards)
	case k.sel.headline == 0 || s.cards < minSeries:
		return false
	case s.cards >= 2*minCards && (areGoods && before < ownTextBytes || k.kind&kindCollection != 0 && (areGoods || s.begun > 0)):
		return true
	case hasOwnHeading || distance > maxFilterBlocks || k.isStory(s):
		return false
	case areGoods:
		return true
	case before < ownTextBytes:
		return s.size > k.keptBefore[len(k.Blocks)]-s.kept && k.kind&(kindArticle|kindCollection) != kindArticle
	default:
		return k.main != 0 && distance <= maxLabelBlocks && s.cards > minCards && s.headings == s.cards
	}
}

// isStory reports whether the text before some cards is an article, rather than the introduction to a listing.
func (k *keeper) isStory(s series) bool {
	if k.kind&kindCollection != 0 || k.keptBefore[s.first] < 2*ownTextBytes {
		return false
	}
	for i := k.sel.headline; i != 0 && !k.Contains(i, s.firstCard); i = k.nodes[i].Parent {
		if k.nodes[i].Tag == atom.Article {
			return true
		}
	}
	return k.isDeclaredStory()
}

// headingBefore returns the heading shortly before a block, or -1.
func (k *keeper) headingBefore(block int32) int32 {
	const reach = 3
	for i := block - 1; i >= max(block-reach, 0) && k.Blocks[i].Prose() < 2*layout.SentenceBytes; i-- {
		n := k.nodeOf(i)
		if dom.IsHeading(n.Tag) && !n.excluded && !k.Blocks[i].IsLinks() {
			return i
		}
	}
	return -1
}

// keepCards keeps the name, the description, the price and the stock of each card among a node's children.
func (k *keeper) keepCards(parent int32) {
	for i := parent + 1; i < k.nodes[parent].End; i = k.nodes[i].End {
		if !k.isCard(i) {
			continue
		}
		item, name, hasPrice := &k.nodes[i], int32(-1), false
		if k.isPlain() {
			k.keepAll(item)
		}
		for b := item.First; b < item.Last; b++ {
			first := k.copies[k.copyOf[b]].first
			switch {
			case first != b && first >= item.First || k.apart[k.Blocks[b].Node]:
			case k.texts[b].hasPrice && !hasPrice, k.nodeFacts[i].prices > 0 && labelSays(k.BlockText(b), k.words.soldOut):
				k.kept[b], hasPrice = true, hasPrice || k.texts[b].hasPrice
			case k.nodeOf(b).excluded:
			case name < 0 || k.nameRank(b) > k.nameRank(name):
				name = b
			}
			k.kept[b] = k.kept[b] || k.isOwnDescription(b)
		}
		if name >= 0 {
			k.kept[name] = true
		}
	}
}

func (k *keeper) isOwnDescription(block int32) bool {
	const maxDigits = 3 // A text with more is a rating or a price in words.
	isUnique := k.copies[k.copyOf[block]].blocks == 1
	return isUnique && k.Blocks[block].Text.Len() >= layout.SentenceBytes && !k.nodeOf(block).excluded && k.texts[block].digits <= maxDigits
}

// nameRank orders the blocks of a card by how likely each is its name.
func (k *keeper) nameRank(block int32) int32 {
	b := &k.Blocks[block]
	rank := min(b.Text.Len(), layout.SentenceBytes)
	if b.IsLinks() {
		rank += layout.SentenceBytes
	}
	n := k.nodeOf(block)
	if dom.IsHeading(n.Tag) || (n.Role|b.Inline)&layout.Title != 0 {
		rank += 2 * layout.SentenceBytes
	}
	return rank
}
