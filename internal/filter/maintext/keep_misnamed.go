package maintext

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// keepMisnamed keeps text after the headline that was set aside only because of a misleading name.
func (g *guarantor) keepMisnamed() {
	if g.sel.headline == 0 {
		return
	}
	for i := max(g.main, g.nodes[g.sel.headline].End); i < g.nodes[g.main].End; i++ {
		n := &g.nodes[i]
		if n.Role&layout.Surroundings == 0 || g.nodes[n.Parent].excluded || n.links >= n.prose || !g.isMisnamed(i) {
			continue
		}
		for b := n.First; b < n.Last; b++ {
			g.kept[b] = g.kept[b] || g.nodeOf(b).Role&(layout.Control|layout.Moved) == 0
		}
		i = n.End - 1
	}
}

func (g *guarantor) isMisnamed(i int32) bool {
	n := &g.nodes[i]
	parent := &g.nodes[n.Parent]
	switch label := n.Role & layout.Surroundings; {
	case label == layout.Menu: // A restaurant's menu has prices.
		return g.places[i].prices >= minSeries || g.places[i].prices > 0 && g.places[i].alike >= minSeries
	case label != layout.Boilerplate || !n.excluded:
		return false
	case n.Role&parent.Role&layout.Card != 0: // The footer of a card ends that card, not the page.
		return 2*g.keptIn(parent) > parent.size-n.size
	default: // A cookie policy has a table of cookies.
		return g.main != 0 && (n.Tag == atom.Div || n.Tag == atom.Table) &&
			slices.ContainsFunc(g.nodes[i:n.End], func(n node) bool { return n.Tag == atom.Th })
	}
}
