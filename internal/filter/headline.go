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
		if !isHeading(n.tag) || n.numBlocks() == 0 {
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
	if lower := bytes.ToLower(text); len(lowerTitle) > 0 && (bytes.Contains(lowerTitle, lower) || bytes.Contains(lower, lowerTitle)) {
		score += 0.5 + 4*float64(min(len(lower), len(lowerTitle)))/float64(max(len(lower), len(lowerTitle)))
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
	if around&roleFurniture != 0 {
		score /= 3
	}
	if around&(roleMain|roleContent) != 0 {
		score += 0.5
	}
	return score
}
