package dedup

import "fmt"

// rankTolerance is the relative difference below which two ranks tie. It is
// above the error of the solver and of ranks that were left unwritten.
const rankTolerance = 5e-4

// Member is a page as an election sees it.
type Member struct {
	ID       int64
	Arrival  int64   // lower for a page that was first fetched earlier
	Rank     float64 // its own PageRank; 0 if not ranked yet
	NoIndex  bool
	Declared int64 // the other member that its rel=canonical names, or 0
	Failing  bool  // its latest visit failed
	Lost     bool  // its visits have been failing for long
}

// Margins are how far a challenger's rank must exceed the canonical's.
type Margins struct {
	Ratio  float64
	Margin float64
}

// Bar returns the rank that a challenger must exceed to unseat a canonical of the given rank.
func (m Margins) Bar(canonicalRank float64) float64 {
	return max(canonicalRank*m.Ratio, canonicalRank+m.Margin)
}

// Elect returns the canonical of a class, given its present one and its other
// members. If that is a new one, reason says why in plain words.
func (m Margins) Elect(canonical Member, others []Member) (winner Member, reason string) {
	var willing []Member
	for _, other := range others {
		if !other.Failing && other.reluctance() <= canonical.reluctance() {
			willing = append(willing, other)
		}
	}
	if len(willing) == 0 {
		return canonical, ""
	}
	best := Heir(willing)
	switch {
	case best.reluctance() < canonical.reluctance():
		return m.standIn(canonical, best, willing), canonical.excuse()
	case m.unseats(best, canonical):
		return best, fmt.Sprintf("its PageRank %.4g is above %.4g, the bar for a canonical with %.4g",
			best.Rank, m.Bar(canonical.Rank), canonical.Rank)
	}
	return canonical, ""
}

// Heir returns the member that takes over a class whose canonical has left:
// the best-ranked of those most willing, and of equals the first fetched.
// There must be at least one member.
func Heir(members []Member) Member {
	top := members[0]
	for _, member := range members[1:] {
		if member.reluctance() < top.reluctance() || member.reluctance() == top.reluctance() && member.Rank > top.Rank {
			top = member
		}
	}
	heir := top
	for _, member := range members {
		tied := member.reluctance() == top.reluctance() && member.Rank >= top.Rank*(1-rankTolerance)
		if tied && member.Arrival < heir.Arrival {
			heir = member
		}
	}
	return heir
}

// standIn picks who replaces a canonical that steps aside. The page that it
// names has the advantage that a canonical has.
func (m Margins) standIn(canonical, best Member, willing []Member) Member {
	for _, named := range willing {
		if named.ID == canonical.Declared && named.reluctance() == best.reluctance() && !m.unseats(best, named) {
			return named
		}
	}
	return best
}

// unseats is the test on rank. An unranked page is unknown rather than poor,
// so it neither wins nor loses.
func (m Margins) unseats(challenger, canonical Member) bool {
	return canonical.Rank > 0 && challenger.Rank > m.Bar(canonical.Rank)
}

// reluctance orders the reasons to step aside. A noindex canonical hides the
// whole class from the documents, so anything else is better.
func (p Member) reluctance() int {
	switch {
	case p.NoIndex:
		return 3
	case p.Lost:
		return 2
	case p.Declared != 0:
		return 1
	}
	return 0
}

func (p Member) excuse() string {
	switch {
	case p.NoIndex:
		return "the canonical is noindex"
	case p.Lost:
		return "the canonical keeps failing"
	}
	return "the canonical names another member in rel=canonical"
}
