package outage

import (
	"math/rand/v2"
	"testing"
)

func TestIsMost(t *testing.T) {
	for _, c := range []struct {
		lost, documents int
		want            bool
	}{{1, 1, false}, {2, 2, true}, {8, 9, false}, {9, 9, true}, {5, 10, false}, {6, 10, true}, {50, 101, false}, {51, 101, true}} {
		if got := IsMost(c.lost, c.documents); got != c.want {
			t.Errorf("%d of %d: got %v", c.lost, c.documents, got)
		}
	}
}

// runSample samples a site of which one document is known to be lost, and says how many witnesses that took.
func runSample(random *rand.Rand, documents, lost int) (isOutage bool, witnesses int) {
	withFate := func(fate Fate) *answer { return &answer{effect: effect{fate: fate}, had: stored{document: true}} }
	s := &sample{documents: documents, doubts: []*answer{withFate(Lost)}, answers: map[int64]*answer{}}
	for _, page := range random.Perm(documents - 1)[:min(documents-1, maxSample)] {
		s.witnesses, s.answers[int64(page)] = append(s.witnesses, int64(page)), withFate(Kept)
		if page < lost-1 {
			s.answers[int64(page)].fate = Lost
		}
	}
	for {
		isOutage, final := s.verdict()
		if final {
			return isOutage, s.called
		}
		s.grow()
	}
}

func TestASampleIsRightAndSmallUnlessTheShareIsNearAHalf(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct{ documents, lost, mostWitnesses int }{
		{1, 1, 0},
		{2, 2, 1},
		{9, 1, 1},
		{9, 8, 8},
		{9, 9, 8},
		{20, 5, 19},
		{20, 16, 19},
		{1000, 1, 8},
		{1000, 250, 64},
		{1000, 750, 64},
		{1000, 1000, 8},
	} {
		for range 100 {
			isOutage, witnesses := runSample(random, c.documents, c.lost)
			if isOutage != IsMost(c.lost, c.documents) || witnesses > c.mostWitnesses {
				t.Fatalf("%+v: outage %v after %d witnesses", c, isOutage, witnesses)
			}
		}
	}
}
