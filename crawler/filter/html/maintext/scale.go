package maintext

import (
	"math/bits"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
)

// A row writes the features of one block into a boost.Table, each scaled to fit.
type row struct{ boost.Row }

// count adds a number on a logarithmic scale, with four steps to each doubling.
func (r *row) count(n int32) { r.Add(logScale(n)) }

func logScale(n int32) uint8 {
	value := uint32(max(n, 0))
	width := uint32(bits.Len32(value))
	if width > 3 {
		value = 4*(width-3) + value>>(width-3)
	}
	return uint8(value)
}

// offset adds a number that may be negative, on a logarithmic scale.
func (r *row) offset(n int32) {
	const middle = boost.MaxValue / 2
	distance := min(logScale(max(n, -n)), middle)
	if n < 0 {
		r.Add(middle - distance)
	} else {
		r.Add(middle + distance)
	}
}

// share adds the ratio of a part to its whole. It is 0 if there is no whole.
func (r *row) share(part, whole int32) {
	const steps = 62
	var value uint8
	if whole > 0 {
		value = 1 + uint8(steps*float32(min(max(part, 0), whole))/float32(whole))
	}
	r.Add(value)
}

// score adds what a vocabulary says.
func (r *row) score(score int32) {
	const middle = boost.MaxValue / 2
	r.Add(uint8(middle + min(max(score*12/WeightUnit, -middle), middle)))
}

func (r *row) flag(set bool) {
	var value uint8
	if set {
		value = 1
	}
	r.Add(value)
}

// hashMultiplier spreads a number over all 64 bits. It is 2⁶⁴ divided by the golden ratio.
const hashMultiplier = 0x9E3779B97F4A7C15

// A counter gives each distinct key a slot of its own, faster than a map does.
type counter struct {
	keys []uint64
}

// reset makes room for n keys, and returns the number of slots.
func (c *counter) reset(n int) int {
	c.keys = resized(c.keys, 2<<bits.Len(uint(n)))
	return len(c.keys)
}

func (c *counter) slot(key uint64) int32 {
	key = key*hashMultiplier | 1 // Zero marks a free slot.
	mask := uint64(len(c.keys) - 1)
	i := key >> 32 & mask
	for c.keys[i] != 0 && c.keys[i] != key {
		i = (i + 1) & mask
	}
	c.keys[i] = key
	return int32(i)
}
