package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/internal/text/lexicon"
)

// Notices that no markup labels are known by their words. A page whose title
// is about cookies or subscriptions has no such notice.

// labelConsentNotice labels a request to accept cookies as boilerplate, if it stands
// apart from the page's own text. It returns the notice's node, or 0.
func (o *outline) labelConsentNotice(headline int32, title string) int32 {
	text := o.ownTextAround(headline)
	for i := range int32(len(o.Blocks)) {
		b, n := &o.Blocks[i], o.nodeOf(i)
		mayStandApart := text != 0 || (headline != 0 && i < o.nodes[headline].First)
		if !mayStandApart || n.excluded || b.Prose() < 2*layout.SentenceBytes {
			continue
		}
		if o.holdsAny(b.Node, text, headline) || o.liesInText(b.Node, text) || !mentionsCookies(o.BlockText(i)) {
			continue
		}
		notice := b.Node
		for parent := n.Parent; parent != 0 && !o.holdsAny(parent, text, headline) && !o.holdsAny(parent, o.main); parent = o.nodes[parent].Parent {
			notice = parent
		}
		if !o.asksConsent(notice) || o.isAbout(o.words.consentTitle, []byte(title), headline) {
			return 0
		}
		o.nodes[notice].Role = o.nodes[notice].Role&^layout.Callout | layout.Boilerplate
		return notice
	}
	return 0
}

func mentionsCookies(text []byte) bool {
	return bytes.Contains(text, []byte("cookie")) || bytes.Contains(text, []byte("Cookie"))
}

// isAbout reports whether a page's title or headline has one of some words.
func (o *outline) isAbout(words lexicon.Stems, title []byte, headline int32) bool {
	return words.FoundIn(title) || (headline != 0 && words.FoundIn(o.NodeText(headline)))
}

// ownTextAround returns the article, aside or main element that has the headline
// and a text. On a page without a headline it is the first such element with a text.
func (o *outline) ownTextAround(headline int32) int32 {
	for i := range o.nodes {
		n := &o.nodes[i]
		isHolder := n.Tag == atom.Article || n.Tag == atom.Aside || n.Role&layout.Main != 0
		hasText := n.prose >= ownTextBytes && n.isText()
		hasHeadline := headline == 0 || o.Contains(int32(i), headline)
		if isHolder && hasText && hasHeadline {
			return int32(i)
		}
	}
	return 0
}

func (o *outline) holdsAny(outer int32, inner ...int32) bool {
	return slices.ContainsFunc(inner, func(i int32) bool { return i != 0 && o.Contains(outer, i) })
}

func (o *outline) liesInText(i, text int32) bool {
	return (text != 0 && o.Contains(text, i)) || o.isLabelled(i, 0, 0)
}

// asksConsent tells a notice from a recipe for cookies.
func (o *outline) asksConsent(i int32) bool {
	const maxBytes = 1 << 16
	return o.nodes[i].size < maxBytes && o.words.consentRequest.FoundIn(o.NodeText(i)) && o.mostlySays(&o.nodes[i], o.words.consent)
}

// mostlySays reports whether two thirds of a node's prose is in blocks that have one of the phrases.
func (o *outline) mostlySays(n *node, phrases lexicon.Stems) bool {
	var saying, all int32
	for i := n.First; i < n.Last; i++ {
		prose := o.Blocks[i].Prose()
		all += prose
		if phrases.FoundIn(o.BlockText(i)) {
			saying += prose
		}
	}
	return 3*saying > 2*all
}

// dropSubscribeBoxes drops the boxes that ask to subscribe from a short text, which they would outweigh.
// If there is nothing else below the headline, the box is what the page is for.
func (k *keeper) dropSubscribeBoxes() {
	headline := &k.nodes[k.sel.headline]
	if k.sel.headline == 0 || k.keptInAll() > 4*ownTextBytes || k.isAbout(k.words.subscribeTitle, k.title, k.sel.headline) {
		return
	}
	for i := headline.End; int(i) < len(k.nodes); i++ {
		n := &k.nodes[i]
		if k.keptIn(n) == 0 || n.size > 2*ownTextBytes {
			continue
		}
		if k.keptBefore[n.First] > k.keptBefore[headline.Last] && k.asksToSubscribe(i) {
			k.drop(n)
			i = n.End - 1
		}
	}
}

// asksToSubscribe reports whether a node is a form with little else than the request to fill it in.
// The word alone would not do, since a notice may end with "Subscribe for updates".
func (k *keeper) asksToSubscribe(i int32) bool {
	n := &k.nodes[i]
	isBox := n.Tag == atom.Form || dom.IsHeading(k.nodeOf(n.First).Tag)
	if !isBox || k.nodeFacts[i].prices > 0 {
		return false
	}
	hasForm := slices.ContainsFunc(k.nodes[i:n.End], func(n node) bool { return n.Tag == atom.Form })
	return hasForm && k.mostlySays(n, k.words.subscribe)
}
