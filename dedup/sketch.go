package dedup

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

const (
	bins  = 512
	bands = 8
	rows  = 4
)

// A Sketch is a compact, opaque summary of a page's main content. A page with
// an empty Sketch is never a near duplicate.
type Sketch []byte

// NewSketch summarises a page's main text.
func NewSketch(main []byte) Sketch {
	words := bytes.Fields(bytes.ToLower(main))
	if len(words) < 8 {
		return nil
	}
	var least [bins]uint32
	s := make(Sketch, bins)
	for i := range len(words) - 3 {
		h := xxh3.Hash(bytes.Join(words[i:i+4], nil))
		if bin := h >> 55; uint32(h) > least[bin] {
			least[bin], s[bin] = uint32(h), byte(uint32(h)%255+1)
		}
	}
	return s
}

// Keys returns the keys under which to index the page and to look for its
// near duplicates.
func (s Sketch) Keys() []uint64 {
	if len(s) != bins {
		return nil
	}
	keys := make([]uint64, bands)
	for band := range keys {
		keys[band] = xxh3.HashSeed(s[band*bins/bands:][:4*rows], uint64(band))
	}
	return keys
}

// Similarity estimates how alike two main contents are, from 0 to 1.
func Similarity(a, b Sketch) float64 {
	if len(a) != bins || len(b) != bins {
		return 0
	}
	var same, used float64
	for i := range a {
		if a[i]|b[i] != 0 {
			used++
			if a[i] == b[i] {
				same++
			}
		}
	}
	return same / max(used, 1)
}
