package dedup

const (
	// openingPairs is how much of each opening is looked for in the other,
	// which is longer so that an insertion does not push it out of sight.
	openingPairs = 32
	// ownPairs is the least that counts as words of a page's own. A corrected
	// word alters two pairs.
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
	if !a.isValid() || !b.isValid() {
		return 0
	}
	var same, filled int
	for bin := range bins {
		filled += int(bit(a[bin]|b[bin] != 0))
		same += int(bit(a[bin] == b[bin]) & bit(a[bin] != 0))
	}
	if same == 0 || a.template() == b.template() && areSiblings(a, b) {
		return 0
	}
	return float64(same) / float64(filled)
}

// areSiblings reports whether two pages in one template each have their own subject.
func areSiblings(a, b Sketch) bool {
	ownA, ownB := a.headline().missingFrom(b.headline()), b.headline().missingFrom(a.headline())
	// A copy is retitled as a whole; "Kettle, red" and "Kettle, blue" are a series.
	if ownA > 0 && ownB > 0 && (2*ownA <= a.headline().len() || 2*ownB <= b.headline().len()) {
		return true
	}
	if min(a.words(), b.words()) > maxTemplateWords {
		return false
	}
	opensA := a.opening().first(openingPairs).missingFrom(b.opening()) >= ownPairs
	opensB := b.opening().first(openingPairs).missingFrom(a.opening()) >= ownPairs
	if ownA+ownB > 0 {
		return opensA || opensB
	}
	return opensA && opensB
}

// hashes is a short list of 16-bit hashes.
type hashes []byte

func (h hashes) len() int { return len(h) / 2 }

func (h hashes) first(n int) hashes { return h[:min(len(h), 2*n)] }

func (h hashes) missingFrom(other hashes) (missing int) {
	for i := 0; i < len(h); i += 2 {
		j := 0
		for j < len(other) && [2]byte(h[i:]) != [2]byte(other[j:]) {
			j += 2
		}
		missing += int(bit(j == len(other)))
	}
	return missing
}
