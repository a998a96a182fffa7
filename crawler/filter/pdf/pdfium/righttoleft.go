package pdfium

import (
	"slices"
	"strings"
	"unicode"
)

// IsRightToLeft reports whether a character is a letter or a vowel sign of Arabic, Hebrew or a related script.
func IsRightToLeft(c rune) bool {
	isBasic, isForm := 0x0590 <= c && c <= 0x08FF, 0xFB1D <= c && c <= 0xFEFC
	if isForm {
		return unicode.IsLetter(c)
	}
	return isBasic && unicode.In(c, unicode.Letter, unicode.Mark)
}

// orderRightToLeft mends the words of right-to-left scripts. A file draws them from the left,
// and PDFium reverses them, but leaves out some words, such as those that Chrome prints, and
// also reverses the letters within a ligature, which were in order already.
func (t *textPage) orderRightToLeft(chars []rune) {
	var ligatures [][]rune
	for start := 0; start < len(chars); start++ {
		var boxes []Box
		for end := start; end < len(chars) && IsRightToLeft(chars[end]); end++ {
			boxes = append(boxes, t.box(end))
		}
		letters := chars[start : start+len(boxes)]
		if t.runsFromLeft(start, boxes) {
			slices.Reverse(letters)
			slices.Reverse(boxes)
		}
		ligatures = append(ligatures, ligaturesOf(letters, boxes)...)
		start += len(boxes)
	}
	orderLigatures(ligatures)
}

// runsFromLeft reports whether the letters of an upright word, which has the given boxes, follow each other to the right.
func (t *textPage) runsFromLeft(start int, boxes []Box) bool {
	if len(boxes) < 2 {
		return false
	}
	first, last := boxes[0], boxes[len(boxes)-1]
	if last.Left < first.centreX() || first.Width() == 0 || last.Width() == 0 {
		return false
	}
	_, direction, _ := t.style(start)
	return direction == Right && first.Top < last.Bottom && last.Top < first.Bottom
}

// ligaturesOf returns the stretches of letters that share a box, and so a glyph.
func ligaturesOf(letters []rune, boxes []Box) (ligatures [][]rune) {
	for start := 0; start < len(letters); {
		end := start + 1
		for end < len(letters) && boxes[end] == boxes[start] {
			end++
		}
		if end-start > 1 && boxes[start].Width() > 0 {
			ligatures = append(ligatures, letters[start:end])
		}
		start = end
	}
	return ligatures
}

// orderLigatures reverses a page's ligatures, unless its fonts name each by a single
// character, which PDFium spells out in order. It does not say which happened, but no
// font joins alef to a following lam, so that pair shows it.
func orderLigatures(ligatures [][]rune) {
	const lam, alefs = 'ل', "اأإآ"
	var others [][]rune
	votesForReversed := 0
	for _, letters := range ligatures {
		isPair := len(letters) == 2
		switch {
		case isPair && letters[0] == lam && strings.ContainsRune(alefs, letters[1]):
			votesForReversed--
		case isPair && letters[1] == lam && strings.ContainsRune(alefs, letters[0]):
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
