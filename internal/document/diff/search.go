package diff

import "github.com/aymanbagabas/go-udiff/lcs"

const (
	// lcsEdits is how many edits one search of package lcs finds. It reports all
	// that lies between the first and the last of them as one difference.
	lcsEdits = 100
	// maxSteps bounds the work of one comparison to about a second. What is left
	// then is shown as removed and added whole, which is coarse but still true.
	maxSteps = 100_000_000
	// stepsPerToken is what it costs to cut a token from a text and compare it.
	stepsPerToken = 10
)

// A searcher finds differences within a budget of steps.
type searcher struct{ steps int }

// differences returns what turns a into b, in order.
func (s *searcher) differences(a, b []string) []lcs.Diff {
	s.steps -= stepsPerToken * (len(a) + len(b))
	return s.appendDifferences(nil, a, b, lcs.Diff{End: len(a), ReplEnd: len(b)})
}

// appendDifferences searches a stretch of both lists, and again within each difference that it finds.
func (s *searcher) appendDifferences(all []lcs.Diff, a, b []string, within lcs.Diff) []lcs.Diff {
	edits := 0
	found := lcs.DiffLines(a[within.Start:within.End], b[within.ReplStart:within.ReplEnd])
	for _, d := range found {
		edits += d.End - d.Start + d.ReplEnd - d.ReplStart
	}
	s.steps -= min(edits, lcsEdits) * min(edits, lcsEdits)
	for _, d := range found {
		d = lcs.Diff{
			Start: within.Start + d.Start, End: within.Start + d.End,
			ReplStart: within.ReplStart + d.ReplStart, ReplEnd: within.ReplStart + d.ReplEnd,
		}
		isOneSided := d.Start == d.End || d.ReplStart == d.ReplEnd
		isExact := isOneSided || edits < lcsEdits
		cannotGoOn := d == within || s.steps <= 0
		if isExact || cannotGoOn {
			all = append(all, d)
		} else {
			all = s.appendDifferences(all, a, b, d)
		}
	}
	return all
}
