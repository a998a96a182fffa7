package maintext

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// keepAnswers keeps the answers to a question, and the posts of a thread.
func (k *keeper) keepAnswers() {
	isThread := k.kind&kindDiscussion != 0
	for i := int32(1); int(i) < len(k.nodes); i++ {
		n, p := &k.nodes[i], &k.nodeFacts[i]
		if n.NumBlocks() == 0 || n.First < k.content.Start || k.apart[i] && p.roles&(layout.Boilerplate|layout.Menu|layout.Sidebar|layout.Promotion) != 0 {
			continue
		}
		isAnswer := n.Role&layout.Answer != 0 || n.Role&layout.Replies != 0 && !k.apart[n.Parent] || k.isHeadedAnswers(n)
		isPost := isThread && (n.Role&layout.Comments != 0 || p.item == i && n.Role&(layout.Content|layout.Comment) != 0)
		switch {
		case isAnswer || isPost:
			k.hasItems = k.keepPost(i, isAnswer) >= 2*layout.SentenceBytes || k.hasItems
			i = n.End - 1
		case p.item == i && !n.excluded && 2*k.keptIn(&k.nodes[n.Parent]) > k.nodes[n.Parent].size && !k.followsArticle(n.First):
			k.keepPost(i, false) // Its siblings are kept.
			i = n.End - 1
		}
	}
}

// isHeadedAnswers reports whether a node is named like comments, but has a heading such as "3 answers".
func (k *keeper) isHeadedAnswers(n *node) bool {
	return n.Role&layout.Comments != 0 && dom.IsHeading(k.nodeOf(n.First).Tag) && labelSays(k.BlockText(n.First), k.words.answers)
}

// keepPost keeps a post's text without its author, buttons and signature, and returns how many bytes of it the rules lack.
func (k *keeper) keepPost(post int32, isAnswer bool) (added int32) {
	for i := k.nodes[post].First; i < k.nodes[post].Last; i++ {
		b, tag := &k.Blocks[i], k.nodeOf(i).Tag
		labels := k.nodeFacts[b.Node].roles &^ k.nodeFacts[post].roles
		isText := tag == atom.P || tag == atom.Pre || b.Prose() >= 2*layout.SentenceBytes || isAnswer && k.isPlain()
		isRepeated := k.copies[k.copyOf[i]].first != i
		if isText && !b.IsLinks() && !isRepeated && labels&(layout.Surroundings|layout.Byline) == 0 {
			k.kept[i] = true
			if !k.ruled[i] {
				added += b.Text.Len()
			}
		}
	}
	return added
}
