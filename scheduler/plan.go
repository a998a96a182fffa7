package scheduler

import (
	"math"
	"math/bits"
	"time"
)

const (
	// Every wait is cut by a share in this range. The lower end keeps a page
	// with a wait of one day due at each run of a daily job.
	minJitter, maxJitter = 0.01, 0.04
	// Without a budget, rank shortens a wait by its square root, at most by
	// maxRankBoost, and a wait is at most maxBackoff times the time watched.
	maxRankBoost = 8
	maxBackoff   = 3
)

// Plan returns a page's layer, and how long after its last fetch it is due.
// The wait lies in the layer's band, except that jitter takes up to 4% off a
// band whose MinInterval equals its Interval. With realtimeFull, an unpinned
// page may stay in Realtime but not enter it.
//
// Plan is a pure function. Planning a page again in the layer that it was given
// changes nothing. New terms with another price move most waits a little.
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
	rank    float64
	layer   Layer
	fixed   bool    // the layer is not open to choice
	allowed band    // the waits that the page may ask for
	natural float64 // the wait that it asks for when there is no price
	gains   gains   // only under a budget
	merit   float64 // its claim to a place in Realtime, or 0
	spread  float64 // shortens a first wait
	jitter  float64 // shortens every wait
}

func (r *rules) assess(page Page) outlook {
	rec := page.History.decode(r.scale)
	o := outlook{
		rank:    1,
		layer:   min(page.Layer, Realtime),
		fixed:   page.Pinned || page.Dormant,
		allowed: band{0, r.bands[Base].longest},
		spread:  1,
	}
	if page.Rank > 0 {
		o.rank = min(page.Rank, math.MaxFloat32)
	}
	patience := max(r.bands[Daily].longest, maxBackoff*rec.watched)
	o.natural = min(rec.changeInterval(), patience) / min(math.Sqrt(o.rank), maxRankBoost)
	if r.budgeted {
		o.gains = rec.gains()
	}

	switch {
	case page.Pinned:
		o.allowed = r.bands[o.layer]
	case page.Dormant, rec.quiet >= r.bands[Base].longest:
		o.layer, o.fixed, o.allowed = Base, true, r.bands[Base]
	case rec.recent != 0 && r.realtime:
		r.claimRealtime(&o, &rec, page.Key)
	}
	if page.Dormant {
		o.allowed.shortest = o.allowed.longest
	}

	luck := uniform(page.Key ^ math.Float64bits(rec.watched))
	o.jitter = 1 - minJitter - (maxJitter-minJitter)*luck
	if rec.watched == 0 {
		// Pages found together would otherwise come due together.
		o.spread = 1 - firstSpread*luck
		o.allowed.shortest = o.allowed.clamp(max(o.allowed.shortest, r.bands[max(o.layer, Daily)].shortest) / (1 - firstSpread))
	}
	return o
}

// claimRealtime sets the merit of a page that has changed lately.
func (r *rules) claimRealtime(o *outlook, rec *record, key uint64) {
	interval := r.bands[Realtime].longest
	chance := rec.changeWithin(interval)
	// Fetching a page that always changes gains little freshness, but those
	// who watch an important one want to see its versions.
	restless := bits.TrailingZeros8(^rec.recent) >= restlessStreak && o.rank >= highRank && chance >= restlessChance
	if o.layer == Realtime {
		restless = bits.OnesCount8(rec.recent&0b1111) >= 3 && o.rank*margin >= highRank && chance >= restlessChance
	}
	if restless {
		o.allowed.longest = interval / margin / margin
	}
	if !r.budgeted && r.layerFor(o.allowed.clamp(o.natural), o.layer) != Realtime {
		return // it would not use a place
	}
	o.merit = o.rank * chance * (1 + 1e-6*uniform(key))
	if o.layer == Realtime {
		o.merit *= margin
	}
}

// place returns the layer and the wait, in seconds, of a page under terms.
func (r *rules) place(o *outlook, terms Terms) (Layer, float64) {
	wait := o.natural
	if r.budgeted && terms.Price > 0 {
		wait = o.gains.waitFor(terms.Price / o.rank)
	}
	wait = o.allowed.clamp(wait) * o.spread

	layer := o.layer
	if !o.fixed {
		layer = r.layerFor(wait, o.layer)
		if layer == Realtime && o.merit <= max(terms.Bar, 0) {
			layer = Daily
		}
	}
	b := r.bands[layer]
	if b.shortest == b.longest {
		return layer, b.longest * o.jitter
	}
	return layer, max(b.clamp(wait)*o.jitter, b.shortest)
}

// layerFor returns the layer that suits a wait, favouring the current one.
func (r *rules) layerFor(wait float64, current Layer) Layer {
	for layer := Realtime; layer > Base; layer-- {
		// A gap between two bands is split in the middle.
		longest := r.bands[layer].longest
		border := max(longest, math.Sqrt(longest*r.bands[layer-1].shortest))
		if current >= layer {
			border *= margin
		} else {
			border /= margin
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
