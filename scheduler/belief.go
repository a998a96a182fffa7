package scheduler

import "math"

const (
	// maxPaces is enough for bands from 10 ms to a year.
	maxPaces = 40
	// firstUsual is the pace of a few times Base's interval.
	firstUsual = 3
	// Of pages not yet watched, staticShare are expected never to change. The
	// rest are spread evenly over the paces, but thinly over the unusual ones.
	staticShare   = 0.35
	unusualWeight = 0.05
)

// scale lists the paces at which a page may be changing. At pace i it changes
// at random, on average every 2^(slowest-i) seconds. Pace 0 is far slower than
// any layer and stands for "never".
type scale struct {
	slowest, paces int
	lastUsual      int // paces after this one are too fast to be common
}

func newScale(base, realtime band) scale {
	slowest := math.Ilogb(base.longest) + firstUsual + 3
	return scale{
		slowest:   slowest,
		paces:     min(slowest-math.Ilogb(realtime.shortest)+2, maxPaces),
		lastUsual: slowest - math.Ilogb(realtime.longest) + 1,
	}
}

// rate returns the changes a second at pace 0. It doubles with each pace.
func (s scale) rate() float64 {
	return math.Ldexp(1, -s.slowest)
}

// prior returns the chance of each pace for a page of which nothing is known.
func (s scale) prior() belief {
	b := belief{scale: s}
	var sum float64
	for i := 1; i < s.paces; i++ {
		b.chance[i] = 1
		if i < firstUsual || i > s.lastUsual {
			b.chance[i] = unusualWeight
		}
		sum += b.chance[i]
	}
	b.chance[0] = sum * staticShare / (1 - staticShare)
	b.normalize()
	return b
}

// belief is the chance that a page changes at each pace of a scale.
type belief struct {
	scale
	chance [maxPaces]float64
}

func (b *belief) normalize() {
	var sum float64
	for _, c := range b.chance[:b.paces] {
		sum += c
	}
	factor := 1 / sum
	for i := range b.chance[:b.paces] {
		b.chance[i] *= factor
	}
}

// inTwiceTheTime doubles the time that a chance of a change refers to.
func inTwiceTheTime(changed float64) float64 {
	return changed * (2 - changed)
}

// changeInterval estimates the seconds between changes. It averages the square
// roots of the rates: a mean of the rates would be ruled by a small chance of a
// fast pace, and a mean of their logarithms by a small chance of "never".
func (b *belief) changeInterval() float64 {
	var mean float64
	root := math.Sqrt(b.rate())
	for _, c := range b.chance[:b.paces] {
		mean += c * root
		root *= math.Sqrt2
	}
	return 1 / (mean * mean)
}

// changeWithin returns the chance of a change within that many seconds.
func (b *belief) changeWithin(wait float64) float64 {
	var sum float64
	changed := -math.Expm1(-b.rate() * wait)
	for _, c := range b.chance[:b.paces] {
		sum += c * changed
		changed = inTwiceTheTime(changed)
	}
	return sum
}

// freshness returns the share of a wait for which a copy stays up to date.
func (b *belief) freshness(wait float64) float64 {
	var sum float64
	changes := b.rate() * wait
	changed := -math.Expm1(-changes)
	for _, c := range b.chance[:b.paces] {
		sum += c * changed / changes
		changes, changed = 2*changes, inTwiceTheTime(changed)
	}
	return min(sum, 1)
}

// gains holds the seconds of freshness that one more fetch adds when a page is
// fetched at a given wait: E[(1 - exp(-rt)(1 + rt)) / r] for rate r and wait t.
// Staleness is least when that, times rank, is the same for all pages.
type gains struct {
	shortest float64 // the wait of at[0]; it doubles with each entry
	at       [maxPaces]float32
	waits    int
}

// gains covers every wait up to that of firstUsual. Rates and waits are both
// powers of two, so one row of terms serves all the waits.
func (b *belief) gains() gains {
	g := gains{shortest: math.Ldexp(1, b.slowest-b.paces+1), waits: b.paces - firstUsual}
	var terms [2 * maxPaces]float64
	changes := b.rate() * g.shortest
	changed := -math.Expm1(-changes)
	for k := range b.paces + g.waits {
		terms[k] = (changed - changes*(1-changed)) / changes
		changes, changed = 2*changes, inTwiceTheTime(changed)
	}
	wait := g.shortest
	for j := range g.waits {
		var sum float64
		for i, term := range terms[j : j+b.paces] {
			sum += b.chance[i] * term
		}
		g.at[j] = float32(sum * wait)
		wait *= 2
	}
	return g
}

// waitFor returns the wait at which a fetch gains that much, or the longest
// that g covers.
func (g *gains) waitFor(gain float64) float64 {
	var lastWait, lastGain float64
	wait := g.shortest
	for _, at := range g.at[:g.waits] {
		if float64(at) > gain {
			return lastWait + (wait-lastWait)*(gain-lastGain)/(float64(at)-lastGain)
		}
		lastWait, lastGain, wait = wait, float64(at), 2*wait
	}
	return lastWait
}
