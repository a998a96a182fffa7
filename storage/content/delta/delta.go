// Package delta describes a text by the parts that it shares with another. The
// description is simple enough for plain SQL to expand, which the view versions does.
package delta

import "bytes"

const (
	// minBlock is the shortest run that is looked for. A shorter one would take more room to name than to repeat.
	minBlock = 16
	// maxBlocks bounds the index and the number of pieces, each of which costs SQL a copy of the base.
	maxBlocks = 2048
)

// Delta builds a text from a base.
type Delta struct {
	// Added holds the bytes that were not found in the base.
	Added []byte
	// Pieces are the parts of the text in order, each as its offset and length in the base followed by Added.
	Pieces [][2]int
}

// New returns a Delta that builds target from base, in time linear in their sizes.
// It finds blocks of base wherever they stand in target, and extends each match both ways.
func New(base, target []byte) Delta {
	block := max(minBlock, max(len(base), len(target))/maxBlocks)
	hash := newRollingHash(block)
	offsets := make(map[uint64]int, len(base)/block)
	for at := len(base) - block; at >= 0; at -= block {
		offsets[hash.of(base[at:at+block])] = at
	}

	d := Delta{Added: []byte{}, Pieces: [][2]int{}}
	add := func(text []byte) {
		if len(text) > 0 {
			d.Pieces = append(d.Pieces, [2]int{len(base) + len(d.Added), len(text)})
			d.Added = append(d.Added, text...)
		}
	}
	var key uint64
	done := 0
	for at := 0; at+block <= len(target); {
		if at == done {
			key = hash.of(target[at : at+block])
		} else {
			key = hash.roll(key, target[at-1], target[at+block-1])
		}
		from, found := offsets[key]
		if !found || !bytes.Equal(base[from:from+block], target[at:at+block]) {
			at++
			continue
		}
		for at > done && from > 0 && base[from-1] == target[at-1] {
			at, from = at-1, from-1
		}
		length := sharedPrefix(base[from:], target[at:])
		add(target[done:at])
		d.Pieces = append(d.Pieces, [2]int{from, length})
		at += length
		done = at
	}
	add(target[done:])
	return d
}

func sharedPrefix(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// rollingHash is the polynomial hash of Rabin and Karp, over a window of fixed size.
type rollingHash struct {
	weightOut uint64 // of a byte that has just left the window
}

const multiplier = 0x9e3779b97f4a7c15

func newRollingHash(window int) rollingHash {
	weight := uint64(1)
	for range window {
		weight *= multiplier
	}
	return rollingHash{weight}
}

func (rollingHash) of(window []byte) (sum uint64) {
	for _, b := range window {
		sum = sum*multiplier + uint64(b)
	}
	return sum
}

// roll moves the window on by one byte.
func (h rollingHash) roll(sum uint64, out, in byte) uint64 {
	return sum*multiplier + uint64(in) - h.weightOut*uint64(out)
}
