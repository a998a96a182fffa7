package pdf

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

type blockKind uint8

const (
	paragraph blockKind = iota
	listItem
	numberedItem
	code
	table
)

// A block is a paragraph, a list item, a piece of code or a table.
type block struct {
	kind    blockKind
	page    int
	lines   []line
	rows    [][]cell // of a table
	heading int      // the level, for a paragraph that is a heading
	number  int      // of a numbered item
}

func (b *block) text() string {
	texts := make([]string, len(b.lines))
	for i := range b.lines {
		texts[i] = b.lines[i].text()
	}
	return strings.Join(texts, " ")
}

// blockFinder groups lines into blocks.
type blockFinder struct {
	body pdfium.Font
	// leading is the usual distance between lines, in multiples of their size.
	leading  float32
	numbered *regexp.Regexp // the start of an item
	blocks   []block
}

func blocksOf(layers []layer, body pdfium.Font) []block {
	stacks := make([][]stack, len(layers))
	for i, l := range layers {
		stacks[i] = readingOrder(l.fragments)
	}
	f := blockFinder{
		body: body, leading: usualLeading(stacks),
		numbered: regexp.MustCompile(`^(?:\d{1,3}[.)][ \p{Lu}]|(?:\(\w{1,3}\)|\[\d{1,3}\]|[-–*]) )`),
	}
	for i, l := range layers {
		for _, s := range stacks[i] {
			f.addStack(s.lines, l.page)
		}
	}
	return f.blocks
}

// usualLeading is the lower quartile of the distances, so that the gaps between brief paragraphs do not count.
func usualLeading(stacks [][]stack) float32 {
	const steps = 20
	var counts [3 * steps]int
	total := 0
	for _, ofLayer := range stacks {
		for _, s := range ofLayer {
			for i := 1; i < len(s.lines); i++ {
				pitch := (s.lines[i].baseline - s.lines[i-1].baseline) / s.lines[i].size
				if pitch >= 1 && pitch < 2.5 {
					counts[int(math.Round(float64(pitch*steps)))]++
					total++
				}
			}
		}
	}
	seen := 0
	for step, count := range counts {
		seen += count
		if 4*seen > total {
			return float32(step) / steps
		}
	}
	return 1.2
}

func (f *blockFinder) addStack(lines []line, page int) {
	for i := 0; i < len(lines); i++ {
		l, kind := lines[i], f.kindOf(&lines[i])
		isUntaggedText := kind == paragraph && l.tag.Block == 0
		if l.tag.Table != 0 || isUntaggedText {
			rows, count := tableAt(lines[i:])
			if count > 0 {
				f.blocks = append(f.blocks, block{kind: table, page: page, rows: rows})
				i += count - 1
				continue
			}
		}
		n := len(f.blocks) - 1
		if n >= 0 && f.continues(&f.blocks[n], kind, lines, i) {
			f.blocks[n].lines = append(f.blocks[n].lines, l)
		} else {
			f.blocks = append(f.blocks, block{kind: kind, page: page, lines: []line{l}, heading: l.tag.Heading})
		}
	}
}

func (f *blockFinder) kindOf(l *line) blockKind {
	switch {
	case l.tag.Heading != 0:
		return paragraph
	case isBullet(firstRune(l.runs[0].Text)):
		return listItem
	case l.isMonospace() && !f.body.Monospace && l.size < headingScale*f.body.Size:
		return code
	}
	return paragraph
}

// isBullet includes the private characters that symbol fonts have for bullets, for a font whose name is lost.
func isBullet(c rune) bool {
	return strings.ContainsRune("•◦▪▫‣⁃●○■➢❖\uf0b7\uf0a7", c)
}

// continues reports whether lines[i], which taken alone is of the given kind, belongs to the block before it.
func (f *blockFinder) continues(b *block, kind blockKind, lines []line, i int) bool {
	if b.kind == table || kind == listItem {
		return false
	}
	above, l := &b.lines[len(b.lines)-1], &lines[i]
	if b.kind == code {
		return kind == code && (i > 0 || l.baseline < above.baseline)
	}
	if i > 0 && l.tag.Block != 0 && above.tag.Block != 0 {
		return l.tag.Block == above.tag.Block
	}
	if abs(l.size-above.size) > 0.12*l.size || l.tag.Heading != b.heading || hasLeader(above) {
		return false
	}
	end, start := lastRune(above.runs[len(above.runs)-1].Text), firstRune(l.runs[0].Text)
	endsSentence := isSentenceEnd(end)
	if i == 0 { // in another column, or on the next page
		return kind != code && goesOnElsewhere(above, l)
	}
	isIndented := l.box.Left > above.box.Left+l.size/2 && b.kind != listItem
	switch {
	case l.baseline-above.baseline > (max(f.leading, 1.2)+0.25)*l.size:
		return false
	case isHyphen(end) && unicode.IsLower(start):
		return true
	case l.isBold() != above.isBold() && (len(b.lines) == 1 || endsSentence), f.numbered.MatchString(l.text()):
		return false
	case endsSentence && (isIndented || kind == code):
		return false
	case l.size >= headingScale*f.body.Size: // a title is broken where it looks best
		return true
	}
	return !endsOnPurpose(lines, i, !endsSentence && unicode.IsLower(start))
}

// goesOnElsewhere reports whether a sentence that breaks off in one line goes on at the top of another column.
func goesOnElsewhere(last, next *line) bool {
	end, start := lastRune(last.runs[len(last.runs)-1].Text), firstRune(next.runs[0].Text)
	breaksOff := !isSentenceEnd(end) && last.box.Width() >= minColumnWidth*last.size
	areBothCJK := pdfium.IsCJK(start) && pdfium.IsCJK(end)
	startsInSentence := unicode.IsLower(start) || areBothCJK
	return breaksOff && startsInSentence && next.baseline < last.baseline
}

// endsOnPurpose reports whether the line above lines[i] ends early enough to
// have had room for the next word. Within a sentence, it must end far earlier.
func endsOnPurpose(lines []line, i int, inSentence bool) bool {
	const reach = 3
	above, l := &lines[i-1], &lines[i]
	edge := above.box.Left + minColumnWidth*above.size
	for _, near := range lines[max(i-reach, 0):min(i+reach, len(lines))] {
		if near.size == above.size {
			edge = max(edge, near.box.Right)
		}
	}
	text := l.text()
	word, _, _ := strings.Cut(text, " ")
	width := l.box.Width() * float32(utf8.RuneCountInString(word)) / float32(utf8.RuneCountInString(text))
	if pdfium.IsCJK(firstRune(word)) {
		width = l.size
	}
	if inSentence {
		width += (edge - above.box.Left) / 4
	}
	return above.box.Right+1.2*width+1.5*l.size < edge // the width is an estimate
}

func isSentenceEnd(c rune) bool { return strings.ContainsRune(".!?:。！？：", c) }

func isHyphen(c rune) bool { return c == '-' || c == '\u2010' || c == '\u00ad' }
