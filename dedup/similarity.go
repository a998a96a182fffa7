package dedup

// Similarity estimates how alike two pages' bodies are, from 0 to 1: the share
// of their runs of four words that both have. It is symmetric.
//
// It is 0 for an empty or malformed Sketch, and for two pages in one template
// that are about different things, however much text they share: variants of a
// product, pages of one listing, or job adverts with the same company profile.
func Similarity(a, b Sketch) float64 {
	overlap := Overlap(a, b)
	if overlap == 0 || a.template() == b.template() && haveOwnSubjects(a, b, overlap) {
		return 0
	}
	return overlap
}

// Overlap is like Similarity, but takes no account of what the pages are about.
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
