package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// keepStatus keeps the report of an incident and the alerts within the content.
// On a status page it keeps every alert, even one that is named like a banner.
func (k *keeper) keepStatus() {
	wanted := layout.Incident
	if k.isStatusPage() {
		wanted |= layout.Status | layout.Callout | layout.Banner
	}
	for i := int32(1); int(i) < len(k.nodes); i++ {
		n, p := &k.nodes[i], &k.nodeFacts[i]
		isInContent := k.main != 0 && k.Contains(k.main, i) || k.content.Has(n.First)
		isAlert := n.Role&layout.Alert != 0 && isInContent && !k.nodes[n.Parent].excluded && n.size >= layout.SentenceBytes/2
		if n.Role&wanted == 0 && !isAlert || p.tags&(inNav|inFooter) != 0 || n.Role&layout.Boilerplate != 0 && n.Tag != atom.Aside {
			continue
		}
		for b := n.First; b < n.Last; b++ {
			k.kept[b] = k.kept[b] || k.nodeFacts[k.Blocks[b].Node].roles&^p.roles&layout.Surroundings == 0
		}
		i = n.End - 1
	}
}

func (k *keeper) isStatusPage() bool {
	if k.words.statusTitle.FoundIn(k.title) {
		return true
	}
	if k.sel.headline != 0 && k.words.statusTitle.FoundIn(k.BlockText(k.nodes[k.sel.headline].First)) {
		return true
	}
	for i := range int32(len(k.Blocks)) {
		text := k.BlockText(i)
		if len(text) < layout.SentenceBytes && endsWithAny(text, k.words.operational) {
			return true
		}
	}
	return false
}

// endsWithAny ignores the case of ASCII letters.
func endsWithAny(text []byte, endings []string) bool {
	for _, ending := range endings {
		if len(text) >= len(ending) && lex.EqualFold(text[len(text)-len(ending):], ending) {
			return true
		}
	}
	return false
}
