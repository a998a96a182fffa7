package maintext

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// keepStatus keeps the report of an incident and the alerts within the content.
// On a status page it keeps every alert, even one that is named like a banner.
func (g *guarantor) keepStatus() {
	wanted := layout.Incident
	if g.isStatusPage() {
		wanted |= layout.Status | layout.Callout | layout.Banner
	}
	for i := int32(1); int(i) < len(g.nodes); i++ {
		n, p := &g.nodes[i], &g.places[i]
		isInContent := g.main != 0 && g.Contains(g.main, i) || g.content.Has(n.First)
		isAlert := n.Role&layout.Alert != 0 && isInContent && !g.nodes[n.Parent].excluded && n.size >= layout.SentenceBytes/2
		if n.Role&wanted == 0 && !isAlert || p.tags&(inNav|inFooter) != 0 || n.Role&layout.Boilerplate != 0 && n.Tag != atom.Aside {
			continue
		}
		for b := n.First; b < n.Last; b++ {
			g.kept[b] = g.kept[b] || g.places[g.Blocks[b].Node].roles&^p.roles&layout.Surroundings == 0
		}
		i = n.End - 1
	}
}

func (g *guarantor) isStatusPage() bool {
	names := g.title
	if g.sel.headline != 0 {
		names = slices.Concat(names, []byte(" "), bytes.ToLower(g.BlockText(g.nodes[g.sel.headline].First)))
	}
	if bytes.Contains(names, []byte("status")) || bytes.Contains(names, []byte("statut")) {
		return true
	}
	for i := range int32(len(g.Blocks)) {
		if text := g.BlockText(i); len(text) < layout.SentenceBytes && bytes.HasSuffix(text, []byte("perational")) {
			return true
		}
	}
	return false
}
