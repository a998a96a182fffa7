package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestStalenessRunsFromAChangeToTheNextFetch(t *testing.T) {
	pages := trace{end: 100, pages: []page{
		{Rank: 3, Changes: []float64{10, 20, 50, 95}}, // stale from 10 to 30, and from 95
		{Rank: 1},
	}}
	if got, want := (schedule{{0, 30, 50}, {0}}).staleness(pages), 3*25.0/400; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBaselinesFollowTheirRules(t *testing.T) {
	// The first refetch finds a change, and the next two find none.
	once := trace{end: 365 * day, pages: []page{{Changes: []float64{1}, jitter: 1}}}
	wantWaits := map[string][]float64{
		"Fixed interval": {day, day, day, day},
		"Nutch":          {30 * day, 24 * day, (33.6 - 0.3*24) * day, 0.7 * 50.4 * day},
		"StormCrawler":   {day, 12.5 * hour, 18.75 * hour, 28.125 * hour},
	}
	for _, b := range baselines() {
		fetches := b.schedule(once, 2)[0]
		var waits []float64
		for i := range 4 {
			waits = append(waits, (fetches[i+1]-fetches[i])/2)
		}
		if diff := cmp.Diff(wantWaits[b.name], waits, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", b.name, diff)
		}
	}
}

func TestBaselinesGetTheSameFetches(t *testing.T) {
	pages := invent(1, 100, 30)
	for _, b := range baselines() {
		for _, want := range []int{400, 6000} {
			s, err := b.scaledTo(pages, want)
			if err != nil || math.Abs(float64(s.refetches())/float64(want)-1) > tolerance {
				t.Errorf("%s: got %d refetches, want %d (%v)", b.name, s.refetches(), want, err)
			}
		}
	}
}

func TestTiercelIsFresherOnTheSameBudget(t *testing.T) {
	c, err := compare(t.Context(), invent(1, 200, 60), 0.5)
	if err != nil || math.Abs(c.refetches-0.5) > 0.1 || c.tiercel <= 0 || c.tiercel > 0.9*slices.Min(c.baselines) {
		t.Errorf("got %+v (%v)", c, err)
	}
}

func TestTheSeedDecidesTheTable(t *testing.T) {
	table := func(seed uint64) string {
		var out strings.Builder
		if err := printTable(t.Context(), &out, []scenario{{"Small", invent(seed, 200, 30), 0.5}}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	if first, again, other := table(1), table(1), table(2); first != again || first == other {
		t.Errorf("seeds 1, 1 and 2 gave\n%s%s%s", first, again, other)
	}
}

func TestReadChanges(t *testing.T) {
	read := func(content string) (trace, error) {
		path := filepath.Join(t.TempDir(), "changes.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return readChanges(path, 1)
	}
	got, err := read(`{"days": 2, "changes": [[], [9, 5]]}`)
	if err != nil || got.end != 2*day || len(got.pages) != 2 || !slices.Equal(got.pages[1].Changes, []float64{5, 9}) {
		t.Errorf("got %+v (%v)", got, err)
	}
	for content, want := range map[string]string{
		`[]`:                             "cannot unmarshal",
		`{"days": 2, "changes": [[]]}`:   "no page changes",
		`{"changes": [[5]]}`:             "outside the 0 days",
		`{"days": 2, "changes": [[-1]]}`: "outside the 2 days",
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
