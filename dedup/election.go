package dedup

import "fmt"

// rankTolerance is the relative difference below which two ranks tie. It is
// above the error of the solver and of stored ranks, which are not updated for tiny changes.
const rankTolerance = 5e-4

// Member is a page as an election sees it.
type Member struct {
	ID          int64
	Arrival     int64   // lower for a page that was first fetched earlier
	Rank        float64 // its own PageRank; 0 if not ranked yet
	NoIndex     bool
	Declared    int64 // the other member that its rel=canonical names, or 0
	Failing     bool  // its latest visit failed
	Lost        bool  // its visits have been failing for long
	NamesItself bool  // in its rel=canonical
	File        bool  // it is not HTML
}

// Margins are how far a challenger's rank must exceed the canonical's.
type Margins struct {
	Ratio  float64
	Margin float64
}

// Bar returns the rank that a challenger must exceed to replace a canonical of the given rank.
func (m Margins) Bar(canonicalRank float64) float64 {
	return max(canonicalRank*m.Ratio, canonicalRank+m.Margin)
}

// Elect returns the canonical of a class, given its present one and its other
// members. If that is a new one, reason says why in plain words.
//
// A member that yields to another (see YieldsTo) loses to it whatever their
// ranks. Between the rest, a challenger needs a rank above the Bar.
func (m Margins) Elect(canonical Member, others []Member) (winner Member, reason string) {
	var candidates []Member
	for _, other := range others {
		if !other.Failing && other.drawbacks() <= canonical.drawbacks() {
			candidates = append(candidates, other)
		}
	}
	if len(candidates) == 0 {
		return canonical, ""
	}
	best := Heir(candidates)
	switch {
	case best.drawbacks() < canonical.drawbacks():
		return m.replacement(canonical, best, candidates), "the canonical " + canonical.YieldsTo(best)
	case m.outranks(best, canonical):
		return best, fmt.Sprintf("its PageRank %.4g is above %.4g, the bar for a canonical with %.4g",
			best.Rank, m.Bar(canonical.Rank), canonical.Rank)
	}
	return canonical, ""
}

// Heir returns the member that takes over a class whose canonical has left:
// the best-ranked of those that yield to no other, and of equals the first
// fetched. There must be at least one member.
func Heir(members []Member) Member {
	top := members[0]
	for _, member := range members[1:] {
		if member.drawbacks() < top.drawbacks() || member.drawbacks() == top.drawbacks() && member.Rank > top.Rank {
			top = member
		}
	}
	heir := top
	for _, member := range members {
		tied := member.drawbacks() == top.drawbacks() && member.Rank >= top.Rank*(1-rankTolerance)
		if tied && member.Arrival < heir.Arrival {
			heir = member
		}
	}
	return heir
}

// replacement picks the successor of a canonical that yields. The page that it
// names in rel=canonical wins unless another clears the Bar against that page.
func (m Margins) replacement(canonical, best Member, candidates []Member) Member {
	for _, named := range candidates {
		if named.ID == canonical.Declared && named.drawbacks() == best.drawbacks() && !m.outranks(best, named) {
			return named
		}
	}
	return best
}

// outranks reports whether a challenger clears the Bar. A page that has not been
// ranked yet neither wins nor loses, since its rank is unknown rather than low.
func (m Margins) outranks(challenger, canonical Member) bool {
	return canonical.Rank > 0 && challenger.Rank > m.Bar(canonical.Rank)
}
