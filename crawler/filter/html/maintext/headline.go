package maintext

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// maxHeadlineCandidates bounds how many headings are compared with the title.
const maxHeadlineCandidates = 64

// maxHeadlineBytes is the longest text that is taken for a headline.
const maxHeadlineBytes = 1024

// findHeadline returns the heading that names the page, or 0 if none does.
func (o *outline) findHeadline(title string) int32 {
	var (
		lowerTitle = []byte(strings.ToLower(title))
		best       int32
		bestScore  = 1.0
		candidates int
	)
	for i := range o.nodes {
		n := &o.nodes[i]
		isNamedLikeHeading := n.Role&layout.Title != 0 && o.isLeaf(int32(i))
		if n.NumBlocks() == 0 || (!dom.IsHeading(n.Tag) && !isNamedLikeHeading) {
			continue
		}
		candidates++
		if candidates > maxHeadlineCandidates && n.Tag != atom.H1 {
			continue
		}
		score := o.headlineScore(n, lowerTitle)
		if score > bestScore {
			best, bestScore = int32(i), score
		}
		if candidates > 4*maxHeadlineCandidates {
			break
		}
	}
	return best
}

func (o *outline) headlineScore(n *node, lowerTitle []byte) float64 {
	text := o.BlockText(n.First)
	isByline := n.Role&(layout.Byline|layout.Title) == layout.Byline && n.Tag != atom.H1 // A book's title often has its author too.
	if len(text) > maxHeadlineBytes || isByline {
		return 0
	}
	score := 0.0
	if n.Tag == atom.H1 {
		score += 2
	}
	// The title may add the site's name, and the heading a word or two.
	shared, all := sharedWordBytes(bytes.ToLower(text), lowerTitle)
	if 2*shared > all {
		score += 0.5 + 4*float64(shared)/float64(max(all, len(lowerTitle)))
	}
	if !dom.IsHeading(n.Tag) {
		score /= 2
	}
	if score == 0 {
		return 0
	}
	if o.Blocks[n.First].IsLinks() { // It may be a logo or a teaser.
		score -= 1.2
	}
	var around layout.Role
	for a := n; a != &o.nodes[0]; a = &o.nodes[a.Parent] {
		around |= a.Role
	}
	if around&layout.Boilerplate != 0 {
		score /= 3
	}
	if around&(layout.Main|layout.Content) != 0 {
		score += 0.5
	}
	return score
}

// sharedWordBytes returns the length of text's words that the title has, and of all its words.
func sharedWordBytes(text, title []byte) (shared, all int) {
	for word := range bytes.FieldsSeq(text) {
		all += len(word) + 1
		if bytes.Contains(title, word) {
			shared += len(word) + 1
		}
	}
	return shared, all
}
