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
		k.keepStatusRows()
	}
	for i := int32(1); int(i) < len(k.nodes); i++ {
		n := &k.nodes[i]
		isReport := n.Role&wanted != 0 || k.isAlertInContent(i)
		if !isReport || k.isSmallPrint(i) {
			continue
		}
		k.keepUnlabelled(i)
		i = n.End - 1
	}
}

// keepStatusRows keeps the lines in which only a word or two is named as a status, as in "API Operational".
func (k *keeper) keepStatusRows() {
	for i, block := range k.Blocks {
		if block.Inline&layout.Status != 0 && !k.isSmallPrint(block.Node) {
			k.keep(int32(i))
		}
	}
}

func (k *keeper) isAlertInContent(i int32) bool {
	n := &k.nodes[i]
	if n.Role&layout.Alert == 0 || n.size < layout.SentenceBytes/2 || k.nodes[n.Parent].excluded {
		return false
	}
	return k.isInMain(i) || k.content.Has(n.First)
}

// isSmallPrint reports whether a node is in the site's navigation or footer, or is a notice such as that of cookies.
func (k *keeper) isSmallPrint(i int32) bool {
	n := &k.nodes[i]
	isNotice := n.Role&layout.Boilerplate != 0 && n.Tag != atom.Aside
	return isNotice || k.nodeFacts[i].tags&(inNav|inFooter) != 0
}

func (k *keeper) isStatusPage() bool {
	if k.isAbout(k.words.statusTitle, k.title, k.sel.headline) {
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
