package dedup

import "testing"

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
	if heir := Heir(members); heir.ID != 4 {
		t.Errorf("%d inherits, want 4", heir.ID)
	}
}

func TestYieldsToNamesTheReasonThatDecides(t *testing.T) {
	for _, tt := range []struct {
		member, other Member
		want          string
	}{
		{Member{NoIndex: true, File: true}, Member{Declared: 1}, "is noindex"},
		{Member{NoIndex: true, File: true}, Member{NoIndex: true}, "is a file, and another member is HTML"},
		{Member{File: true}, Member{NoIndex: true}, ""},
		{Member{Rank: 1}, Member{Rank: 9}, ""},
	} {
		if got := tt.member.YieldsTo(tt.other); got != tt.want {
			t.Errorf("%+v against %+v: got %q, want %q", tt.member, tt.other, got, tt.want)
		}
	}
}
