package dedup

import (
	"cmp"
	"fmt"
	"slices"
)

// rankTolerance is the relative difference below which two ranks tie. It is
// above the error of the solver and of stored ranks, which are not updated for tiny changes.
const rankTolerance = 5e-4

// Margins are how far a challenger's rank must exceed the canonical's.
type Margins struct {
	Ratio  float64
	Margin float64
}

// Bar returns the rank that a challenger must exceed to replace a canonical of the given rank.
func (m Margins) Bar(canonicalRank float64) float64 {
	return max(canonicalRank*m.Ratio, canonicalRank+m.Margin)
}

// BarFor returns the PageRank that one challenger must exceed. Between two domains, each
// page's is first multiplied by its domain's rank. It is 0 while the canonical has no rank.
func (m Margins) BarFor(challenger, canonical Member) float64 {
	switch {
	case canonical.Rank == 0:
		return 0
	case challenger.Domain == canonical.Domain:
		return m.Bar(canonical.Rank)
	}
	return m.Bar(canonical.weightedRank()) / challenger.domainRank()
}

// Elect returns the canonical of a class, given its present one and its other
// members. If that is a new one, reason says why in plain words.
//
// The rules of member.go come first. Between the members that they leave, a
// challenger needs a rank above the bar: first within the canonical's domain, and then from another.
func (m Margins) Elect(canonical Member, others []Member) (winner Member, reason string) {
	c := contestFor(canonical, others)
	winner = canonical
	whyItYields := c.yields[canonical.ID]
	if whyItYields != "" {
		var whyThisOne string
		winner, whyThisOne = c.successorOf(canonical)
		reason = SuccessionReason("the canonical "+whyItYields, whyThisOne)
	}
	bestAtHome, _ := bestRanked(inDomain(c.finalists, winner.Domain))
	bestOfAll, _ := bestRanked(c.finalists)
	for _, challenger := range []Member{bestAtHome, bestOfAll} {
		if !m.outranks(challenger, winner) {
			continue
		}
		reason = m.describeWin(challenger, winner)
		if whyItYields != "" {
			reason = SuccessionReason("the canonical "+whyItYields, "has clearly the highest rank")
		}
		winner = challenger
	}
	return winner, reason
}

// Yields says why each member that cannot take over, whatever its rank, steps
// aside. The keys are ids, and the reasons are words that can follow "it".
func Yields(canonical Member, others []Member) map[int64]string {
	yields := contestFor(canonical, others).yields
	for _, other := range others {
		switch {
		case mayChallenge(other, canonical):
		case other.Lost:
			yields[other.ID] = "keeps failing"
		default:
			yields[other.ID] = "failed at its last visit"
		}
	}
	return yields
}

// Heir returns the member that takes over a class whose canonical has left: the
// best-ranked of those that yield to no other, and of equals the first fetched.
// why can follow "it", and is empty if there was no choice. There must be at least one member.
func Heir(members []Member) (heir Member, why string) {
	c := newContest(members)
	heir, why = bestRanked(c.finalists)
	if why == "" && len(members) > 1 {
		why = "is the only one that does not step aside"
	}
	return heir, why
}

// SuccessionReason joins why a canonical has lost its place with why its successor, as [Heir] says it, has got it.
func SuccessionReason(whyLost, whyThisOne string) string {
	if whyThisOne == "" {
		return whyLost
	}
	return whyLost + "; of the others, this one " + whyThisOne
}

func contestFor(canonical Member, others []Member) contest {
	members := []Member{canonical}
	for _, other := range others {
		if mayChallenge(other, canonical) {
			members = append(members, other)
		}
	}
	return newContest(members)
}

// mayChallenge keeps out a page whose last visit failed, unless the class would be left without a document.
func mayChallenge(challenger, canonical Member) bool {
	return !challenger.Failing || (canonical.NoIndex && !challenger.NoIndex)
}

// successorOf picks who stands in the place of a canonical that yields: the page that
// it names, or else the best of its own domain, or else the best of all.
func (c contest) successorOf(canonical Member) (successor Member, why string) {
	for _, named := range c.finalists {
		if named.ID == canonical.Declared {
			return named, ""
		}
	}
	atHome := inDomain(c.finalists, canonical.Domain)
	if len(atHome) > 0 {
		return bestRanked(atHome)
	}
	return bestRanked(c.finalists)
}

func inDomain(members []Member, domain string) []Member {
	return slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.Domain != domain })
}

// bestRanked returns the member of the highest rank, and of equals the first
// fetched. why can follow "it", and is empty if there is only one.
func bestRanked(members []Member) (best Member, why string) {
	if len(members) == 1 {
		return members[0], ""
	}
	byRank := func(a, b Member) int { return cmp.Compare(a.weightedRank(), b.weightedRank()) }
	top := slices.MaxFunc(members, byRank).weightedRank()
	var tied, lower []Member
	for _, m := range members {
		if m.weightedRank() >= top*(1-rankTolerance) {
			tied = append(tied, m)
		} else {
			lower = append(lower, m)
		}
	}
	if len(tied) > 1 {
		return slices.MinFunc(tied, func(a, b Member) int { return cmp.Compare(a.Arrival, b.Arrival) }),
			"was fetched first, and none ranks higher"
	}
	best, next := tied[0], slices.MaxFunc(lower, byRank)
	if WeighsDomains(best, next) {
		return best, fmt.Sprintf("has the highest PageRank times its domain's rank, %s against %s", best.Product(), next.Product())
	}
	return best, fmt.Sprintf("has the highest PageRank, %.4g against %.4g", best.Rank, next.Rank)
}

// outranks reports whether a challenger clears the bar. A page that has not been
// ranked yet neither wins nor loses, since its rank is unknown rather than low.
func (m Margins) outranks(challenger, canonical Member) bool {
	return canonical.Rank > 0 && challenger.Rank > m.BarFor(challenger, canonical)
}

func (m Margins) describeWin(challenger, canonical Member) string {
	if WeighsDomains(challenger, canonical) {
		return fmt.Sprintf("its PageRank times its domain's rank, %s, is above %.4g, the bar for a canonical with %s",
			challenger.Product(), m.Bar(canonical.weightedRank()), canonical.Product())
	}
	return fmt.Sprintf("its PageRank %.4g is above %.4g, the bar for a canonical with %.4g",
		challenger.Rank, m.Bar(canonical.Rank), canonical.Rank)
}

// WeighsDomains reports whether the ranks of two members' domains make a difference between them.
func WeighsDomains(a, b Member) bool {
	isMean := func(rank float64) bool { return rank > 1-rankTolerance && rank < 1+rankTolerance }
	bothAreMean := isMean(a.domainRank()) && isMean(b.domainRank())
	return a.Domain != b.Domain && !bothAreMean
}

func (m Member) domainRank() float64 { return cmp.Or(m.DomainRank, 1) }

func (m Member) weightedRank() float64 { return m.Rank * m.domainRank() }

// Product spells out the member's PageRank times its domain's rank.
func (m Member) Product() string {
	return fmt.Sprintf("%.3g × %.3g = %.3g", m.Rank, m.domainRank(), m.weightedRank())
}
