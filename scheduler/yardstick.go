package scheduler

import (
	"math"
	"time"
)

// yardstick holds the lengths of time, in seconds, by which a page is sorted into a layer.
//
// A [History] keeps the yardstick of the policy under which the page was last fetched. An edit
// of the intervals therefore moves no page to another layer before its next fetch, and only fits
// each wait into the new band. That is why a shorter interval never makes a page wait longer.
type yardstick struct {
	realtime, daily float64 // the longest natural wait that belongs in each of these layers
	static          float64 // a page that has not changed for so long belongs in Base
}

// usualYardstick is what the layers' names stand for.
func usualYardstick() yardstick {
	const day = 24 * time.Hour
	return yardstick{realtime: (4 * time.Hour).Seconds(), daily: day.Seconds(), static: (30 * day).Seconds()}
}

// newYardstick puts each border where the faster layer ends. If a gap follows, the border stays
// as near to its usual place as it can: a daily layer of 12 hours still takes the pages that
// change every 20, and a base layer that starts at a week still takes those that change every 3 days.
func newYardstick(bands [Realtime + 1]band) yardstick {
	border := func(faster, slower band, usual float64) float64 {
		return max(faster.longest, min(usual, slower.shortest))
	}
	usual := usualYardstick()
	return yardstick{
		realtime: border(bands[Realtime], bands[Daily], usual.realtime),
		daily:    border(bands[Daily], bands[Base], usual.daily),
		static:   bands[Base].longest,
	}
}

// pricedYardstick is for waits that a price sets. It splits a gap between two bands in the
// middle, so that each page gets the wait that is nearest to what it is worth.
func pricedYardstick(bands [Realtime + 1]band) yardstick {
	border := func(faster, slower band) float64 {
		return max(faster.longest, math.Sqrt(faster.longest*slower.shortest))
	}
	return yardstick{realtime: border(bands[Realtime], bands[Daily]), daily: border(bands[Daily], bands[Base]), static: bands[Base].longest}
}

// layerFor returns the layer that suits a wait. To leave the current layer, the wait must clear its border by a margin.
func (y yardstick) layerFor(wait float64, current Layer, margin float64) Layer {
	isWithin := func(layer Layer, border float64) bool {
		if current >= layer {
			return wait <= border*margin
		}
		return wait <= border/margin
	}
	switch {
	case isWithin(Realtime, y.realtime):
		return Realtime
	case isWithin(Daily, y.daily):
		return Daily
	}
	return Base
}
