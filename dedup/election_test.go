package dedup

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestElect(t *testing.T) {
	margins := Margins{Ratio: 1.25, Margin: 0.1}
	for _, tt := range []struct {
		name      string
		canonical Member
		others    []Member // get the ids 2, 3 and so on
		want      int64
	}{
		{"alone", Member{NoIndex: true}, nil, 1},
		{"a lower rank", Member{Rank: 1}, []Member{{Rank: 0.5}}, 1},
		{"a slightly higher rank", Member{Rank: 1}, []Member{{Rank: 1.2}}, 1},
		{"just at the bar", Member{Rank: 1}, []Member{{Rank: 1.25}}, 1},
		{"a clearly higher rank", Member{Rank: 1}, []Member{{Rank: 1.3}, {Rank: 2}}, 3},
		{"the ratio without the margin", Member{Rank: 0.1}, []Member{{Rank: 0.19}}, 1},
		{"an unranked canonical", Member{}, []Member{{Rank: 9}}, 1},
		{"a challenger that is noindex", Member{Rank: 1}, []Member{{Rank: 9, NoIndex: true}}, 1},
		{"a challenger that names the canonical", Member{Rank: 1}, []Member{{Rank: 9, Declared: 1}, {Rank: 2}}, 3},
		{"a challenger that is failing", Member{Rank: 1}, []Member{{Rank: 9, Failing: true}}, 1},
		{"one failure of the canonical", Member{Rank: 1, Failing: true}, []Member{{Rank: 1}}, 1},
		{"a lost canonical", Member{Rank: 9, Failing: true, Lost: true}, []Member{{Rank: 1}}, 2},
		{"all failing", Member{Failing: true, Lost: true}, []Member{{Failing: true}}, 1},
		{"a noindex canonical", Member{Rank: 9, NoIndex: true}, []Member{{}}, 2},
		{"the named page before its equals", Member{Declared: 3}, []Member{{Rank: 1.1}, {Rank: 1}}, 3},
		{"but not before a clear winner", Member{Declared: 3}, []Member{{Rank: 2}, {Rank: 1}}, 2},
		{"naming each other", Member{Rank: 1, Declared: 2}, []Member{{Rank: 1, Declared: 1}}, 1},
		{"naming a noindex page", Member{Declared: 2}, []Member{{NoIndex: true}}, 1},
		{"HTML against a file", Member{Rank: 9, File: true, NamesItself: true}, []Member{{Rank: 1}}, 2},
		{"a file against HTML", Member{Rank: 1}, []Member{{Rank: 9, File: true}}, 1},
		{"a file that the page names", Member{Rank: 9, Declared: 2}, []Member{{Rank: 1, File: true}}, 2},
		{"naming itself against naming nothing", Member{Rank: 9}, []Member{{Rank: 5}, {NamesItself: true}}, 3},
		{"naming nothing against naming itself", Member{Rank: 1, NamesItself: true}, []Member{{Rank: 9}}, 1},
		{"both naming themselves", Member{Rank: 1, NamesItself: true}, []Member{{Rank: 9, NamesItself: true}}, 2},
		{"naming itself, but noindex", Member{Rank: 9, NamesItself: true, NoIndex: true}, []Member{{Rank: 1, File: true}}, 2},
		{"a failing page against a noindex one", Member{NoIndex: true}, []Member{{Failing: true}}, 2},
		{"out of scope", Member{Rank: 9, OutOfScope: true}, []Member{{Rank: 1}}, 2},

		{"a preferred page", Member{Rank: 9}, []Member{{Rank: 1, Preference: 2, Declared: 1, Domain: "b"}}, 2},
		{"the earlier pattern", Member{Rank: 9, Preference: 2}, []Member{{Preference: 3}, {Preference: 1}}, 3},
		{"preferred, but noindex", Member{Preference: 1, NoIndex: true}, []Member{{}}, 2},
		{"preferred, but lost", Member{Preference: 1, Lost: true, Failing: true}, []Member{{}}, 2},

		{"the x-default", Member{Rank: 9, Alternate: OwnLanguage, NamesItself: true}, []Member{{Alternate: XDefault}}, 2},
		{"the text's language", Member{Rank: 9, Alternate: OtherLanguage}, []Member{{Alternate: OwnLanguage}}, 2},
		{"an alternate against a page without any", Member{Alternate: OtherLanguage}, []Member{{}}, 1},
		{"a page without any against an alternate", Member{}, []Member{{Alternate: XDefault}}, 1},

		{"another site naming itself", Member{Rank: 4}, []Member{{Rank: 1, NamesItself: true, Domain: "b"}}, 1},
		{"another site's HTML", Member{Rank: 4, File: true}, []Member{{Rank: 1, Domain: "b"}}, 1},
		{"another site's x-default", Member{Alternate: OtherLanguage}, []Member{{Alternate: XDefault, Domain: "b"}}, 1},
		{"naming another site", Member{Rank: 9, Declared: 2}, []Member{{Rank: 1, Domain: "b"}}, 2},
		{"a cited site", Member{Rank: 2, DomainRank: 0.5}, []Member{{Rank: 1, DomainRank: 3, Domain: "b"}}, 2},
		{"a site that nobody cites", Member{Rank: 1, DomainRank: 3}, []Member{{Rank: 4, DomainRank: 0.5, Domain: "b"}}, 1},
		{"a slightly better site", Member{Rank: 1, DomainRank: 1}, []Member{{Rank: 1, DomainRank: 1.2, Domain: "b"}}, 1},
		{"no weight within a domain", Member{Rank: 0.1, DomainRank: 9}, []Member{{Rank: 0.19, DomainRank: 9}}, 1},
		{"a site stands with its best member", Member{Rank: 2}, []Member{{Rank: 9, Domain: "b"}, {Rank: 1, NamesItself: true, Domain: "b"}}, 1},
		{"which another site may beat", Member{Rank: 9}, []Member{{Rank: 1, NamesItself: true}, {Rank: 3, Domain: "b"}}, 3},
	} {
		tt.canonical.ID = 1
		for i := range tt.others {
			tt.others[i].ID, tt.others[i].Arrival = int64(i+2), int64(i+2)
		}
		winner, reason := margins.Elect(tt.canonical, tt.others)
		if winner.ID != tt.want || (reason == "") != (tt.want == 1) {
			t.Errorf("%s: %d won (%q), want %d", tt.name, winner.ID, reason, tt.want)
		}
	}
}

func TestHeirIsTheBestRankedAndThenTheFirstFetched(t *testing.T) {
	members := []Member{
		{ID: 1, Arrival: 1, Rank: 9, NoIndex: true},
		{ID: 2, Arrival: 2, Rank: 0.9},
		{ID: 3, Arrival: 4, Rank: 1.00001},
		{ID: 4, Arrival: 3, Rank: 1},
	}
	if heir, why := Heir(members); heir.ID != 4 || !strings.Contains(why, "fetched first") {
		t.Errorf("%d inherits as it %s, want 4", heir.ID, why)
	}
}

func TestReasonsNameWhatDecided(t *testing.T) {
	for want, members := range map[string][]Member{
		"the canonical is noindex":                            {{NoIndex: true, File: true}, {Declared: 9}},
		"the canonical is a file, and another member is HTML": {{NoIndex: true, File: true}, {NoIndex: true}},
		"the canonical comes after another member in dedup.prefer; of the others, this one was fetched first, and none ranks higher": {
			{}, {Preference: 1}, {Preference: 1},
		},
		"the canonical keeps failing; of the others, this one has the highest PageRank, 1.1 against 1": {{Lost: true}, {Rank: 1}, {Rank: 1.1}},
		"its PageRank 2 is above 1.25, the bar for a canonical with 1":                                 {{Rank: 1}, {Rank: 2, Domain: "b"}},
		"its PageRank times its domain's rank, 1 × 3 = 3, is above 1.25, the bar for a canonical with 2 × 0.5 = 1": {
			{Rank: 2, DomainRank: 0.5}, {Rank: 1, DomainRank: 3, Domain: "b"},
		},
	} {
		for i := range members {
			members[i].ID, members[i].Arrival = int64(i+1), int64(i+1)
		}
		if _, got := (Margins{Ratio: 1.25, Margin: 0.1}).Elect(members[0], members[1:]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASecondElectionChangesNothing(t *testing.T) {
	margins, random := Margins{Ratio: 1.25, Margin: 0.1}, rand.New(rand.NewPCG(1, 1))
	sometimes := func() bool { return random.IntN(5) == 0 }
	for range 20_000 {
		domainRanks := []float64{0.2, 1, 10}
		members := make([]Member, 2+random.IntN(5))
		for i := range members {
			domain := random.IntN(len(domainRanks))
			members[i] = Member{
				ID: int64(i + 1), Arrival: int64(i + 1), Domain: strconv.Itoa(domain), DomainRank: domainRanks[domain],
				Rank: 0.05 + 2*random.Float64()*random.Float64(), Preference: oneIf(sometimes()), Alternate: Alternate(random.IntN(4)),
				NoIndex: sometimes(), OutOfScope: sometimes(), File: sometimes(), NamesItself: sometimes(),
			}
		}
		winner, _ := margins.Elect(members[0], members[1:])
		others := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.ID == winner.ID })
		if again, reason := margins.Elect(winner, others); again.ID != winner.ID {
			t.Fatalf("%d won, and then %d (%s), of %+v", winner.ID, again.ID, reason, members)
		}
		if why := Yields(winner, others)[winner.ID]; why != "" {
			t.Fatalf("%d won although it %s, of %+v", winner.ID, why, members)
		}
	}
}
