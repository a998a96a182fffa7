package dedup

import "slices"

// Similarity estimates how alike two pages of one site are, from 0 to 1. It is their
// [Resemblance], or 0 if one of the [Signs] says that they are about different things:
// variants of a product, pages of one listing, or job adverts with the same company profile.
func Similarity(a, b Sketch) float64 {
	if len(Signs(a, b)) > 0 {
		return 0
	}
	return Resemblance(a, b)
}

// SimilarityOfVersions is like Similarity, for one page at two times. Another price
// or picture sets two pages apart, but is only an edit to one.
func SimilarityOfVersions(a, b Sketch) float64 {
	if slices.ContainsFunc(Signs(a, b), Sign.partsVersions) {
		return 0
	}
	return Resemblance(a, b)
}

// Resemblance estimates the share of their runs of four words that two pages' bodies have
// in common, from 0 to 1. It is symmetric, and 0 for an empty or malformed Sketch.
//
// Between a Markdown file and a page that is named after it, it is the share of the
// file's runs that the page has, since site generators add text of their own.
func Resemblance(a, b Sketch) float64 {
	if areBriefTwins(a, b) {
		return maxTwinShare
	}
	overlap := Overlap(a, b)
	if overlap < MinOverlap {
		return overlap
	}
	p, ok := pairOf(a, b)
	if !ok {
		return 0
	}
	return max(overlap, shareOfTwin(&p.a, &p.b, overlap), shareOfTwin(&p.b, &p.a, overlap))
}

// Overlap is like Resemblance, but makes no exception for Markdown files, and costs less.
func Overlap(a, b Sketch) float64 {
	if len(a) < bins || len(b) < bins {
		return 0
	}
	return a.minHash().overlap(b.minHash())
}

const (
	// MinOverlap is the Overlap from which most of two texts is the same: each then
	// has two thirds of its own in common with the other.
	MinOverlap = 0.5
	// maxTwinShare is below 1, which would say that a page and its twin are the same.
	maxTwinShare = 0.99
)

// shareOfTwin returns how much of a Markdown file is in a page that could have been made from it, or else 0.
func shareOfTwin(file, page *traits, overlap float64) float64 {
	areFileAndPage := file.template == markdownTemplate && page.template != markdownTemplate
	isNamedAfterFile := file.headline.missingFrom(page.headline) == 0 || file.headline.missingFrom(page.title) == 0
	if !areFileAndPage || !isNamedAfterFile {
		return 0
	}
	shared := overlap / (1 + overlap) * float64(file.words+page.words)
	return min(shared/float64(file.words), maxTwinShare)
}
