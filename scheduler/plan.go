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
	// Without a budget, a page's wait is its estimated time between changes, but at
	// most maxBackoff times as long as it has been watched. That is then divided by
	// the square root of its rank, or by maxRankBoost if that is less.
	maxRankBoost = 8
	maxBackoff   = 3
)

// Fetching a page that is always changing gains next to no freshness, but its
// versions matter if its rank is high. So a page of highRank that changed at
// each of its last volatileStreak fetches is volatile: it is held in Realtime,
// as long as the price is under volatileWorth times its rank times the interval.
const (
	highRank       = 2.0
	volatileStreak = 4
	volatileWorth  = 2.0
)

// Plan returns a page's layer, and how long after its last fetch it is due.
// The wait lies in the layer's band, except that jitter takes up to 4% off a
// band that is narrower than that. With realtimeFull, an unpinned page may stay
// in Realtime but not enter it.
//
// Plan is a pure function, and planning a page again in the layer that it was
// given changes nothing. A small change of rank or price moves a wait a little.
// Without a budget, shortening an Interval or a MinInterval makes no wait longer.
func (p Policy) Plan(page Page, terms Terms, realtimeFull bool) (Layer, time.Duration) {
	r := p.rules()
	if realtimeFull && page.Layer != Realtime {
		terms.Bar = math.Inf(1)
	}
	a := r.assess(page)
	layer, wait := r.choose(&a, terms)
	return layer, duration(wait)
}

// assessment is the part of a page's plan that does not depend on the Terms.
type assessment struct {
	rank      float64
	layer     Layer
	fixed     bool // the layer is not open to choice
	yardstick yardstick
	natural   float64 // the wait that it asks for when there is no price
	gains     gains   // only under a budget
	allowed   band    // the waits that it may ask for
	merit     float64 // its score in the contest for Realtime, or 0 if it takes no part
	exitPrice float64 // if it is volatile, the price at which it leaves Realtime
	margin    float64 // hysteresis for changing layer; 1, which is none, for a new page
	spread    float64 // shortens a first wait
	jitter    float64 // shortens every wait
}

// recall returns what is known of a page, and the wait that it asks for at an average rank.
// Of a page that has been fetched again, none of that depends on the present policy.
func (r *rules) recall(h History) (rec record, wait float64) {
	rec, likelihoods, ok := h.parse()
	if !ok {
		// It starts at the slow end of Daily, wherever that is, so only its rank decides its layer.
		wait = r.bands[Daily].longest
		return record{belief: r.scale.prior(), yardstick: yardstick{wait, wait, r.yardstick.static}}, wait
	}
	rec.believe(rec.scale, likelihoods)
	return rec, min(rec.changeInterval(), max(rec.yardstick.daily, maxBackoff*rec.watched))
}

func (r *rules) assess(page Page) assessment {
	rec, wait := r.recall(page.History)
	a := assessment{rank: 1, layer: min(page.Layer, Realtime), yardstick: rec.yardstick, margin: margin, spread: 1}
	if page.Rank > 0 {
		a.rank = min(page.Rank, math.MaxFloat32)
	}
	a.natural = wait / min(math.Sqrt(a.rank), maxRankBoost)
	if r.budgeted {
		a.gains, a.yardstick = rec.gains(), pricedYardstick(r.bands)
	}

	static := rec.quiet >= a.yardstick.static
	switch {
	case page.Pinned:
		a.fixed, a.allowed = true, r.bands[a.layer]
	case page.Dormant, static:
		a.layer, a.fixed, a.allowed = Base, true, r.bands[Base]
	case rec.hasChanged() && r.realtime:
		a.allowed = band{0, r.bands[Base].longest}
		r.scoreForRealtime(&a, &rec, page.Key)
	default:
		a.allowed = band{min(r.bands[Daily].shortest, r.bands[Base].shortest), r.bands[Base].longest}
	}

	random := uniform(page.Key ^ math.Float64bits(rec.watched))
	a.jitter = 1 - minJitter - (maxJitter-minJitter)*random
	// A refresh right after the first fetch leaves the page as good as new.
	if !rec.hasChanged() && rec.watched < rec.yardstick.realtime/2 {
		a.margin, a.spread = 1, 1-firstSpread*random
		a.allowed.shortest = a.allowed.clamp(a.allowed.shortest / (1 - firstSpread))
	}
	if page.Dormant {
		a.allowed.shortest = a.allowed.longest
	}
	return a
}

// scoreForRealtime sets the merit of a page that may enter or stay in Realtime.
func (r *rules) scoreForRealtime(a *assessment, rec *record, key uint64) {
	rank, misses := a.rank, 0
	if a.layer == Realtime {
		rank, misses = rank*margin, 1
	}
	changes := bits.OnesCount8(rec.recent & (1<<volatileStreak - 1))
	if rank >= highRank && changes+misses >= volatileStreak {
		a.exitPrice = volatileWorth * rank * r.bands[Realtime].longest
	} else if !r.budgeted && a.layerFor(a.natural) != Realtime {
		return // its wait is too long for Realtime anyway
	}
	tieBreak := 1 + 1e-6*uniform(key)
	a.merit = rank * rec.changeWithin(rec.yardstick.realtime) * tieBreak
}

// choose returns the layer and the wait, in seconds, of a page under terms.
func (r *rules) choose(a *assessment, terms Terms) (Layer, float64) {
	wait, price := a.natural, 0.0
	if r.budgeted && terms.Price > 0 {
		price = terms.Price / a.jitter // or similar pages would all change layer at the same price
		wait = a.gains.waitFor(price / a.rank)
	}

	layer := a.layerFor(wait * a.spread)
	switch {
	case a.fixed:
		layer = a.layer
	case a.merit <= max(terms.Bar, 0):
		layer = min(layer, Daily)
	case price < a.exitPrice:
		layer = Realtime
	}
	b := r.bands[layer]
	wait = a.allowed.clamp(wait) * a.spread * a.jitter
	return layer, min(max(wait, b.shortest), b.longest*a.jitter)
}

func (a *assessment) layerFor(wait float64) Layer {
	return a.yardstick.layerFor(wait, a.layer, a.margin)
}

// uniform maps a key to a number in [0, 1) by the SplitMix64 finalizer, so that
// keys need not be well mixed.
func uniform(key uint64) float64 {
	key += 0x9e3779b97f4a7c15
	key = (key ^ key>>30) * 0xbf58476d1ce4e5b9
	key = (key ^ key>>27) * 0x94d049bb133111eb
	return float64((key^key>>31)>>11) / (1 << 53)
}
