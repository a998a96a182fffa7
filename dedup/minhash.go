package dedup

import "math/bits"

const (
	binBits = 9
	bins    = 1 << binBits

	// Two bodies that are 0.85 alike share a key with probability
	// 1 - (1 - 0.85^rows)^bands = 0.997; at 0.7 it is 0.89.
	bands = 8
	rows  = 4
)

// A minHash is a one-permutation MinHash of a text's runs of four words. Each run is hashed
// into a bin, and each bin keeps a byte of its highest hash. 0 is an empty bin.
type minHash [bins]byte

// minHashOf also returns the number of the text's words.
func minHashOf(text []byte) (m minHash, count int) {
	var (
		highest [bins]uint32
		buf     [256]word
		a, b, c uint64 // the last three words
	)
	reader := wordReader{text: text}
	for words := reader.read(buf[:]); len(words) > 0; words = reader.read(buf[:]) {
		for _, w := range words {
			count++
			if count >= 4 { // Each place in the run has its own rotation, so that the order of the words counts.
				run := mix(bits.RotateLeft64(a, 48) + bits.RotateLeft64(b, 32) + bits.RotateLeft64(c, 16) + uint64(w))
				bin := run >> (64 - binBits)
				highest[bin] = max(highest[bin], uint32(run))
			}
			a, b, c = b, c, uint64(w)
		}
	}
	for bin, hash := range highest {
		if hash != 0 {
			m[bin] = byte(hash%255) + 1
		}
	}
	return m, count
}

// overlap estimates the share of their runs that two texts have in common.
func (m *minHash) overlap(other *minHash) float64 {
	var same, filled int
	for bin := range bins {
		if m[bin] == 0 && other[bin] == 0 {
			continue
		}
		filled++
		if m[bin] == other[bin] {
			same++
		}
	}
	return float64(same) / float64(max(filled, 1))
}

// keys returns a key for each band.
func (m *minHash) keys() []uint64 {
	keys := make([]uint64, bands)
	for band := range keys {
		key := uint64(band)
		for row := range rows {
			// The first filled bin from a fixed place on is itself a MinHash.
			bin := (row*bands + band) * (bins / (bands * rows))
			for tried := 0; m[bin] == 0 && tried < bins; tried++ {
				bin = (bin + 1) % bins
			}
			key = combine(key, uint64(bin)<<8+uint64(m[bin]))
		}
		keys[band] = key
	}
	return keys
}
