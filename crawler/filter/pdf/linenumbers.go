package pdf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

// A numberColumn is a stack of numbers that count up evenly, with no other text among them.
type numberColumn struct {
	numbers     []*line // from the top
	first, step int
	box         pdfium.Box
	beside      []*line // the text next to it, from the top
}

// dropLineNumbers removes the numbers that bills, manuscripts and court papers have
// in their margins. Rows and paragraphs are numbered too, so a margin is known by
// a page on which its numbers count the lines of running text.
func dropLineNumbers(layers []layer) {
	var (
		columns []numberColumn
		margins []pdfium.Box
	)
	isInMargin := func(c numberColumn) bool {
		return slices.ContainsFunc(margins, func(margin pdfium.Box) bool { return margin.Gap(c.box) < 0 })
	}
	for i := range layers {
		columns = append(columns, numberColumns(layers[i].fragments)...)
	}
	for _, c := range columns {
		if c.showsMargin() && !isInMargin(c) {
			margins = append(margins, c.box)
		}
	}
	dropped := map[*line]bool{}
	for _, c := range columns {
		if isInMargin(c) && c.countsLines() {
			for _, number := range c.numbers {
				dropped[number] = true
			}
		}
	}
	if len(dropped) > 0 {
		dropFragments(layers, dropped)
	}
}

// numberOf returns the number that is all of a fragment's text, or -1.
func numberOf(fragment *line) int {
	const maxDigits = 5
	text := fragment.runs[0].Text
	if len(fragment.runs) > 1 || len(text) > maxDigits || fragment.tag.Table != 0 {
		return -1
	}
	number, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return -1
	}
	return int(number)
}

func numberColumns(fragments []line) (columns []numberColumn) {
	if len(fragments) > maxSorted {
		return nil
	}
	var numbers, texts []*line
	for i := range fragments {
		if numberOf(&fragments[i]) >= 0 {
			numbers = append(numbers, &fragments[i])
		} else {
			texts = append(texts, &fragments[i])
		}
	}
	fromTop := func(a, b *line) int { return cmp.Compare(a.baseline, b.baseline) }
	slices.SortStableFunc(numbers, fromTop)
	for _, number := range numbers {
		i := slices.IndexFunc(columns, func(c numberColumn) bool { return c.goesOnWith(number) })
		if i < 0 {
			i, columns = len(columns), append(columns, numberColumn{first: numberOf(number), box: number.box})
		}
		columns[i].add(number)
	}
	slices.SortStableFunc(texts, fromTop)
	var free []numberColumn
	for _, c := range columns {
		if c.findTextBeside(texts) {
			free = append(free, c)
		}
	}
	return free
}

func (c *numberColumn) last() int { return numberOf(c.numbers[len(c.numbers)-1]) }

func (c *numberColumn) goesOnWith(number *line) bool {
	const maxStep = 10
	step := numberOf(number) - c.last()
	if c.box.Gap(number.box) >= 0 || step < 1 || step > maxStep {
		return false
	}
	return c.step == 0 || step == c.step
}

func (c *numberColumn) add(number *line) {
	switch {
	case len(c.numbers) == 1 && c.first == 1 && numberOf(number) > 2: // as in 1, 5, 10
		c.step = numberOf(number)
	case len(c.numbers) == 1:
		c.step = numberOf(number) - c.first
	}
	c.numbers, c.box = append(c.numbers, number), c.box.Union(number.box)
}

// findTextBeside reports whether the column is clear of text.
func (c *numberColumn) findTextBeside(texts []*line) bool {
	const reach = 12 // in multiples of the font's size: past an indent, but not to another column
	for _, text := range texts {
		isLevel := text.box.Bottom > c.box.Top && text.box.Top < c.box.Bottom
		gap := c.box.Gap(text.box)
		switch {
		case !isLevel:
		case gap < 0:
			return false
		case gap < reach*text.size:
			c.beside = append(c.beside, text)
		}
	}
	return true
}

// countsLines reports whether most numbers are no more lines apart than their difference says.
// Empty lines may count too.
func (c *numberColumn) countsLines() bool {
	tooFar := 0
	for i, number := range c.numbers[1:] {
		lines := 0
		for _, text := range c.beside {
			if text.box.Top >= c.numbers[i].box.Top-text.size/2 && text.box.Top < number.box.Top-text.size/2 {
				lines++
			}
		}
		if lines > c.step {
			tooFar++
		}
	}
	return 3*tooFar < len(c.numbers)
}

// showsMargin reports whether the column, taken alone, can only be of line numbers.
func (c *numberColumn) showsMargin() bool {
	const (
		minLines     = 5
		firstYear    = 1000 // a chronicle may have a line for each year
		minLineWidth = 20   // in multiples of the font's size
	)
	counted := c.last() - c.first + 1
	if counted < minLines || len(c.numbers) < 3 || c.first >= firstYear {
		return false
	}
	var widest float32
	for _, text := range c.beside {
		widest = max(widest, text.box.Width())
	}
	flowing := 0
	for i := 1; i < len(c.beside); i++ {
		above := c.beside[i-1]
		isFull := above.box.Width() >= max(0.75*widest, minLineWidth*above.size)
		if isFull && flowsInto(above.text(), c.beside[i].text()) {
			flowing++
		}
	}
	isSparse := c.step > 1 && 2*len(c.beside) < counted // as in a table of 5, 10, 15
	isRunningText := flowing >= 3 && 3*flowing >= len(c.beside)
	return isRunningText && !isSparse && c.countsLines()
}

// flowsInto reports whether a sentence seems to go on from one line to the next. All of it may be in capitals.
func flowsInto(above, below string) bool {
	startsAfresh := unicode.IsUpper(firstRune(below)) && strings.ContainsFunc(below, unicode.IsLower)
	return !isSentenceEnd(lastRune(above)) && !startsAfresh
}
