package filter

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxHeadlineCandidates spares long references a comparison for every heading.
const maxHeadlineCandidates = 64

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
		if n.numBlocks() == 0 || !isHeading(n.tag) && (n.role&roleTitle == 0 || !o.isLeaf(int32(i))) {
			continue
		}
		if candidates++; candidates > maxHeadlineCandidates && n.tag != atom.H1 {
			continue
		}
		if score := o.headlineScore(n, lowerTitle); score > bestScore {
			best, bestScore = int32(i), score
		}
		if candidates > 4*maxHeadlineCandidates {
			break
		}
	}
	return best
}

func (o *outline) headlineScore(n *node, lowerTitle []byte) float64 {
	text := o.blockText(n.first)
	if len(text) > maxTitleBytes {
		return 0
	}
	score := 0.0
	if n.tag == atom.H1 {
		score += 2
	}
	// The title may add the site's name, and the heading a word or two.
	shared, all := sharedWordBytes(bytes.ToLower(text), lowerTitle)
	if 2*shared > all {
		score += 0.5 + 4*float64(shared)/float64(max(all, len(lowerTitle)))
	}
	if !isHeading(n.tag) {
		score /= 2
	}
	if score == 0 {
		return 0
	}
	if o.blocks[n.first].isLinks() { // a logo, or a teaser
		score -= 1.2
	}
	var around role
	for a := n; a != &o.nodes[0]; a = &o.nodes[a.parent] {
		around |= a.role
	}
	if around&roleBoilerplate != 0 {
		score /= 3
	}
	if around&(roleMain|roleContent) != 0 {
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
