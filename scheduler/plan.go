package scheduler

import (
	"math"
	"math/bits"
	"time"
)

const (
	// margin is the factor by which a page must clear a limit to change layer.
	margin = 1.25
	// Every wait is cut by a share in this range. The lower end keeps a page
	// with a wait of one day due at each run of a daily job.
	minJitter, maxJitter = 0.01, 0.04
	// A first wait is cut by up to this share as well, or pages that were found
	// together would come due together.
	firstSpread = 0.6
	// Without a price, rank divides a wait by its square root, at most by
	// maxRankBoost; before that, it is at most maxBackoff times the time watched.
	maxRankBoost = 8
	maxBackoff   = 3
)

// Fetching a page that is always changing gains next to no freshness, but its
// versions matter if its rank is high. So a page of highRank that changed at
// each of its last restlessStreak fetches is restless: it is held in Realtime,
// as long as the price is under restlessWorth times its rank times the interval.
const (
	highRank       = 2.0
	restlessStreak = 4
	restlessWorth  = 2.0
)

// Plan returns a page's layer, and how long after its last fetch it is due.
// The wait lies in the layer's band, except that jitter takes up to 4% off a
// band whose MinInterval equals its Interval. With realtimeFull, an unpinned
// page may stay in Realtime but not enter it.
//
// Plan is a pure function, and planning a page again in the layer that it was
// given changes nothing. A small change of rank or price moves a wait a little.
func (p Policy) Plan(page Page, terms Terms, realtimeFull bool) (Layer, time.Duration) {
	r := p.rules()
	if realtimeFull && page.Layer != Realtime {
		terms.Bar = math.Inf(1)
	}
	o := r.assess(page)
	layer, wait := r.place(&o, terms)
	return layer, duration(wait)
}

// outlook is all that can be said of a page before the terms are known.
type outlook struct {
	rank     float64
	layer    Layer
	fixed    bool    // the layer is not open to choice
	allowed  band    // the waits that the page may ask for
	natural  float64 // the wait that it asks for when there is no price
	gains    gains   // only under a budget
	merit    float64 // its claim to a place in Realtime, or 0
	holdsOut float64 // if it is restless, the price at which it leaves Realtime
	margin   float64 // 1 for a page that has not earned its layer yet
	spread   float64 // shortens a first wait
	jitter   float64 // shortens every wait
}

func (r *rules) assess(page Page) outlook {
	rec := page.History.decode(r.scale)
	o := outlook{rank: 1, layer: min(page.Layer, Realtime), margin: margin, spread: 1}
	if page.Rank > 0 {
		o.rank = min(page.Rank, math.MaxFloat32)
	}
	patience := max(r.bands[Daily].longest, maxBackoff*rec.watched)
	o.natural = min(rec.changeInterval(), patience) / min(math.Sqrt(o.rank), maxRankBoost)
	if r.budgeted {
		o.gains = rec.gains()
	}

	static := rec.quiet >= r.bands[Base].longest
	switch {
	case page.Pinned:
		o.fixed, o.allowed = true, r.bands[o.layer]
	case page.Dormant, static:
		o.layer, o.fixed, o.allowed = Base, true, r.bands[Base]
	case rec.hasChanged() && r.realtime:
		o.allowed = band{0, r.bands[Base].longest}
		r.claimRealtime(&o, &rec, page.Key)
	default:
		o.allowed = band{min(r.bands[Daily].shortest, r.bands[Base].shortest), r.bands[Base].longest}
	}

	luck := uniform(page.Key ^ math.Float64bits(rec.watched))
	o.jitter = 1 - minJitter - (maxJitter-minJitter)*luck
	// A refresh right after the first fetch leaves the page as good as new.
	if !rec.hasChanged() && rec.watched < o.allowed.shortest/2 {
		o.margin, o.spread = 1, 1-firstSpread*luck
		o.allowed.shortest = o.allowed.clamp(o.allowed.shortest / (1 - firstSpread))
	}
	if page.Dormant {
		o.allowed.shortest = o.allowed.longest
	}
	return o
}

// claimRealtime sets the merit of a page that may enter or stay in Realtime.
func (r *rules) claimRealtime(o *outlook, rec *record, key uint64) {
	rank, misses := o.rank, 0
	if o.layer == Realtime {
		rank, misses = rank*margin, 1
	}
	interval := r.bands[Realtime].longest
	changes := bits.OnesCount8(rec.recent & (1<<restlessStreak - 1))
	if rank >= highRank && changes+misses >= restlessStreak {
		o.holdsOut = restlessWorth * rank * interval
	} else if !r.budgeted && r.layerFor(o, o.allowed.clamp(o.natural)) != Realtime {
		return // it would not use a place
	}
	tieBreak := 1 + 1e-6*uniform(key)
	o.merit = rank * rec.changeWithin(interval) * tieBreak
}

// place returns the layer and the wait, in seconds, of a page under terms.
func (r *rules) place(o *outlook, terms Terms) (Layer, float64) {
	wait, price := o.natural, 0.0
	if r.budgeted && terms.Price > 0 {
		price = terms.Price / o.jitter // or like pages would all change layer at one price
		wait = o.gains.waitFor(price / o.rank)
	}
	wait = o.allowed.clamp(wait) * o.spread

	layer := r.layerFor(o, wait)
	switch {
	case o.fixed:
		layer = o.layer
	case o.merit <= max(terms.Bar, 0):
		layer = min(layer, Daily)
	case price < o.holdsOut:
		layer = Realtime
	}
	b := r.bands[layer]
	if b.shortest == b.longest {
		return layer, b.longest * o.jitter
	}
	return layer, max(b.clamp(wait)*o.jitter, b.shortest)
}

// layerFor returns the layer that suits a wait, favouring the current one.
func (r *rules) layerFor(o *outlook, wait float64) Layer {
	for layer := Realtime; layer > Base; layer-- {
		// A gap between two bands is split in the middle.
		longest := r.bands[layer].longest
		border := max(longest, math.Sqrt(longest*r.bands[layer-1].shortest))
		if o.layer >= layer {
			border *= o.margin
		} else {
			border /= o.margin
		}
		if wait <= border {
			return layer
		}
	}
	return Base
}

// uniform maps a key to a number in [0, 1) by the SplitMix64 finalizer, so that
// keys need not be well mixed.
func uniform(key uint64) float64 {
	key += 0x9e3779b97f4a7c15
	key = (key ^ key>>30) * 0xbf58476d1ce4e5b9
	key = (key ^ key>>27) * 0x94d049bb133111eb
	return float64((key^key>>31)>>11) / (1 << 53)
}
