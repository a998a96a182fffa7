package scheduler

import "math"

const (
	// maxLevels is enough for bands from 10 ms to a year.
	maxLevels = 40
	// firstUsual is the level of a page that changes once in a few of Base's intervals.
	firstUsual = 3
	// lastUsual is that of one that changes some 500 times in Base's interval: hourly, if that is a month.
	lastUsual = 15
	// In the prior, staticShare of pages never change. The rest are spread evenly
	// over the levels, except that unusually slow or fast levels get unusualWeight.
	staticShare   = 0.35
	unusualWeight = 0.05
)

// scale divides change rates into levels. A page at level i changes as a Poisson
// process, on average every 2^(slowest-i) seconds. Level 0 is far slower than
// any layer and stands for "never".
type scale struct{ slowest, levels int }

func newScale(base, realtime band) scale {
	slowest := math.Ilogb(base.longest) + firstUsual + 3
	return scale{slowest: slowest, levels: min(slowest-math.Ilogb(realtime.shortest)+2, maxLevels)}
}

// rate returns the changes a second at level 0. It doubles with each level.
func (s scale) rate() float64 {
	return math.Ldexp(1, -s.slowest)
}

// prior returns the chance of each level for a page of which nothing is known.
func (s scale) prior() belief {
	b := belief{scale: s}
	var sum float64
	for i := 1; i < s.levels; i++ {
		b.chance[i] = 1
		if i < firstUsual || i > lastUsual {
			b.chance[i] = unusualWeight
		}
		sum += b.chance[i]
	}
	b.chance[0] = sum * staticShare / (1 - staticShare)
	b.normalize()
	return b
}

// belief is a probability distribution over the levels of a page's change rate.
type belief struct {
	scale
	chance [maxLevels]float64
}

func (b *belief) normalize() {
	var sum float64
	for _, c := range b.chance[:b.levels] {
		sum += c
	}
	factor := 1 / sum
	for i := range b.chance[:b.levels] {
		b.chance[i] *= factor
	}
}

// inTwiceTheTime turns the chance of a change within some time into the chance within twice that time.
func inTwiceTheTime(changed float64) float64 {
	return changed * (2 - changed)
}

// changeInterval estimates the seconds between changes. It averages the square
// roots of the rates: a mean of the rates would be ruled by a small chance of a
// fast level, and a mean of their logarithms by a small chance of "never".
func (b *belief) changeInterval() float64 {
	var mean float64
	root := math.Sqrt(b.rate())
	for _, c := range b.chance[:b.levels] {
		mean += c * root
		root *= math.Sqrt2
	}
	return 1 / (mean * mean)
}

// changeWithin returns the chance of a change within that many seconds.
func (b *belief) changeWithin(wait float64) float64 {
	var sum float64
	changed := -math.Expm1(-b.rate() * wait)
	for _, c := range b.chance[:b.levels] {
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
	for _, c := range b.chance[:b.levels] {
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
	at       [maxLevels]float32
	waits    int
}

// gains covers every wait up to that of firstUsual. Rates and waits are both
// powers of two, so one row of terms serves all the waits.
func (b *belief) gains() gains {
	g := gains{shortest: math.Ldexp(1, b.slowest-b.levels+1), waits: b.levels - firstUsual}
	var terms [2 * maxLevels]float64
	changes := b.rate() * g.shortest
	changed := -math.Expm1(-changes)
	for k := range b.levels + g.waits {
		terms[k] = (changed - changes*(1-changed)) / changes
		changes, changed = 2*changes, inTwiceTheTime(changed)
	}
	wait := g.shortest
	for j := range g.waits {
		var sum float64
		for i, term := range terms[j : j+b.levels] {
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
