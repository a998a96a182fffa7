package scheduler

import (
	"math"
	"slices"
	"testing"
	"time"
)

// layerJob settles terms and moves the pages. It returns their fetches a day
// and how many of them are in Realtime unpinned.
func layerJob(p Policy, pages []Page) (requests float64, realtime int) {
	terms := p.Settle(slices.Values(pages))
	for i, page := range pages {
		layer, wait := p.Plan(page, terms, false)
		pages[i].Layer = layer
		requests += float64(day) / float64(wait)
		if layer == Realtime && !page.Pinned {
			realtime++
		}
	}
	return requests, realtime
}

func somePages(p Policy, count int) []Page {
	rng, pages := seeded(), make([]Page, count)
	for i := range pages {
		pages[i] = anyPage(rng, p)
		pages[i].Pinned = pages[i].Pinned && i%50 == 0
	}
	return pages
}

func TestSettleMeetsTheBudget(t *testing.T) {
	ranges, paces := usualPolicy(), usualPolicy()
	ranges.RealtimeMaxPages = 200
	paces.Base, paces.Daily, paces.Realtime = fixedPace(30*day), fixedPace(day), fixedPace(time.Hour)
	all := somePages(ranges, 2*sampleSize)
	for _, p := range []Policy{ranges, paces} {
		for _, count := range []int{1000, len(all)} {
			for _, perPage := range []float64{0.15, 2} {
				p.Budget = perPage * float64(count)
				requests, _ := layerJob(p, slices.Clone(all[:count]))
				if math.Abs(requests/p.Budget-1) > 0.05 {
					t.Errorf("%+v, %d pages: %.0f requests a day", p, count, requests)
				}
			}
		}
	}
}

func TestIntervalsOutrankTheBudget(t *testing.T) {
	p := usualPolicy()
	p.Budget = 1
	pages := slices.Repeat([]Page{{Rank: 10, History: seenEvery(p, time.Hour, 10, true)}}, 300)
	if requests, realtime := layerJob(p, pages); requests < 10 || requests > 10.5 || realtime > 0 {
		t.Errorf("%.1f requests a day and %d pages in realtime, want 10 and none", requests, realtime)
	}
}

func TestRealtimeNeverOverflows(t *testing.T) {
	rng := seeded()
	for range 300 {
		p := anyPolicy(rng)
		pages := make([]Page, 30)
		for i := range pages {
			pages[i] = anyPage(rng, p)
		}
		pages = append(pages, pages...) // ties that not even the keys break
		for range 2 {
			if _, realtime := layerJob(p, pages); realtime > p.RealtimeMaxPages {
				t.Fatalf("%+v: %d pages in realtime", p, realtime)
			}
		}
	}
}

func TestRealtimeGoesToTheMostDeserving(t *testing.T) {
	p := usualPolicy()
	p.RealtimeMaxPages = 3
	pages := make([]Page, 10)
	for i := range pages {
		pages[i] = Page{Key: uint64(i), Rank: 5, History: seenEvery(p, time.Hour, 6, true)}
	}
	if _, realtime := layerJob(p, pages); realtime != 3 {
		t.Fatalf("%d of ten like pages in realtime, want 3", realtime)
	}
	rival := &pages[slices.IndexFunc(pages, func(page Page) bool { return page.Layer != Realtime })]
	for _, step := range []struct {
		rank float64
		want Layer
	}{{5.5, Daily}, {10, Realtime}, {4.5, Realtime}, {2, Daily}} {
		rival.Rank = step.rank
		if _, realtime := layerJob(p, pages); rival.Layer != step.want || realtime != 3 {
			t.Errorf("at rank %v: in %v, with %d pages in realtime", step.rank, rival.Layer, realtime)
		}
	}
}

func TestSettleWithNoPages(t *testing.T) {
	p := usualPolicy()
	p.Budget = 10
	if terms := p.Settle(slices.Values([]Page{})); terms != (Terms{}) {
		t.Errorf("terms %+v", terms)
	}
}

func BenchmarkSettleMillion(b *testing.B) {
	p := usualPolicy()
	p.Budget = 500_000
	pages := somePages(p, 1000)
	b.ReportAllocs()
	for b.Loop() {
		p.Settle(func(yield func(Page) bool) {
			for i := range 1_000_000 {
				page := pages[i%len(pages)]
				page.Key = uint64(i)
				if !yield(page) {
					return
				}
			}
		})
	}
}
