package scheduler

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

const day = 24 * time.Hour

func usualPolicy() Policy {
	return Policy{
		Realtime:         Band{5 * time.Minute, 4 * time.Hour},
		Daily:            Band{4 * time.Hour, day},
		Base:             Band{day, 30 * day},
		RealtimeMaxPages: 10000,
	}
}

func fixedPace(interval time.Duration) Band { return Band{interval, interval} }

func quickPolicy() Policy {
	return Policy{
		Realtime:         fixedPace(300 * time.Millisecond),
		Daily:            fixedPace(1500 * time.Millisecond),
		Base:             fixedPace(5 * time.Second),
		RealtimeMaxPages: 1,
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func logUniform[T ~int64 | ~float64](rng *rand.Rand, low, high T) T {
	return T(float64(low) * math.Pow(float64(high)/float64(low), rng.Float64()))
}

// changedIn draws whether a page that changes at random did so during wait.
func changedIn(rng *rand.Rand, wait, changeInterval time.Duration) bool {
	return rng.ExpFloat64() < float64(wait)/float64(changeInterval)
}

// seenEvery returns the history of a page with the same result at each refetch.
func seenEvery(p Policy, wait time.Duration, refetches int, changed bool) (h History) {
	for range refetches {
		h = p.Observe(h, wait, changed)
	}
	return h
}

// anyPolicy has bands with gaps, overlaps and in any order.
func anyPolicy(rng *rand.Rand) Policy {
	anyBand := func() Band {
		interval := logUniform(rng, time.Millisecond, 3000*day)
		if rng.IntN(2) == 0 {
			return fixedPace(interval)
		}
		return Band{logUniform(rng, interval/1000, interval), interval}
	}
	return Policy{anyBand(), anyBand(), anyBand(), rng.IntN(4), float64(rng.IntN(2)) * logUniform(rng, 1, 1e6)}
}

func anyPage(rng *rand.Rand, p Policy) Page {
	page := Page{
		Key: rng.Uint64(), Rank: logUniform(rng, 0.1, 1000), Layer: Layer(rng.IntN(3)),
		Pinned: rng.IntN(8) == 0, Dormant: rng.IntN(8) == 0,
	}
	changeInterval := logUniform(rng, p.Base.Interval/1000, 4*p.Base.Interval)
	for range rng.IntN(8) {
		wait := logUniform(rng, p.Base.Interval/1000, p.Base.Interval)
		page.History = p.Observe(page.History, wait, changedIn(rng, wait, changeInterval))
	}
	return page
}

func TestPlanKeepsItsPromises(t *testing.T) {
	rng := seeded()
	for i := range 20000 {
		p := anyPolicy(rng)
		if i%2 == 0 {
			p.Base, p.Daily, p.Realtime = usualPolicy().Base, usualPolicy().Daily, usualPolicy().Realtime
		}
		page, full := anyPage(rng, p), rng.IntN(4) == 0
		terms := Terms{Price: logUniform(rng, 1e-4, 10) * p.Base.Interval.Seconds(), Bar: float64(rng.IntN(2)) * logUniform(rng, 0.01, 100)}
		layer, wait := p.Plan(page, terms, full)

		bands := []Band{p.Base, p.Daily, p.Realtime}[:layer+1]
		longest := slices.MinFunc(bands, func(a, b Band) int { return int(a.Interval - b.Interval) }).Interval
		shortest := min(bands[layer].MinInterval, longest/100*96-1)
		var broken string
		switch entered := layer == Realtime && page.Layer != Realtime; {
		case wait > longest || wait < shortest-shortest/1e14: // years lose nanoseconds in a float
			broken = "is outside the band"
		case page.Pinned && layer != page.Layer:
			broken = "ignores the pin"
		case page.Dormant && !page.Pinned && layer != Base:
			broken = "keeps a dormant page out of base"
		case entered && (full || p.RealtimeMaxPages == 0 || page.History == nil):
			broken = "enters realtime"
		}
		before := page
		page.Layer = layer
		if again, waitAgain := p.Plan(page, terms, full); again != layer || waitAgain != wait {
			broken = "changes when it is planned again"
		}
		if broken != "" {
			t.Fatalf("%v after %v %s\n%+v\n%+v\n%+v", layer, wait, broken, p, before, terms)
		}
	}
}

// shortened returns p with one Interval or MinInterval shortened, as a config would have it.
func shortened(rng *rand.Rand, p Policy) Policy {
	b := []*Band{&p.Base, &p.Daily, &p.Realtime}[rng.IntN(3)]
	if rng.IntN(3) == 0 {
		b.MinInterval = max(logUniform(rng, b.MinInterval/100+1, b.MinInterval), 1)
	} else {
		b.Interval = max(logUniform(rng, b.Interval/100+1, b.Interval), 1)
		b.MinInterval = min(b.MinInterval, b.Interval)
	}
	return p
}

// replan runs the layer job, and returns the wait of each page.
func replan(p Policy, pages []Page) []time.Duration {
	terms, waits := p.Settle(slices.Values(pages)), make([]time.Duration, len(pages))
	for i := range pages {
		pages[i].Layer, waits[i] = p.Plan(pages[i], terms, false)
	}
	return waits
}

func TestAnEditMovesEveryWaitItsOwnWay(t *testing.T) {
	rng := seeded()
	for round := range 400 {
		long := usualPolicy()
		if round%2 == 0 {
			long = anyPolicy(rng)
		}
		long.Budget, long.RealtimeMaxPages = 0, rng.IntN(8)
		pages := make([]Page, 40)
		for i := range pages {
			pages[i] = anyPage(rng, long)
		}
		replan(long, pages) // the pages had random layers
		for range 4 {
			short := shortened(rng, long)
			before, after, again := replan(long, pages), replan(short, pages), replan(long, pages)
			for i, page := range pages {
				if after[i] > before[i] || again[i] != before[i] {
					t.Fatalf("%+v waits %v under\n%+v, then %v under\n%+v, and %v when that is undone", page, before[i], long, after[i], short, again[i])
				}
			}
			long = short
		}
	}
}

// settle returns where a page of average rank ends up that changes at a steady pace.
func settle(p Policy, changeInterval time.Duration) (Layer, time.Duration) {
	return p.Plan(Page{Layer: Daily, History: watch(p, changeInterval, changeInterval/2, 300)}, Terms{}, false)
}

func TestAGapBetweenBandsMovesNoPageToAnotherLayer(t *testing.T) {
	p := usualPolicy()
	p.Realtime.Interval, p.Daily.Interval, p.Base.MinInterval = 10*time.Minute, 6*time.Hour, 14*day
	for changeInterval, want := range map[time.Duration]Layer{2 * time.Hour: Realtime, 18 * time.Hour: Daily, 3 * day: Base} {
		if layer, wait := settle(p, changeInterval); layer != want {
			t.Errorf("a page that changes every %v is in %v and waits %v, want %v", changeInterval, layer, wait, want)
		}
	}
}

func TestOddInputGivesAUsableWait(t *testing.T) {
	forever := Policy{Base: fixedPace(math.MaxInt64), Realtime: fixedPace(1), RealtimeMaxPages: 1, Budget: 1}
	for _, p := range []Policy{{}, {Base: Band{Interval: time.Hour}, Budget: math.Inf(1)}, forever} {
		for _, rank := range []float64{0, -1, math.NaN(), math.Inf(1), math.SmallestNonzeroFloat64} {
			page := Page{Rank: rank, Layer: 9, History: seenEvery(p, math.MaxInt64, 2, true)}
			if layer, wait := p.Plan(page, p.Settle(slices.Values([]Page{page})), false); wait <= 0 || layer > Realtime {
				t.Errorf("%+v at rank %v: layer %d after %v", p, rank, layer, wait)
			}
		}
	}
}

func TestAveragePageIsFetchedAboutAsOftenAsItChanges(t *testing.T) {
	p, rng := usualPolicy(), seeded()
	for _, changeInterval := range []time.Duration{20 * time.Minute, 2 * time.Hour, 10 * time.Hour, 3 * day, 10 * day} {
		const fetches = 2000
		var (
			page  Page
			total float64
			moves int
		)
		for range fetches {
			layer, wait := p.Plan(page, Terms{}, false)
			if layer != page.Layer {
				moves++
			}
			page.Layer, page.History = layer, p.Observe(page.History, wait, changedIn(rng, wait, changeInterval))
			total += float64(wait)
		}
		ratio := total / fetches / float64(changeInterval)
		if ratio < 0.75 || ratio > 1.4 || moves > fetches/20 {
			t.Errorf("changing every %v: waited %.2f times that, and changed layer %d times", changeInterval, ratio, moves)
		}
	}
}

func TestHigherRankNeverWaitsLonger(t *testing.T) {
	p, rng := usualPolicy(), seeded()
	p.Budget = 1
	for i := range 2000 {
		page, terms := anyPage(rng, p), Terms{Price: float64(i%2) * day.Seconds()}
		_, low := p.Plan(page, terms, false)
		page.Rank *= 2
		if _, high := p.Plan(page, terms, false); high > low {
			t.Fatalf("%+v waits %v, but %v at half the rank", page, high, low)
		}
	}
}

func TestFirstWaitsAreSpread(t *testing.T) {
	p := usualPolicy()
	for name, page := range map[string]Page{
		"unranked":  {},
		"low rank":  {Rank: 0.2},
		"high rank": {Rank: 100},
		"pinned":    {Pinned: true},
		"dormant":   {Dormant: true},
		"refreshed": {History: p.Observe(nil, time.Minute, false)},
	} {
		var waits []time.Duration
		for page.Key = range uint64(1000) {
			_, wait := p.Plan(page, Terms{}, false)
			waits = append(waits, wait)
		}
		slices.Sort(waits)
		for i, wait := range waits[:750] {
			if waits[i+250] < wait+wait/10 {
				t.Errorf("%s: a quarter of the pages come due between %v and %v", name, wait, waits[i+250])
				break
			}
		}
	}
}

func TestMarginHoldsAPageInItsLayer(t *testing.T) {
	p := usualPolicy()
	page := Page{History: seenEvery(p, day, 1, true)}
	page.History = p.Observe(page.History, day, false)
	interval, _ := p.ChangeInterval(page.History)
	page.Rank = math.Pow(float64(interval)/float64(day), 2) // asks for a wait of one day
	for _, page.Layer = range []Layer{Base, Daily} {
		if layer, _ := p.Plan(page, Terms{}, false); layer != page.Layer {
			t.Errorf("a page on the border moved from %v to %v", page.Layer, layer)
		}
	}
}

// fetchesUntil refetches page with one result until it is planned into want.
func fetchesUntil(p Policy, page *Page, terms Terms, changed bool, want Layer) int {
	for fetches := range 1000 {
		var wait time.Duration
		if page.Layer, wait = p.Plan(*page, terms, false); page.Layer == want {
			return fetches
		}
		page.History = p.Observe(page.History, wait, changed)
	}
	return math.MaxInt
}

func TestHighRankingPageRisesAndFalls(t *testing.T) {
	budgeted, gapped := usualPolicy(), usualPolicy()
	budgeted.Budget = 1000
	gapped.Realtime = fixedPace(500 * time.Millisecond)
	for name, p := range map[string]Policy{"usual": usualPolicy(), "budgeted": budgeted, "gapped": gapped, "quick": quickPolicy()} {
		for _, rank := range []float64{3, 30, 3000} {
			page, terms := Page{Rank: rank}, Terms{Price: day.Seconds() / 2}
			rise := fetchesUntil(p, &page, terms, true, Realtime)
			for range 200 {
				layer, wait := p.Plan(page, terms, false)
				if layer != Realtime {
					t.Fatalf("%s, rank %v: left for %v while still changing", name, rank, layer)
				}
				page.History = p.Observe(page.History, wait, true)
			}
			fall := fetchesUntil(p, &page, terms, false, Base)
			quiet := duration(page.History.decode(p.rules().scale).quiet)
			if rise > volatileStreak || quiet > p.Base.Interval+p.Daily.Interval {
				t.Errorf("%s, rank %v: %d fetches to reach realtime; %d, in %v, to reach base", name, rank, rise, fall, quiet)
			}
		}
	}
}

func TestDailyJobFindsADailyPageDue(t *testing.T) {
	p := usualPolicy()
	p.Daily = fixedPace(day)
	page := Page{Layer: Daily, Pinned: true}
	for page.Key = range uint64(100) {
		if _, wait := p.Plan(page, Terms{}, false); wait > day-10*time.Minute {
			t.Fatalf("waits %v, so a job that starts a little early misses it", wait)
		}
		page.History = p.Observe(page.History, day, page.Key%2 == 0)
	}
}

func BenchmarkPlan(b *testing.B) {
	p := usualPolicy()
	page := Page{History: p.Observe(seenEvery(p, day, 3, true), day, false)}
	for name, budget := range map[string]float64{"no budget": 0, "budget": 1000} {
		b.Run(name, func(b *testing.B) {
			p.Budget = budget
			for b.Loop() {
				p.Plan(page, Terms{Price: 40000}, false)
			}
		})
	}
}
