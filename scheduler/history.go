package scheduler

import (
	"encoding/binary"
	"math"
	"slices"
	"time"
)

// History is what a page's refetches have shown of how often it changes, in
// some 50 to 70 bytes that are safe to store. It keeps its meaning under any
// [Policy]. Nil, and bytes that are no History, stand for a page fetched once.
type History []byte

// A History holds, in order: its format; scale.slowest; the fields recent,
// watched and quiet of a record; its yardstick, unless that is the usual one; and
// for each level the likelihood of what was seen, as the square root of its ratio to the
// greatest. It stores likelihoods because, unlike beliefs, they hardly depend on the prior.
const (
	formatUsualYardstick = 1
	formatOwnYardstick   = 2

	headerBytes    = 11
	yardstickBytes = 12
)

// A page's change rate may shift at any time. These are the chances of that for
// each fetch, and for each Interval of Base that passes.
const (
	forgetPerFetch = 0.01
	forgetPerBase  = 0.05
)

// record is a History, decoded for one scale.
type record struct {
	belief
	yardstick yardstick
	recent    uint8   // a bit for each of the last refetches that saw a change, newest lowest
	watched   float64 // seconds from the first fetch to the last; 0 if nothing is known
	quiet     float64 // seconds, up to the last fetch, in which the page is known not to have changed
}

func (rec *record) hasChanged() bool {
	return rec.quiet < rec.watched
}

// Observe returns h with one more refetch added: it came elapsed after the
// fetch before, however late that was, and found the page changed or not. Call
// it for dormant pages too, since a page without a history has its wait cut
// short to spread the load. It does not change h.
func (p Policy) Observe(h History, elapsed time.Duration, changed bool) History {
	if elapsed <= 0 {
		return h
	}
	r := p.rules()
	seconds := elapsed.Seconds()
	rec, prior := h.decode(r.scale), r.scale.prior()
	rec.yardstick = r.yardstick

	kept := (1 - forgetPerFetch) * math.Exp(-forgetPerBase*seconds/r.bands[Base].longest)
	var likelihood [maxLevels]float64
	rate := r.scale.rate()
	for i := range rec.levels {
		// Only ratios matter. Dividing by the likelihood of level 0 keeps that one from underflowing.
		seen := math.Exp((r.scale.rate() - rate) * seconds)
		if changed {
			seen = -math.Expm1(-rate * seconds)
		}
		likelihood[i] = seen * (kept*rec.chance[i]/prior.chance[i] + 1 - kept)
		rate *= 2
	}

	rec.recent <<= 1
	rec.watched += seconds
	rec.quiet += seconds
	if changed {
		rec.recent |= 1
		rec.quiet = 0
	}
	return rec.encode(likelihood[:rec.levels])
}

// ChangeInterval estimates the mean time between a page's changes. It reports
// false if no refetch has seen a change.
func (p Policy) ChangeInterval(h History) (time.Duration, bool) {
	rec := h.decode(p.rules().scale)
	if !rec.hasChanged() {
		return 0, false
	}
	return duration(rec.changeInterval()), true
}

// Freshness estimates the share of the time, from 0 to 1, for which the copy of
// a page is up to date if it is fetched after every such wait.
func (p Policy) Freshness(h History, wait time.Duration) float64 {
	if wait <= 0 {
		return 1
	}
	rec := h.decode(p.rules().scale)
	return rec.freshness(wait.Seconds())
}

func (rec *record) encode(likelihood []float64) History {
	format, times := byte(formatUsualYardstick), []float64{rec.watched, rec.quiet}
	if rec.yardstick != usualYardstick() {
		format = formatOwnYardstick
		times = append(times, rec.yardstick.realtime, rec.yardstick.daily, rec.yardstick.static)
	}
	h := make(History, 0, headerBytes+yardstickBytes+2*len(likelihood))
	h = append(h, format, byte(int8(rec.slowest)), rec.recent)
	for _, seconds := range times {
		h = binary.LittleEndian.AppendUint32(h, math.Float32bits(float32(seconds)))
	}
	greatest := slices.Max(likelihood)
	for _, l := range likelihood {
		h = binary.LittleEndian.AppendUint16(h, uint16(math.Round(math.Sqrt(l/greatest)*math.MaxUint16)))
	}
	return h
}

// parse returns a record with the scale that h was written in, but without its belief, and the
// stored likelihoods. It reports false if h is no History.
func (h History) parse() (rec record, likelihoods []byte, ok bool) {
	if len(h) <= headerBytes {
		return record{}, nil, false
	}
	secondsAt := func(offset int) float64 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(h[offset:])))
	}
	rec = record{yardstick: usualYardstick(), recent: h[2], watched: secondsAt(3), quiet: secondsAt(7)}
	likelihoods = h[headerBytes:]
	if h[0] == formatOwnYardstick && len(likelihoods) > yardstickBytes {
		rec.yardstick = yardstick{secondsAt(headerBytes), secondsAt(headerBytes + 4), secondsAt(headerBytes + 8)}
		likelihoods = likelihoods[yardstickBytes:]
	} else if h[0] != formatUsualYardstick {
		return record{}, nil, false
	}
	rec.scale = scale{slowest: int(int8(h[1])), levels: len(likelihoods) / 2}

	for _, seconds := range [...]float64{rec.watched, rec.yardstick.realtime, rec.yardstick.daily, rec.yardstick.static} {
		isDuration := 0 < seconds && seconds <= math.MaxFloat32 // which NaN is not
		if !isDuration {
			return record{}, nil, false
		}
	}
	quietFits := 0 <= rec.quiet && rec.quiet <= rec.watched
	levelsFit := len(likelihoods)%2 == 0 && firstUsual < rec.levels && rec.levels <= maxLevels
	return rec, likelihoods, quietFits && levelsFit
}

// decode returns what h says on a given scale.
func (h History) decode(s scale) record {
	rec, likelihoods, ok := h.parse()
	if !ok {
		return record{belief: s.prior()}
	}
	rec.believe(s, likelihoods)
	return rec
}

// believe moves a parsed record to a scale, and gives it the belief that follows from the stored likelihoods.
func (rec *record) believe(s scale, likelihoods []byte) {
	// Levels beyond either end of the stored scale are as likely as that end.
	shift, last := rec.slowest-s.slowest, rec.levels-1
	rec.belief = s.prior()
	for i := range s.levels {
		root := float64(binary.LittleEndian.Uint16(likelihoods[2*min(max(i+shift, 0), last):]))
		rec.chance[i] *= root*root + 0.01 // rounding must not rule a level out
	}
	rec.normalize()
}
