package scheduler

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"
)

// watch returns the history of a page that changes at random.
func watch(p Policy, changeInterval, wait time.Duration, refetches int) (h History) {
	rng := seeded()
	for range refetches {
		h = p.Observe(h, wait, changedIn(rng, wait, changeInterval))
	}
	return h
}

func wantChangeInterval(t *testing.T, p Policy, h History, want time.Duration) {
	t.Helper()
	if got, ok := p.ChangeInterval(h); !ok || got < want/2 || got > 2*want {
		t.Errorf("change interval %v (known: %v), want about %v", got, ok, want)
	}
}

func TestChangeIntervalAllowsForMissedChanges(t *testing.T) {
	p := usualPolicy()
	for _, changeInterval := range []time.Duration{10 * time.Hour, 2 * day, 10 * day} {
		wantChangeInterval(t, p, watch(p, changeInterval, day, 100), changeInterval)
	}
	wantChangeInterval(t, quickPolicy(), watch(quickPolicy(), time.Second, 300*time.Millisecond, 100), time.Second)
}

func TestChangeIntervalIsUnknownUntilAChange(t *testing.T) {
	p := usualPolicy()
	for _, h := range []History{nil, seenEvery(p, day, 5, false)} {
		if interval, ok := p.ChangeInterval(h); ok {
			t.Errorf("change interval %v", interval)
		}
	}
}

func TestFreshnessMatchesTheFormula(t *testing.T) {
	p := usualPolicy()
	h := watch(p, 2*day, day, 100)
	if got, want := p.Freshness(h, 2*day), 1-math.Exp(-1); math.Abs(got-want) > 0.08 {
		t.Errorf("freshness %.2f, want about %.2f", got, want)
	}
	if got := p.Freshness(h, 0); got != 1 {
		t.Errorf("freshness %v with no wait", got)
	}
}

func TestHistoryOutlivesItsPolicy(t *testing.T) {
	usual, edited := usualPolicy(), usualPolicy()
	edited.Base.Interval, edited.Realtime = 365*day, fixedPace(time.Second)
	h := watch(usual, 2*day, day, 100)
	wantChangeInterval(t, edited, h, 2*day)
	wantChangeInterval(t, usual, edited.Observe(h, day, false), 2*day)

	// A minute without a change says next to nothing on a scale of days.
	brief := seenEvery(quickPolicy(), 5*time.Second, 12, false)
	if got, want := usual.Freshness(brief, day), usual.Freshness(nil, day); math.Abs(got-want) > 0.02 {
		t.Errorf("freshness %.2f, but %.2f with no history", got, want)
	}
}

func TestLongPauseIsOnlyOneObservation(t *testing.T) {
	p := usualPolicy()
	wantChangeInterval(t, p, p.Observe(watch(p, time.Hour, time.Hour, 100), 30*day, true), time.Hour)

	for _, p := range []Policy{p, quickPolicy()} {
		busy := seenEvery(p, p.Realtime.MinInterval, 50, true)
		page := Page{Rank: 10, Layer: Realtime, History: p.Observe(busy, 3650*day, false)}
		if layer, _ := p.Plan(page, Terms{}, false); layer != Base {
			t.Errorf("in %v after years without a change", layer)
		}
		if fetches := fetchesUntil(p, &page, Terms{}, true, Realtime); fetches > volatileStreak {
			t.Errorf("%d fetches to return to realtime", fetches)
		}
	}
}

func TestObserveIsCompactAndPure(t *testing.T) {
	p := usualPolicy()
	h := watch(p, day, day, 1000)
	before := slices.Clone(h)
	p.Observe(h, day, true)
	if len(h) > 60 || !bytes.Equal(h, before) {
		t.Errorf("history %x, before %x", h, before)
	}
	if after := p.Observe(h, -time.Hour, true); !bytes.Equal(after, h) {
		t.Error("a clock that was set back changed the history")
	}
}

func TestBadBytesCountAsNoHistory(t *testing.T) {
	p := usualPolicy()
	good := seenEvery(p, day, 3, true)
	notANumber := slices.Concat(good[:3], []byte{0xff, 0xff, 0xff, 0xff}, good[7:])
	for _, bad := range []History{{}, []byte("not a history at all!"), good[:5], good[:len(good)-1], notANumber} {
		if !bytes.Equal(p.Observe(bad, day, true), p.Observe(nil, day, true)) {
			t.Errorf("%x was believed", bad)
		}
	}
}

func FuzzHistory(f *testing.F) {
	p := usualPolicy()
	p.Budget = 100
	f.Add([]byte(seenEvery(p, day, 3, true)), int64(day), true)
	f.Add([]byte(seenEvery(quickPolicy(), time.Second, 3, false)), int64(1), false)
	f.Fuzz(func(t *testing.T, stored []byte, elapsed int64, changed bool) {
		for _, h := range []History{stored, p.Observe(stored, time.Duration(elapsed), changed)} {
			_, wait := p.Plan(Page{History: h}, Terms{Price: 1000}, false)
			freshness := p.Freshness(h, wait)
			if wait < p.Realtime.MinInterval || wait > p.Base.Interval || !(freshness > 0 && freshness <= 1) {
				t.Errorf("%x: wait %v, freshness %v", h, wait, freshness)
			}
		}
	})
}
