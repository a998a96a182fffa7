package chunk

import (
	"cmp"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// cutBetweenSections gives each section in parts[from:to] chunks of its own, but
// leaves a tiny one with a neighbour.
//
// It cuts at the highest heading, and then does the same on both sides. Among equal
// headings, a hash of their words decides. Filling chunks from the top instead would
// move every later cut when a section is added, and so give those chunks new ids.
func (s *splitter) cutBetweenSections(from, to int) {
	best := 0
	for i := from + 1; i < to; i++ {
		if s.mayStartChunk(from, i, to) && (best == 0 || s.compareHeadings(i, best, (from+to)/2) < 0) {
			best = i
		}
	}
	if best == 0 {
		s.cutToSize(s.parts[to-1].end)
		return
	}
	s.cutBetweenSections(from, best)
	s.cutBetweenSections(best, to)
}

// mayStartChunk reports whether parts[from:to] may be cut at a section that starts with part i.
func (s *splitter) mayStartChunk(from, i, to int) bool {
	if !s.parts[i].StartsSection() || s.isTiedToPrevious(i) {
		return false
	}
	first, cut, last := &s.parts[from], &s.parts[i], &s.parts[to-1]
	before, after := cut.textBefore-first.textBefore, last.textBefore+last.textLength-cut.textBefore
	if min(before, after) >= s.tiny {
		return true
	}
	// A tiny chunk does less harm than a cut through a section that would fit.
	return s.fits(first.start, cut.start) && s.fits(cut.start, last.end) && !s.fits(first.start, last.end)
}

// isTiedToPrevious reports whether a part is what the heading or label before it
// announces. Several terms in a row may share one description.
func (s *splitter) isTiedToPrevious(i int) bool {
	previous, part := &s.parts[i-1], &s.parts[i]
	switch previous.Kind {
	case document.PartHeading:
		return !part.StartsSection() || part.Level > previous.Level
	case document.PartLabel:
		return part.Kind != document.PartHeading && (!part.StartsSection() || part.Level >= previous.Level)
	default:
		return false
	}
}

// compareHeadings orders two parts by how good a place to cut they are, the better first.
func (s *splitter) compareHeadings(i, j, middle int) int {
	a, b := &s.parts[i], &s.parts[j]
	distance := func(i int) int { return max(i-middle, middle-i) } // which keeps the recursion shallow
	return cmp.Or(
		cmp.Compare(a.Level, b.Level),
		cmp.Compare(xxh3.HashString(a.Text), xxh3.HashString(b.Text)),
		cmp.Compare(distance(i), distance(j)))
}
