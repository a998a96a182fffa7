package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

// A line is a sequence of runs that stand side by side. A fragment is a line without a wide gap.
type line struct {
	runs []pdfium.Run
	box  pdfium.Box
	// baseline, size and tag are those of the longest run.
	baseline, size float32
	tag            pdfium.Tag
	longest        int
}

func (l *line) add(runs ...pdfium.Run) {
	for _, run := range runs {
		if len(l.runs) == 0 {
			l.box = run.Box
		}
		l.runs, l.box = append(l.runs, run), l.box.Union(run.Box)
		if len(run.Text) > l.longest {
			l.baseline, l.size, l.tag, l.longest = run.Baseline, run.Font.Size, run.Tag, len(run.Text)
		}
	}
}

// isLevelWith allows for superscripts and subscripts.
func (l *line) isLevelWith(baseline, size float32) bool {
	return abs(l.baseline-baseline) < 0.6*max(l.size, size)
}

func (l *line) text() string {
	var text strings.Builder
	for i, run := range l.runs {
		if i > 0 && areApart(l.runs[i-1], run) {
			text.WriteByte(' ')
		}
		text.WriteString(run.Text)
	}
	return text.String()
}

// areApart reports whether a space belongs between two runs of a line.
func areApart(before, after pdfium.Run) bool {
	gap := before.Box.Gap(after.Box) / max(before.Font.Size, after.Font.Size)
	if pdfium.IsCJK(lastRune(before.Text)) && pdfium.IsCJK(firstRune(after.Text)) {
		return gap >= pdfium.WideGap
	}
	if !after.AfterSpace {
		return gap > 0.2
	}
	return gap > 0.1 || before.Baseline == after.Baseline
}

func (l *line) isBold() bool {
	return !slices.ContainsFunc(l.runs, func(r pdfium.Run) bool { return !r.Font.Bold })
}

// isMonospace allows for Chinese and Japanese, which code takes from another font.
func (l *line) isMonospace() bool {
	return l.runs[0].Font.Monospace && !slices.ContainsFunc(l.runs, func(r pdfium.Run) bool {
		return !r.Font.Monospace && unicode.IsLetter(firstRune(r.Text)) && !pdfium.IsCJK(firstRune(r.Text))
	})
}

// A layer is the text of a page that runs in one direction.
type layer struct {
	page      int
	direction pdfium.Direction
	box       pdfium.Box // the page's
	fragments []line     // in the order in which they are drawn
	letters   int
}

// layersOf returns the layers of all pages, the fullest of each page first.
func layersOf(pages []pdfium.Page) []layer {
	var layers []layer
	for number, page := range pages {
		var byDirection [4]layer
		mirrored := isRightToLeft(page.Runs)
		for _, run := range page.Runs {
			if mirrored { // so that what is read first is always on the left
				run.Box.Left, run.Box.Right = -run.Box.Right, -run.Box.Left
			}
			l := &byDirection[run.Direction]
			l.page, l.direction, l.box = number, run.Direction, page.Box(run.Direction)
			l.add(run)
		}
		slices.SortStableFunc(byDirection[:], func(a, b layer) int { return cmp.Compare(b.letters, a.letters) })
		for _, l := range byDirection {
			if l.letters > 0 {
				layers = append(layers, l)
			}
		}
	}
	return layers
}

func (l *layer) add(run pdfium.Run) {
	l.letters += len(run.Text)
	n := len(l.fragments)
	if n > 0 {
		last := &l.fragments[n-1]
		if last.isLevelWith(run.Baseline, run.Font.Size) && last.box.Gap(run.Box) < pdfium.WideGap*max(last.size, run.Font.Size) &&
			last.tag.Column == run.Tag.Column {
			last.add(run)
			return
		}
	}
	var fragment line
	fragment.add(run)
	l.fragments = append(l.fragments, fragment)
}

func isRightToLeft(runs []pdfium.Run) bool {
	votes := 0
	for _, run := range runs {
		if pdfium.IsRightToLeft(firstRune(run.Text)) {
			votes += len(run.Text)
		} else {
			votes -= len(run.Text)
		}
	}
	return votes > 0
}

// bodyFont returns the font that has the most text.
func bodyFont(layers []layer) (body pdfium.Font) {
	amounts := map[pdfium.Font]int{}
	for _, l := range layers {
		for _, fragment := range l.fragments {
			for _, run := range fragment.runs {
				amounts[run.Font] += len(run.Text)
				if amounts[run.Font] > amounts[body] {
					body = run.Font
				}
			}
		}
	}
	return body
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func abs(x float32) float32 { return max(x, -x) }
