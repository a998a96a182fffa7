package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// keepHeadline keeps the h1 that names the page.
func (k *keeper) keepHeadline() {
	h := &k.nodes[k.sel.headline]
	if h.Tag == atom.H1 && k.ruled[h.First] && !k.Blocks[h.First].IsLinks() {
		k.keepAll(h)
	}
}

// keepOverruledText keeps the rules' choice if the model has kept little
// in its place. The model may be misled by markup that it has not seen.
func (k *keeper) keepOverruledText() {
	prose := k.proseIn(k.sel.first, k.sel.last)
	if !k.dropsTitledText(prose) && !k.leavesPageEmpty(prose) && !k.dropsArticleForLess(prose) {
		return
	}
	for i, isRuled := range k.ruled {
		if isRuled {
			k.keep(int32(i))
		}
	}
}

// dropsTitledText reports whether the model has kept under a fifth as much as the
// rules found in a place that leaves no doubt: with the headline, or as the page's only text.
func (k *keeper) dropsTitledText(ruledProse int32) bool {
	hasHeadline := k.sel.headline != 0 && k.Contains(k.sel.core, k.sel.headline)
	isOwnText := hasHeadline || k.sel.isRescued
	return isOwnText && ruledProse >= ownTextBytes && 5*k.keptInAll() < ruledProse
}

// leavesPageEmpty reports whether the model has kept a sentence or two where the rules found much.
func (k *keeper) leavesPageEmpty(ruledProse int32) bool {
	return k.keptInAll() < ownTextBytes/2 && ruledProse+k.linksIn(k.sel.first, k.sel.last) >= 4*ownTextBytes
}

// dropsArticleForLess reports whether the model has dropped most of the article
// under the headline, and what it prefers has no running text as long.
func (k *keeper) dropsArticleForLess(ruledProse int32) bool {
	isArticle := k.nodeFacts[k.sel.core].tags&inArticle != 0 || k.nodes[k.sel.core].First == k.nodes[k.sel.headline].First
	if k.sel.headline == 0 || !isArticle {
		return false
	}
	var kept, run, longestRun int32
	for i := range int32(len(k.Blocks)) {
		b := &k.Blocks[i]
		switch {
		case k.ruled[i] && k.kept[i]:
			kept += b.Prose()
		case b.IsLinks(): // The summaries of a feed have links between them.
			run = 0
		case k.chances[i] >= 0.5:
			run += b.Prose()
			longestRun = max(longestRun, run)
		}
	}
	return 2*kept < ruledProse && longestRun < ruledProse
}

// keepArticleBody keeps what the rules chose within an element that is declared to be an article's body.
func (k *keeper) keepArticleBody() {
	for i, isRuled := range k.ruled {
		if isRuled && k.nodeFacts[k.Blocks[i].Node].roles&layout.ArticleBody != 0 {
			k.keep(int32(i))
		}
	}
}
