package dedup

import "slices"

// Member is a page as an election sees it.
type Member struct {
	ID      int64
	Arrival int64  // lower for a page that was first fetched earlier
	Domain  string // the registrable one

	Rank       float64 // its own PageRank; 0 if not ranked yet
	DomainRank float64 // 0 if not ranked yet, which counts as the mean of 1

	// Preference is 1 if the first of the user's patterns matches its URL, 2 for the second, and 0 for none.
	Preference int

	NoIndex    bool
	Failing    bool  // its latest visit failed
	Lost       bool  // its visits have been failing for long
	OutOfScope bool  // it is no longer fetched
	Declared   int64 // the other member that its rel=canonical names, or 0

	File        bool // it is not HTML
	Alternate   Alternate
	NamesItself bool // in its rel=canonical
}

// Alternate is a page's place among the hreflang alternates of one text.
type Alternate uint8

// The places.
const (
	NoAlternate   Alternate = iota // it has no hreflang tags
	OtherLanguage                  // it stands in for a translation
	OwnLanguage                    // its hreflang is the language of its content
	XDefault
)

// A rule decides between members whatever their ranks: those with the lowest drawback stay in the election.
type rule struct {
	drawback func(Member) int
	reason   string // why the others yield, in words that can follow "it"
}

// unaffected is the drawback of a member that a rule does not cover. It neither yields nor makes another yield.
const unaffected = -1

// rulesForAll are the first that decide, in this order.
func rulesForAll() []rule {
	return []rule{
		{placeInPreference, "comes after another member in dedup.prefer"},
		// A noindex canonical is the worst, since it hides its whole class from the documents.
		{func(m Member) int { return oneIf(m.NoIndex) }, "is noindex"},
		{func(m Member) int { return oneIf(m.Lost) }, "keeps failing"},
		{func(m Member) int { return oneIf(m.OutOfScope) }, "is out of scope, and no longer fetched"},
		{func(m Member) int { return oneIf(m.Declared != 0) }, "names another member in rel=canonical"},
	}
}

// rulesWithinDomain come next. They go by what a site says for itself, so they never count against another site.
func rulesWithinDomain() []rule {
	return []rule{
		{func(m Member) int { return oneIf(m.File) }, "is a file, and another member is HTML"},
		{belowAlternate(XDefault), "is an hreflang alternate, and another member is the x-default"},
		{belowAlternate(OwnLanguage), "is an hreflang alternate, and another member is the one for the language of their text"},
		{func(m Member) int { return oneIf(!m.NamesItself) }, "does not name itself in rel=canonical, and another member does"},
	}
}

func placeInPreference(m Member) int {
	const last = 1 << 30
	if m.Preference == 0 || m.NoIndex || m.Lost {
		return last
	}
	return m.Preference
}

func belowAlternate(place Alternate) func(Member) int {
	return func(m Member) int {
		if m.Alternate == NoAlternate {
			return unaffected
		}
		return oneIf(m.Alternate < place)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// A contest is a class's members once the rules have been applied.
type contest struct {
	// finalists are those between which rank decides.
	finalists []Member
	// yields says, by their ids, why the others are out.
	yields map[int64]string
}

func newContest(members []Member) contest {
	c := contest{finalists: slices.Clone(members), yields: map[int64]string{}}
	for _, r := range rulesForAll() {
		c.apply(r, func(Member) string { return "" })
	}
	for _, r := range rulesWithinDomain() {
		c.apply(r, func(m Member) string { return m.Domain })
	}
	return c
}

// apply keeps, in each group of the finalists, those that a rule prefers.
func (c *contest) apply(r rule, groupOf func(Member) string) {
	lowest := map[string]int{}
	for _, m := range c.finalists {
		drawback := r.drawback(m)
		least, found := lowest[groupOf(m)]
		if drawback != unaffected && (!found || drawback < least) {
			lowest[groupOf(m)] = drawback
		}
	}
	c.finalists = slices.DeleteFunc(c.finalists, func(m Member) bool {
		if r.drawback(m) <= lowest[groupOf(m)] {
			return false
		}
		c.yields[m.ID] = r.reason
		return true
	})
}

// Finalists returns the members between which rank decides: those that yield to no other.
func Finalists(members []Member) []Member { return newContest(members).finalists }
