package dedup

// Similarity estimates how alike two pages' bodies are, from 0 to 1: the share
// of their runs of four words that both have. It is symmetric.
//
// It is 0 for an empty or malformed Sketch, and for two pages in one template
// that are about different things, however much text they share: variants of a
// product, pages of one listing, or job adverts with the same company profile.
//
// Between a Markdown file and a page that is named after it, it is the share of the
// file's runs that the page has, since site generators add text of their own.
func Similarity(a, b Sketch) float64 {
	similarity := SimilarityOfVersions(a, b)
	if similarity > 0 && !a.IsBrief() && a.template() == b.template() && haveOwnDetails(a.list(detailList), b.list(detailList)) {
		return 0
	}
	return similarity
}

// SimilarityOfVersions is like Similarity, for one page at two times. Another price
// or place sets two pages apart, but is only an edit to one.
func SimilarityOfVersions(a, b Sketch) float64 {
	if areBriefTwins(a, b) {
		return maxTwinShare
	}
	overlap := Overlap(a, b)
	if overlap == 0 || a.template() == b.template() && haveOwnSubjects(a, b, overlap) {
		return 0
	}
	return max(overlap, shareOfTwin(a, b, overlap), shareOfTwin(b, a, overlap))
}

// maxTwinShare is below 1, which would say that a page and its twin are the same.
const maxTwinShare = 0.99

// markdownTemplate stands for the template of all Markdown files.
const markdownTemplate = 1<<32 - 1

// shareOfTwin returns how much of a Markdown file is in a page that could have been made from it, or else 0.
func shareOfTwin(file, page Sketch, overlap float64) float64 {
	const minOverlap = 0.5
	if overlap < minOverlap || file.template() != markdownTemplate || page.template() == markdownTemplate {
		return 0
	}
	if name := file.list(headlineList); name.missingFrom(page.list(headlineList)) > 0 && name.missingFrom(page.list(titleList)) > 0 {
		return 0
	}
	shared := overlap / (1 + overlap) * float64(file.words()+page.words())
	return min(shared/float64(file.words()), maxTwinShare)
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
