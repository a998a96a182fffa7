package dedup

import "encoding/binary"

const (
	// ownPairs is the shortest run of pairs that counts as words of a page's
	// own. A corrected word alters two.
	ownPairs = 4
	// maxTemplateWords is the most that a template's small print is taken to have.
	maxTemplateWords = 1000
	// ownShingles is how many runs of four words, which only one of two pages has,
	// make more than a few corrections.
	ownShingles = 24
	// ownItems is how many short lines, which only one of two pages has, make
	// more than a date and a counter.
	ownItems = 6
)

// haveOwnSubjects reports whether two pages in one template are about different things.
func haveOwnSubjects(a, b Sketch, overlap float64) bool {
	headlines, titles := compareNames(a, b, headlineList), compareNames(a, b, titleList)
	unshared := (1 - overlap) / (1 + overlap) * float64(a.words()+b.words())
	switch {
	case headlines == series,
		headlines == extended && a.lead() != b.lead() && a.lead() != 0 && b.lead() != 0, // "Phone" and "Phone Pro" have their own prices.
		titles == series && (unshared > 0 || ownOpening(a, b)+ownOpening(b, a) > 0),
		(headlines != equal || titles == unrelated) && unshared >= ownShingles,
		a.fields() != b.fields() && a.fields() != 0 && b.fields() != 0,
		haveOwnItems(a.list(itemList), b.list(itemList)):
		return true
	case min(a.words(), b.words()) > maxTemplateWords:
		return false
	case headlines != equal:
		return ownOpening(a, b)+ownOpening(b, a) > 0
	}
	return min(ownOpening(a, b), ownOpening(b, a)) >= ownPairs
}

// A relation says how two headlines, or two titles, compare.
type relation uint8

const (
	equal relation = iota
	// extended names are such as "Kestrels" and "Print: Kestrels".
	extended
	// series names differ in part, as "Kettle, red" and "Kettle, blue" do.
	series
	// unrelated names may be those of different pages, or of a retitled copy.
	unrelated
)

func compareNames(a, b Sketch, list int) relation {
	nameA, nameB := a.list(list), b.list(list)
	switch ownA, ownB := nameA.missingFrom(nameB), nameB.missingFrom(nameA); {
	case ownA == 0 && ownB == 0:
		return equal
	case ownA == 0 || ownB == 0:
		return extended
	case 3*ownA <= 2*nameA.len() || 3*ownB <= 2*nameB.len():
		return series
	}
	return unrelated
}

// haveOwnItems reports whether a third of two pages' items are on only one of them.
func haveOwnItems(a, b hashes) bool {
	a, b = withinReach(a, b)
	ownA, ownB := a.missingFrom(b), b.missingFrom(a)
	own, shared := ownA+ownB, a.len()-ownA
	return own >= ownItems && 2*own >= shared
}

// haveOwnDetails reports whether each of two pages states something that the other does not.
func haveOwnDetails(a, b hashes) bool {
	a, b = withinReach(a, b)
	return a.missingFrom(b) > 0 && b.missingFrom(a) > 0
}

// withinReach cuts two samples to what can be compared. Each is the lowest
// hashes of its page, so that is as far as a full one reaches.
func withinReach(a, b hashes) (hashes, hashes) {
	reach := uint16(1<<16 - 1)
	for _, sample := range []hashes{a, b} {
		if sample.len() == maxItems {
			reach = min(reach, sample.at(maxItems-1))
		}
	}
	return a.upTo(reach), b.upTo(reach)
}

// ownOpening returns the longest run of pairs in a's opening that b's lacks.
// It ignores a's last pairs, which b may have just beyond its recorded opening.
func ownOpening(a, b Sketch) (longest int) {
	opening, run, wasShared := a.list(openingList), 0, false
	for i := range min(opening.len(), max(openingWords, opening.len()-openingWords)) {
		isShared := b.list(openingList).contains(opening.at(i))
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

// upTo returns the start of a sorted list, up to a hash.
func (h hashes) upTo(limit uint16) hashes {
	for h.len() > 0 && h.at(h.len()-1) > limit {
		h = h[:len(h)-2]
	}
	return h
}
