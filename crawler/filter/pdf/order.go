package pdf

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

const (
	// minColumnWidth is the narrowest column of text, in multiples of its font's size.
	minColumnWidth = 10
	minColumnLines = 4
	// maxSorted bounds the quadratic steps. A page with more pieces is a map or a chart, and is read as drawn.
	maxSorted = 1500
)

// A stack is a sequence of lines, each right below the one before.
type stack struct {
	lines []line
	box   pdfium.Box
}

// readingOrder arranges a layer's fragments. Nearly all programs draw text in
// the order in which it is read, which keeps table rows and sidebars together
// better than geometry can. So that order stands, except where it is evidently wrong.
func readingOrder(fragments []line) []stack {
	if len(fragments) <= maxSorted {
		sortColumns(fragments)
	}
	stacks := stacksOf(linesOf(fragments))
	if len(stacks) > maxSorted {
		return stacks
	}
	return topDown(stacks)
}

// sortColumns reorders columns of text that are drawn line by line across the page, or from the right.
func sortColumns(fragments []line) {
	gutter, found := findGutter(fragments)
	if !found {
		return
	}
	// What crosses the gutter, such as a title, divides the page into sections.
	var dividers []float32
	for _, f := range fragments {
		if f.box.Left < gutter && gutter < f.box.Right {
			dividers = append(dividers, f.baseline)
		}
	}
	slices.Sort(dividers)
	sections := make([][]int, len(dividers)+1)
	for i, f := range fragments {
		if f.box.Left >= gutter || gutter >= f.box.Right {
			section, _ := slices.BinarySearch(dividers, f.baseline)
			sections[section] = append(sections[section], i)
		}
	}
	for _, section := range sections {
		sortSection(fragments, section, gutter)
	}
}

// findGutter returns the first left edge that several wide fragments share with others to their left.
func findGutter(fragments []line) (x float32, found bool) {
	wide := slices.DeleteFunc(slices.Clone(fragments), func(f line) bool { return !isColumnWide(f) })
	slices.SortFunc(wide, func(a, b line) int { return cmp.Compare(a.box.Left, b.box.Left) })
	for i := minColumnLines; i+minColumnLines <= len(wide); i++ {
		edge, before := wide[i].box.Left, 0
		if wide[i+minColumnLines-1].box.Left-edge > 1 {
			continue
		}
		for _, f := range wide[:i] {
			if f.box.Right < edge {
				before++
			}
		}
		if before >= minColumnLines {
			return edge - 1, true
		}
	}
	return 0, false
}

func isColumnWide(f line) bool { return f.box.Width() >= minColumnWidth*f.size && f.tag.Table == 0 }

// sortSection puts the fragments at the given indexes that are left of the gutter before the others.
func sortSection(fragments []line, section []int, gutter float32) {
	var left, right []line
	switches, wasRight := 0, false
	for _, i := range section {
		f := fragments[i]
		isRight := f.box.Left >= gutter
		if isRight {
			right = append(right, f)
		} else {
			left = append(left, f)
		}
		if isColumnWide(f) && isRight != wasRight {
			switches, wasRight = switches+1, isRight
		}
	}
	// Sides that take turns every few lines are the cells of a table.
	isAcross, isFromRight := switches >= 2*minColumnLines-1 && switches >= len(left), switches == 2 && !wasRight
	isOutOfOrder := isAcross || isFromRight
	if !isOutOfOrder || !isRunningText(left) || !isRunningText(right) {
		return
	}
	sortColumns(right)
	for i, f := range slices.Concat(left, right) {
		fragments[section[i]] = f
	}
}

// isRunningText tells a column of text from one of a table: most of its lines
// are full, and start in the middle of a sentence.
func isRunningText(fragments []line) bool {
	var widths []float32
	capitals := 0
	for _, f := range fragments {
		if isColumnWide(f) {
			widths = append(widths, f.box.Width())
			first := firstRune(f.runs[0].Text)
			if unicode.IsUpper(first) || unicode.IsDigit(first) {
				capitals++
			}
		}
	}
	if len(widths) < minColumnLines {
		return false
	}
	slices.Sort(widths)
	full, _ := slices.BinarySearch(widths, 0.75*widths[len(widths)*9/10])
	return 2*(len(widths)-full) > len(fragments) && 3*capitals < 2*len(widths)
}

// linesOf joins fragments that follow each other on one baseline.
func linesOf(fragments []line) []line {
	var lines []line
	for _, f := range fragments {
		n := len(lines) - 1
		if n >= 0 && lines[n].goesOnWith(&f) {
			lines[n].add(f.runs...)
		} else {
			lines = append(lines, f)
		}
	}
	return lines
}

func (l *line) goesOnWith(f *line) bool {
	return l.isLevelWith(f.baseline, f.size) && f.box.Right > l.box.Left && l.tag.Table == f.tag.Table
}

func stacksOf(lines []line) []stack {
	var stacks []stack
	for i, l := range lines {
		if i > 0 {
			above, last := lines[i-1], &stacks[len(stacks)-1]
			pitch := l.baseline - above.baseline
			inOneTable := l.tag.Table != 0 && l.tag.Table == above.tag.Table
			isRightBelow := pitch > 0 && pitch < 2.5*max(l.size, above.size) && above.box.Gap(l.box) < 2*l.size
			if inOneTable || isRightBelow {
				last.lines, last.box = append(last.lines, l), last.box.Union(l.box)
				continue
			}
		}
		stacks = append(stacks, stack{[]line{l}, l.box})
	}
	return stacks
}

// topDown moves each stack behind those that stand wholly above it, as when a title is drawn last.
func topDown(stacks []stack) []stack {
	var (
		ordered = make([]stack, 0, len(stacks))
		placed  = make([]bool, len(stacks))
		place   func(i int)
	)
	place = func(i int) {
		placed[i] = true
		for j, other := range stacks {
			if !placed[j] && other.box.Bottom <= stacks[i].box.Top && other.box.Gap(stacks[i].box) < 0 {
				place(j)
			}
		}
		ordered = append(ordered, stacks[i])
	}
	for i := range stacks {
		if !placed[i] {
			place(i)
		}
	}
	return ordered
}
