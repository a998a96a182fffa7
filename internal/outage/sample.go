package outage

import (
	"math"
	"slices"
)

const (
	// A sample grows in steps until its result is this many standard errors from
	// the dividing line, or until it is full.
	confidence = 2.5
	sampleStep = 8
	maxSample  = 64
)

// sample estimates whether most documents of a site are affected. The suspects
// are known already, so it is drawn from the other documents.
type sample struct {
	documents int        // of the site
	suspects  []*suspect // those that it began with
	drawn     []int64    // at random, and not yet asked for
	awaited   []int64
	answers   []*suspect
}

// next returns the pages whose answers are wanted now.
func (s *sample) next() []int64 {
	if len(s.awaited) == 0 {
		n := min(len(s.drawn), sampleStep)
		s.awaited, s.drawn = s.drawn[:n:n], s.drawn[n:]
	}
	return s.awaited
}

func (s *sample) record(answer *suspect) {
	if i := slices.Index(s.awaited, answer.Page); i >= 0 {
		s.awaited, s.answers = slices.Delete(s.awaited, i, i+1), append(s.answers, answer)
	}
}

// verdict returns the answer that most documents give if that is an outage, and
// nil if it is none. It is not final while more answers could overturn it.
func (s *sample) verdict() (typical *suspect, final bool) {
	common := commonestGroup(s.suspects, s.answers)
	count := func(answers []*suspect) (documents, affected int) {
		for _, a := range answers {
			if !a.document {
				continue
			}
			if documents++; a.lacksContent() || a.group != nil && a.group == common {
				if affected++; typical == nil || affected == 2 { // the first may be a front page with a notice of its own
					typical = a
				}
			}
		}
		return documents, affected
	}
	asked, affected := count(s.answers)
	suspects, known := count(s.suspects)

	share, final := 0.0, true
	rest := float64(s.documents - suspects)
	line := (float64(s.documents)/2 - float64(known)) / max(rest, 1) // the share of the rest that would make a majority
	if asked > 0 {
		share = float64(affected) / float64(asked)
	}
	if len(s.drawn)+len(s.awaited) > 0 && line >= 0 && line < 1 {
		final = asked >= sampleStep && math.Abs(share-line) > confidence*math.Sqrt(line*(1-line)/float64(asked))
	}
	if share <= line {
		return nil, final
	}
	return typical, final
}

// commonestGroup returns the text or target that most answers share, or nil. Pages
// that merge into several places are news, so only one place counts.
func commonestGroup(lists ...[]*suspect) (commonest *group) {
	sizes := map[*group]int{}
	for _, answers := range lists {
		for _, a := range answers {
			if a.group == nil {
				continue
			}
			if sizes[a.group]++; sizes[a.group] > sizes[commonest] {
				commonest = a.group
			}
		}
	}
	return commonest
}
