package scheduler

import (
	"iter"
	"math"
	"time"
)

// sampleSize is the most pages on which a price is tried. It puts the total
// within a few percent for any number of pages.
const sampleSize = 1 << 13

// Settle computes the [Terms] for a set of pages. Price is the one at which their
// refetches add up to the budget, or come as near as the bands allow. Bar is the
// score that only the best RealtimeMaxPages unpinned pages exceed. It reads pages
// once, keeps no History, and needs a few megabytes however many there are.
//
// Planning the same pages under the result, with realtimeFull false, leaves at
// most RealtimeMaxPages unpinned ones in Realtime.
func (p Policy) Settle(pages iter.Seq[Page]) Terms {
	r := p.rules()
	merits := top[struct{}]{size: p.RealtimeMaxPages}
	sample := top[assessment]{size: sampleSize}
	for page := range pages {
		a := r.assess(page)
		if a.merit > 0 {
			merits.offer(struct{}{}, a.merit)
		}
		if r.budgeted {
			// Priority sampling: the pages likely to cost most are surest to be kept.
			sample.offer(a, r.likelyCost(&a)/(1-uniform(^page.Key)))
		}
	}
	terms := Terms{Bar: merits.bestDropped}
	if len(sample.kept) > 0 {
		terms.Price = r.findPrice(&sample, terms.Bar, p.Budget/(24*time.Hour).Seconds())
	}
	return terms
}

// likelyCost guesses a page's share of the budget before the price is known.
// Most pages get fetches as the square root of their rank times their rate.
func (r *rules) likelyCost(a *assessment) float64 {
	_, wait := r.choose(a, Terms{})
	return math.Sqrt(math.Sqrt(a.rank) / wait)
}

// findPrice bisects for the lowest price at which the sampled pages, and those
// that they stand for, need no more than budget fetches a second.
func (r *rules) findPrice(sample *top[assessment], bar, budget float64) float64 {
	weight := make([]float64, len(sample.kept))
	for i := range sample.kept {
		weight[i] = max(1, sample.bestDropped/r.likelyCost(&sample.kept[i].value))
	}
	// A fetch gains at most its wait times the rank, so these bounds are ample.
	// They are fixed and the steps are coarse, so that successive runs usually
	// find exactly the same price, and no due time moves.
	low, high := r.bands[Realtime].shortest*1e-12, r.bands[Base].longest*1e12
	for high > low*1.01 {
		terms := Terms{Price: math.Sqrt(low * high), Bar: bar}
		var cost float64
		for i := range sample.kept {
			_, wait := r.choose(&sample.kept[i].value, terms)
			cost += weight[i] / wait
		}
		if cost > budget {
			low = terms.Price
		} else {
			high = terms.Price
		}
	}
	return high
}
