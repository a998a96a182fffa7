package dedup

import "encoding/binary"

const (
	// ownPairs is the shortest run of pairs that counts as words of a page's
	// own. A corrected word alters two.
	ownPairs = 4
	// maxTemplateWords is the most that a template's small print is taken to have.
	maxTemplateWords = 1000
)

// Similarity estimates how alike two pages' bodies are, from 0 to 1: the share
// of their runs of four words that both have. It is symmetric.
//
// It is 0 for an empty or malformed Sketch, and for two pages in one template
// whose headlines or openings show that they are different pages, however much
// text they share: variants of a product, or short notes above long small print.
func Similarity(a, b Sketch) float64 {
	overlap := Overlap(a, b)
	if overlap == 0 || a.template() == b.template() && haveOwnSubjects(a, b) {
		return 0
	}
	return overlap
}

// Overlap is like Similarity, but takes no account of headlines and openings.
func Overlap(a, b Sketch) float64 {
	if !a.isValid() || !b.isValid() {
		return 0
	}
	var same, filled int
	for bin := range bins {
		filled += int(bit(a[bin]|b[bin] != 0))
		same += int(bit(a[bin] == b[bin]) & bit(a[bin] != 0))
	}
	return float64(same) / float64(max(filled, 1))
}

// haveOwnSubjects reports whether two pages in one template each have their own subject.
func haveOwnSubjects(a, b Sketch) bool {
	headA, headB := a.headline(), b.headline()
	ownA, ownB := headA.missingFrom(headB), headB.missingFrom(headA)
	// A copy keeps its headline or gets a wholly new one. Headlines that differ in
	// part, such as "Kettle, red" and "Kettle, blue", belong to a series of pages.
	if ownA > 0 && ownB > 0 && (3*ownA <= 2*headA.len() || 3*ownB <= 2*headB.len()) {
		return true
	}
	if min(a.words(), b.words()) > maxTemplateWords {
		return false
	}
	opensA, opensB := ownOpening(a, b), ownOpening(b, a)
	if ownA+ownB > 0 {
		return opensA+opensB > 0
	}
	return min(opensA, opensB) >= ownPairs
}

// ownOpening returns the longest run of pairs in a's opening that b's lacks.
// It ignores a's last pairs, which b may have just beyond its recorded opening.
func ownOpening(a, b Sketch) (longest int) {
	opening, run, wasShared := a.opening(), 0, false
	for i := range min(opening.len(), max(openingWords, opening.len()-openingWords)) {
		isShared := b.opening().contains(opening.at(i))
		if !isShared {
			run++
		} else if wasShared { // a single shared pair, such as "of the", may be chance
			run = 0
		}
		longest, wasShared = max(longest, run), isShared
	}
	return longest
}

// hashes is a short list of 16-bit hashes.
type hashes []byte

func (h hashes) len() int { return len(h) / 2 }

func (h hashes) at(i int) uint16 { return binary.LittleEndian.Uint16(h[2*i:]) }

func (h hashes) contains(hash uint16) bool {
	for i := range h.len() {
		if h.at(i) == hash {
			return true
		}
	}
	return false
}

func (h hashes) missingFrom(other hashes) (missing int) {
	for i := range h.len() {
		if !other.contains(h.at(i)) {
			missing++
		}
	}
	return missing
}
