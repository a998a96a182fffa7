package pdfium

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// IsRightToLeft reports whether a character is a letter of Arabic, Hebrew or a related script.
func IsRightToLeft(c rune) bool {
	isBasic, isPresentationForm := 0x0590 <= c && c <= 0x08FF, 0xFB1D <= c && c <= 0xFEFC
	return (isBasic || isPresentationForm) && unicode.IsLetter(c)
}

func isLeftToRight(c rune) bool { return unicode.IsLetter(c) && !IsRightToLeft(c) }

func isVowelSign(c rune) bool { return 0x0590 <= c && c <= 0x08FF && unicode.Is(unicode.Mn, c) }

// A glyph is a character in its place, with the vowel signs above and below it.
type glyph struct {
	char  rune
	signs []rune
	index int // PDFium's
	box   Box
	x, y  float32 // where it starts on its baseline
}

// isSpacer reports whether a glyph is white space that PDFium has guessed at, and the file does not draw.
func (g glyph) isSpacer() bool { return unicode.IsSpace(g.char) && g.box.Width() == 0 }

// orderRightToLeft returns a page's characters in the order in which they are read,
// and has the textPage answer for that order. PDFium's own is right only for plain lines
// of right-to-left text: it reverses the words or letters of those that Chrome prints, and breaks them at vowel signs.
func (t *textPage) orderRightToLeft(chars []rune) []rune {
	if !slices.ContainsFunc(chars, IsRightToLeft) {
		return chars
	}
	glyphs := t.glyphs(chars)
	orderLigatures(glyphs)
	var ordered []glyph
	for rest := t.attachSigns(glyphs); len(rest) > 0; {
		font, direction, _ := t.style(rest[0].index)
		line := rest[:lineLength(rest, font.Size)]
		rest = rest[len(line):]
		if direction == Right && slices.ContainsFunc(line, func(g glyph) bool { return IsRightToLeft(g.char) }) {
			line = append(readingOrder(fromLeft(line, font.Size)), glyph{char: '\r'}, glyph{char: '\n'})
		}
		ordered = append(ordered, line...)
	}
	chars = nil
	var indexes []int
	for _, g := range ordered {
		chars = append(append(chars, g.char), g.signs...)
		indexes = append(indexes, slices.Repeat([]int{g.index}, 1+len(g.signs))...)
	}
	t.indexes = indexes
	return chars
}

func (t *textPage) glyphs(chars []rune) []glyph {
	glyphs := make([]glyph, len(chars))
	for i, c := range chars {
		origin := t.origin(i)
		glyphs[i] = glyph{char: c, index: i, box: t.box(i), x: origin.Left, y: origin.Top}
	}
	return glyphs
}

// attachSigns moves each vowel sign into its letter.
func (t *textPage) attachSigns(glyphs []glyph) []glyph {
	const reach = 40 // A sign is drawn at about the same time as its letter.
	for i, sign := range glyphs {
		if !isVowelSign(sign.char) {
			continue
		}
		font, _, _ := t.style(sign.index)
		letter := letterOf(sign, font.Size, glyphs[max(i-reach, 0):min(i+reach, len(glyphs))])
		if letter == nil {
			continue
		}
		letter.signs, glyphs[i].index = append(letter.signs, sign.char), -1
		if letter.isDrawnWith(sign) {
			letter.box = letter.box.Union(sign.box)
		}
	}
	return slices.DeleteFunc(glyphs, func(g glyph) bool { return g.index < 0 })
}

// isDrawnWith reports whether two characters are drawn as one, whose box PDFium shares out among them.
func (g glyph) isDrawnWith(other glyph) bool { return g.x == other.x && g.y == other.y }

// letterOf returns the letter that a sign is drawn with, or else the nearest within the given distance, or nil.
func letterOf(sign glyph, within float32, candidates []glyph) (nearest *glyph) {
	best := within
	for i, letter := range candidates {
		distance := abs(letter.box.centreX()-sign.box.centreX()) + abs(letter.y-sign.y)
		if letter.isDrawnWith(sign) {
			distance /= 100
		}
		if IsRightToLeft(letter.char) && distance < best {
			nearest, best = &candidates[i], distance
		}
	}
	return nearest
}

// lineLength counts the glyphs on the baseline of the first, and the white space after them.
func lineLength(glyphs []glyph, size float32) int {
	length := 1
	for length < len(glyphs) && (glyphs[length].isSpacer() || abs(glyphs[length].y-glyphs[0].y) < size/2) {
		length++
	}
	return length
}

// fromLeft returns a line's glyphs as they stand, with a space in each gap between words.
func fromLeft(line []glyph, size float32) (spaced []glyph) {
	const minSpace = 0.15 // in multiples of the font's size
	drawn := slices.DeleteFunc(slices.Clone(line), glyph.isSpacer)
	slices.Reverse(drawn) // The letters of a ligature are in one place, and the first of them is on the right.
	slices.SortStableFunc(drawn, func(a, b glyph) int {
		return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.box.centreX(), b.box.centreX()))
	})
	for i, g := range drawn {
		if i > 0 && g.x-drawn[i-1].box.Right > minSpace*size {
			spaced = append(spaced, glyph{char: ' '})
		}
		spaced = append(spaced, g)
	}
	return spaced
}

// readingOrder reverses what is read from the right in a line, but not the numbers and Latin words within that.
func readingOrder(line []glyph) []glyph {
	first := slices.IndexFunc(line, func(g glyph) bool { return IsRightToLeft(g.char) })
	votes := 0
	for _, g := range line {
		if IsRightToLeft(g.char) {
			votes++
		} else if isLeftToRight(g.char) {
			votes--
		}
	}
	if votes >= 0 {
		reverseAroundInserts(line)
		return line
	}
	for start := first; start < len(line); start++ { // phrases within a Latin line
		if IsRightToLeft(line[start].char) {
			end := start + stretchLength(line[start:], IsRightToLeft, isLeftToRight)
			reverseAroundInserts(line[start:end])
			start = end - 1
		}
	}
	return line
}

// stretchLength counts the glyphs up to the last member that comes before a stop.
func stretchLength(glyphs []glyph, isMember, isStop func(rune) bool) (length int) {
	for i := 0; i < len(glyphs) && !isStop(glyphs[i].char); i++ {
		if isMember(glyphs[i].char) {
			length = i + 1
		}
	}
	return length
}

func reverseAroundInserts(glyphs []glyph) {
	isInsert := func(c rune) bool { return isLeftToRight(c) || unicode.IsDigit(c) }
	endsNumber := func(c rune) bool { return !isInsert(c) && !strings.ContainsRune(".,:/-٫٬", c) }
	for start := 0; start < len(glyphs); start++ {
		length := 0
		if isLeftToRight(glyphs[start].char) {
			length = stretchLength(glyphs[start:], isInsert, IsRightToLeft)
		} else if unicode.IsDigit(glyphs[start].char) {
			length = stretchLength(glyphs[start:], isInsert, endsNumber)
		}
		slices.Reverse(glyphs[start : start+length]) // and back again below
		start += max(length-1, 0)
	}
	slices.Reverse(glyphs)
	turnBrackets(glyphs)
}

// turnBrackets has each bracket face the word that it touches. Files differ on whether they name a mirrored one by its shape.
func turnBrackets(glyphs []glyph) {
	const opening, closing = "([{«", ")]}»"
	isWord := func(i int) bool {
		return 0 <= i && i < len(glyphs) && unicode.In(glyphs[i].char, unicode.Letter, unicode.Digit)
	}
	for i, g := range glyphs {
		kind := max(slices.Index([]rune(opening), g.char), slices.Index([]rune(closing), g.char))
		switch {
		case kind < 0, isWord(i-1) == isWord(i+1):
		case isWord(i + 1):
			glyphs[i].char = []rune(opening)[kind]
		default:
			glyphs[i].char = []rune(closing)[kind]
		}
	}
}
