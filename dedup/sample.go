package dedup

import (
	"bytes"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

// hashes is a short list of 16-bit hashes.
type hashes []uint16

func short(hash uint64) uint16 { return uint16(hash >> 48) }

func (h hashes) missingFrom(other hashes) (missing int) {
	for _, hash := range h {
		if !slices.Contains(other, hash) {
			missing++
		}
	}
	return missing
}

// A sample stands for a set of any size. It is the set's lowest hashes, in order,
// so two samples hold the same ones of what their sets share.
type sample hashes

const sampleSize = 32

// add returns the place at which it has put a hash, or -1.
func (s *sample) add(hash uint16) int {
	if len(*s) == sampleSize && hash >= (*s)[sampleSize-1] {
		return -1
	}
	i, found := slices.BinarySearch(*s, hash)
	if found {
		return -1
	}
	if *s == nil {
		*s = make(sample, 0, sampleSize)
	}
	*s = slices.Insert((*s)[:min(len(*s), sampleSize-1)], i, hash)
	return i
}

// addText adds a text by its fingerprint, unless it is blank.
func (s *sample) addText(text []byte) {
	hash := fingerprint(text)
	if hash != 0 {
		s.add(short(uint64(hash)))
	}
}

// comparableParts cuts two samples to the hashes up to which both are complete.
func comparableParts(a, b sample) (hashes, hashes) {
	reach := uint16(math.MaxUint16)
	for _, s := range []sample{a, b} {
		if len(s) == sampleSize {
			reach = min(reach, s[sampleSize-1])
		}
	}
	return a.upTo(reach), b.upTo(reach)
}

func (s sample) upTo(limit uint16) hashes {
	for len(s) > 0 && s[len(s)-1] > limit {
		s = s[:len(s)-1]
	}
	return hashes(s)
}

// compare counts what only the first of two samples has, what only the second has, and what both have.
func compare(a, b sample) (onlyA, onlyB, shared int) {
	partA, partB := comparableParts(a, b)
	onlyA, onlyB = partA.missingFrom(partB), partB.missingFrom(partA)
	return onlyA, onlyB, len(partA) - onlyA
}

// surroundings samples the lines around a page's main text.
type surroundings struct {
	lines   sample
	lengths []byte // of those lines, capped
	bytes   int    // of all lines
}

// surroundingsOf does not fold the lines: they are compared only within a site, which writes them alike.
func surroundingsOf(text []byte) surroundings {
	s := surroundings{bytes: len(text), lengths: make([]byte, 0, sampleSize+1)}
	for line := range bytes.Lines(text) {
		i := s.lines.add(short(xxh3.Hash(line)))
		if i >= 0 {
			s.lengths = slices.Insert(s.lengths, i, byte(min(len(line), math.MaxUint8)))[:len(s.lines)]
		}
	}
	return s
}

// bytesMissingFrom estimates how much of the surroundings another page lacks. It is 0 if the samples are too small to tell.
func (s surroundings) bytesMissingFrom(other surroundings) int {
	const minLines = 8
	own, others := comparableParts(s.lines, other.lines)
	if len(own) < minLines {
		return 0
	}
	var missing, all int
	for i, line := range own {
		all += int(s.lengths[i])
		if !slices.Contains(others, line) {
			missing += int(s.lengths[i])
		}
	}
	return s.bytes * missing / max(all, 1)
}
