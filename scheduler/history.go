package scheduler

import (
	"encoding/binary"
	"math"
	"time"
)

// History is what a page's refetches have shown of how often it changes, in
// about 50 bytes that are safe to store. It keeps its meaning under any
// [Policy]. Nil, and bytes that are no History, stand for a page fetched once.
type History []byte

// A History holds, in order: its format; scale.slowest; the fields recent,
// watched and quiet of a record; and for each level the likelihood of what was
// seen, as the square root of its ratio to the greatest. It stores likelihoods
// because, unlike beliefs, they hardly depend on the policy's prior.
const (
	historyFormat = 1
	headerBytes   = 11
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
	recent  uint8   // a bit for each of the last refetches that saw a change, newest lowest
	watched float64 // seconds from the first fetch to the last; 0 if nothing is known
	quiet   float64 // seconds, up to the last fetch, in which the page is known not to have changed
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
	h := make(History, 0, headerBytes+2*len(likelihood))
	h = append(h, historyFormat, byte(int8(rec.slowest)), rec.recent)
	h = binary.LittleEndian.AppendUint32(h, math.Float32bits(float32(rec.watched)))
	h = binary.LittleEndian.AppendUint32(h, math.Float32bits(float32(rec.quiet)))
	var greatest float64
	for _, l := range likelihood {
		greatest = max(greatest, l)
	}
	for _, l := range likelihood {
		h = binary.LittleEndian.AppendUint16(h, uint16(math.Round(math.Sqrt(l/greatest)*math.MaxUint16)))
	}
	return h
}

func (h History) decode(s scale) record {
	rec := record{belief: s.prior()}
	if len(h) <= headerBytes || (len(h)-headerBytes)%2 != 0 || h[0] != historyFormat {
		return rec
	}
	watched := math.Float32frombits(binary.LittleEndian.Uint32(h[3:]))
	quiet := math.Float32frombits(binary.LittleEndian.Uint32(h[7:]))
	if valid := 0 <= quiet && quiet <= watched && 0 < watched && watched <= math.MaxFloat32; !valid {
		return rec
	}
	rec.recent, rec.watched, rec.quiet = h[2], float64(watched), float64(quiet)

	// Levels beyond either end of the stored scale are as likely as that end.
	stored := h[headerBytes:]
	shift, last := int(int8(h[1]))-s.slowest, len(stored)/2-1
	for i := range s.levels {
		root := float64(binary.LittleEndian.Uint16(stored[2*min(max(i+shift, 0), last):]))
		rec.chance[i] *= root*root + 0.01 // rounding must not rule a level out
	}
	rec.normalize()
	return rec
}
