package outage

import (
	"math"
	"slices"
	"time"
)

const (
	// smallSite is the number of documents below which most may well go at once.
	smallSite = 10

	// A sample grows in steps until its result is this many standard errors from
	// the dividing line, or until it is full.
	confidence = 2.5
	sampleStep = 8
	maxSample  = 64
)

// IsMost reports whether it is an outage if some of a site's documents, or of a crawl's, lose their content at once.
func IsMost(lost, documents int) bool { return lost >= most(documents) }

func most(documents int) int {
	if documents < smallSite {
		return max(documents, 2)
	}
	return documents/2 + 1
}

// sample estimates whether most documents lose their content. Those in doubt
// are known already, so its witnesses are drawn from the others.
type sample struct {
	documents int
	doubts    []*answer
	since     time.Time // an earlier answer may be from before the trouble

	witnesses []int64 // in random order
	called    int     // how many of them are wanted so far
	seed      int64   // a witness that is called for its own sake
	answers   map[int64]*answer
}

func (g *Guard) drawSample(q *inquiry) *sample {
	s := &sample{answers: map[int64]*answer{}}
	tested := map[int64]bool{}
	for _, d := range q.doubts {
		if d.fate == redirected {
			continue
		}
		s.doubts, tested[d.page.ID] = append(s.doubts, d), true
		if d.end.After(s.since) {
			s.since = d.end
		}
	}
	// If pages redirect out of the crawl, their seed may show that the whole site has moved there.
	if q != g.crawl && slices.ContainsFunc(s.doubts, func(d *answer) bool { return d.outOfScope }) {
		s.seed = g.seedOf(q)
	}
	if s.seed != 0 && !tested[s.seed] {
		s.witnesses, s.called, tested[s.seed] = []int64{s.seed}, 1, true
	}
	var pages []int64
	s.documents, pages = g.randomDocuments(q)
	pages = slices.DeleteFunc(pages, func(page int64) bool { return tested[page] })
	s.witnesses = append(s.witnesses, pages[:min(len(pages), maxSample)]...)
	return s
}

// askForWitnesses reports whether any answer that the sample wants is still to come.
func (g *Guard) askForWitnesses(q *inquiry) (waiting bool) {
	s := q.sample
	for _, page := range s.witnesses[:s.called] {
		switch {
		case s.answers[page] != nil:
		case g.doubts[page] != nil && g.doubts[page].fate == redirected:
			waiting = true
		case g.doubts[page] != nil:
			s.answers[page] = g.doubts[page]
		case !g.canAsk(q, page):
		case page == s.seed:
			g.ask(page)
			waiting = true
		default:
			g.askEarly(page)
			waiting = true
		}
	}
	return waiting
}

func (s *sample) record(a *answer) {
	if !a.start.Before(s.since) && slices.Contains(s.witnesses, a.page.ID) {
		s.answers[a.page.ID] = a
	}
}

// grow calls more witnesses. On a small site, one that is sound is enough.
func (s *sample) grow() {
	step := sampleStep
	if s.documents < smallSite {
		step = 1
	}
	s.called = min(s.called+step, len(s.witnesses))
}

// testimony returns the answers of the witnesses that have been called.
func (s *sample) testimony() (answers []*answer) {
	for _, page := range s.witnesses[:s.called] {
		a := s.answers[page]
		if a != nil {
			answers = append(answers, a)
		}
	}
	return answers
}

// count is the fates of some documents. One that is neither lost nor sound has a
// new text, which the next answer may show to be a holding page.
type count struct{ all, lost, sound int }

func countFates(answers []*answer) (c count) {
	for _, a := range answers {
		if !a.had.document {
			continue
		}
		c.all++
		if a.fate == Lost {
			c.lost++
		} else if a.fate == Kept || a.routine {
			c.sound++
		}
	}
	return c
}

// verdict is not final while more witnesses could overturn it.
func (s *sample) verdict() (isOutage, final bool) {
	known, drawn, needed := countFates(s.doubts), countFates(s.testimony()), most(s.documents)
	switch {
	case known.lost+drawn.lost >= needed:
		return true, true
	case s.documents-known.sound-drawn.sound < needed:
		return false, true
	case s.documents < smallSite || drawn.all == 0:
		return false, s.called == len(s.witnesses)
	}
	// The line is the share of the other documents that would make a majority.
	n := float64(drawn.all)
	line := min((float64(needed-known.lost)-0.5)/float64(max(s.documents-known.all, 1)), 1)
	margin := confidence * math.Sqrt(line*(1-line)/n)
	lost, unsound := float64(drawn.lost)/n, 1-float64(drawn.sound)/n
	isClear := lost > line+margin || unsound < line-margin
	return lost > line, s.called == len(s.witnesses) || (isClear && drawn.all >= sampleStep)
}
