package pdfium

import (
	"slices"
	"strings"
)

// orderLigatures mends the right-to-left ligatures of a page. PDFium reverses such text
// letter by letter, also the letters of one glyph, which were in order already.
//
// It does not where a font names a ligature by a single character, and does not say which
// happened. But no font joins alef to a following lam, so that pair shows what the page's fonts do.
func orderLigatures(glyphs []glyph) {
	const lam, alefs = 'ل', "اأإآ"
	var others [][]glyph
	votesForReversed := 0
	for _, letters := range ligaturesOf(glyphs) {
		isPair := len(letters) == 2
		switch {
		case isPair && letters[0].char == lam && strings.ContainsRune(alefs, letters[1].char):
			votesForReversed--
		case isPair && letters[1].char == lam && strings.ContainsRune(alefs, letters[0].char):
			votesForReversed++
			slices.Reverse(letters)
		default:
			others = append(others, letters)
		}
	}
	if votesForReversed >= 0 {
		for _, letters := range others {
			slices.Reverse(letters)
		}
	}
}

// ligaturesOf returns the stretches of right-to-left letters that share a box.
func ligaturesOf(glyphs []glyph) (ligatures [][]glyph) {
	for start := 0; start < len(glyphs); {
		first, end := glyphs[start], start+1
		for end < len(glyphs) && glyphs[end].box == first.box && IsRightToLeft(glyphs[end].char) {
			end++
		}
		if end-start > 1 && IsRightToLeft(first.char) && first.box.Width() > 0 {
			ligatures = append(ligatures, glyphs[start:end])
		}
		start = end
	}
	return ligatures
}
