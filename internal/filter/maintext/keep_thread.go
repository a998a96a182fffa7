package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// keepAnswers keeps the answers to a question, and the posts of a thread.
func (g *guarantor) keepAnswers() {
	isThread := g.kind&kindDiscussion != 0
	for i := int32(1); int(i) < len(g.nodes); i++ {
		n, p := &g.nodes[i], &g.places[i]
		if n.NumBlocks() == 0 || n.First < g.content.Start || g.apart[i] && p.roles&(layout.Boilerplate|layout.Menu|layout.Sidebar|layout.Promotion) != 0 {
			continue
		}
		isAnswer := n.Role&layout.Answer != 0 || n.Role&layout.Replies != 0 && !g.apart[n.Parent] || g.isHeadedAnswers(n)
		isPost := isThread && (n.Role&layout.Comments != 0 || p.item == i && n.Role&(layout.Content|layout.Comment) != 0)
		switch {
		case isAnswer || isPost:
			g.hasItems = g.keepPost(i, isAnswer) >= 2*layout.SentenceBytes || g.hasItems
			i = n.End - 1
		case p.item == i && !n.excluded && 2*g.keptIn(&g.nodes[n.Parent]) > g.nodes[n.Parent].size && !g.followsArticle(n.First):
			g.keepPost(i, false) // Its siblings are kept.
			i = n.End - 1
		}
	}
}

// isHeadedAnswers reports whether a node is named like comments, but has a heading such as "3 answers".
func (g *guarantor) isHeadedAnswers(n *node) bool {
	return n.Role&layout.Comments != 0 && dom.IsHeading(g.nodeOf(n.First).Tag) && saysAnyOf(g.BlockText(n.First), "answer")
}

// keepPost keeps a post's text without its author, buttons and signature, and returns how many bytes of it the rules lack.
func (g *guarantor) keepPost(post int32, isAnswer bool) (added int32) {
	for i := g.nodes[post].First; i < g.nodes[post].Last; i++ {
		b, tag := &g.Blocks[i], g.nodeOf(i).Tag
		labels := g.places[b.Node].roles &^ g.places[post].roles
		isText := tag == atom.P || tag == atom.Pre || b.Prose() >= 2*layout.SentenceBytes || isAnswer && g.isPlain()
		isRepeated := g.copies[g.copyOf[i]].first != i
		if isText && !b.IsLinks() && !isRepeated && labels&(layout.Surroundings|layout.Byline) == 0 {
			if g.kept[i] = true; !g.ruled[i] {
				added += b.Text.Len()
			}
		}
	}
	return added
}
