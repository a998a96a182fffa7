package pdf

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// writer turns blocks into a document.
type writer struct {
	document.Builder
	words vocabulary
	dots  *regexp.Regexp
	marks marks // the open ones
}

func write(blocks []block) *document.Document {
	w := writer{words: vocabularyOf(blocks), dots: regexp.MustCompile(`(?: ?\.){6,} ?`)}
	findNumberedItems(blocks)
	var last block
	for _, b := range blocks {
		w.changeList(&last, &b)
		w.SetPage(b.page + 1)
		w.block(b)
		last = b
	}
	return w.Document()
}

// changeList ends the list of one block and starts that of the next, unless they are the same.
func (w *writer) changeList(last, next *block) {
	if last.kind == next.kind && (next.kind != numberedItem || next.number == last.number+1) {
		return
	}
	if last.kind == listItem || last.kind == numberedItem {
		w.End()
	}
	switch next.kind {
	case listItem:
		w.Start(document.List)
	case numberedItem:
		w.StartOrderedList(next.number)
	default:
	}
}

func (w *writer) block(b block) {
	switch {
	case b.kind == table:
		w.table(b.rows)
	case b.kind == code:
		w.code(b.lines)
	case b.kind == listItem:
		w.Start(document.Item)
		first := &b.lines[0].runs[0]
		first.Text = strings.TrimLeftFunc(first.Text, isBullet)
		w.lines(b.lines)
	case b.kind == numberedItem:
		w.Start(document.Item)
		w.lines(b.lines)
	case b.heading != 0:
		w.StartHeading(b.heading, "")
		w.lines(b.lines)
	default:
		w.Start(document.Paragraph)
		w.lines(b.lines)
	}
	w.End()
}

func (w *writer) table(rows [][]cell) {
	w.Start(document.Table)
	for i, row := range rows {
		w.Start(document.Row)
		for _, c := range row {
			w.StartCell(document.Cell{Header: i == 0})
			w.lines(c)
			w.End()
		}
		w.End()
	}
}

// code restores indentation and empty lines from the positions.
func (w *writer) code(lines []line) {
	const characterWidth, maxSpaces = 0.6, 120
	spaces := func(width, size float32) string {
		return strings.Repeat(" ", min(max(int(math.Round(float64(width/size/characterWidth))), 0), maxSpaces))
	}
	w.StartCodeBlock("")
	margin := lines[0].box.Left
	for _, l := range lines {
		margin = min(margin, l.box.Left)
	}
	for i, l := range lines {
		if i > 0 {
			w.LineBreak()
			if l.baseline-lines[i-1].baseline > 2*l.size {
				w.LineBreak()
			}
		}
		x := margin
		for _, run := range l.runs {
			w.changeMarks(marks{struck: run.Struck}, spaces(run.Box.Left-x, l.size))
			w.Text(run.Text)
			x = run.Box.Right
		}
	}
	w.changeMarks(marks{}, "")
}

// lines writes lines as running text.
func (w *writer) lines(lines []line) {
	for i := range lines {
		l := &lines[i]
		separator := ""
		if i+1 < len(lines) {
			separator = w.words.join(l, &lines[i+1])
		}
		for j, run := range l.runs {
			gap := ""
			if j > 0 && areApart(l.runs[j-1], run) {
				gap = " "
			}
			w.changeMarks(marks{run.Link, run.Struck}, gap)
			w.run(run, l)
		}
		w.Text(separator)
	}
	w.changeMarks(marks{}, "")
}

// marks are what may go on over several runs and lines.
type marks struct {
	link   string
	struck bool
}

// changeMarks writes the gap between two runs, outside any marks that they do not share.
func (w *writer) changeMarks(next marks, gap string) {
	if next == w.marks {
		w.Text(gap)
		return
	}
	if w.marks.link != "" {
		w.End()
	}
	if w.marks.struck {
		w.End()
	}
	w.Text(gap)
	if next.struck {
		w.Start(document.Strike)
	}
	if next.link != "" {
		w.StartLink(next.link)
	}
	w.marks = next
}

func (w *writer) run(run pdfium.Run, l *line) {
	isSmall, rise := run.Font.Size < 0.9*l.size, (l.baseline-run.Baseline)/l.size
	text := run.Text
	if hasDots(text) {
		text = w.dots.ReplaceAllString(text, " … ")
	}
	switch {
	case isSmall && rise > 0.2:
		w.Start(document.Superscript)
	case isSmall && rise < -0.1:
		w.Start(document.Subscript)
	default:
		w.Text(text)
		return
	}
	w.Text(text)
	w.End()
}

// A vocabulary holds a file's words in lower case, with the pairs that it writes with a hyphen.
type vocabulary map[string]bool

func vocabularyOf(blocks []block) vocabulary {
	words := vocabulary{}
	for _, b := range blocks {
		isRest := false
		for i := range b.lines {
			text := strings.ToLower(b.lines[i].text())
			if isRest {
				text = strings.TrimLeftFunc(text, unicode.IsLetter)
			}
			isRest = isHyphen(lastRune(text))
			if isRest {
				text = strings.TrimRightFunc(strings.TrimRightFunc(text, isHyphen), unicode.IsLetter)
			}
			for compound := range strings.FieldsFuncSeq(text, func(c rune) bool { return !unicode.IsLetter(c) && c != '-' }) {
				parts := strings.Split(compound, "-")
				for j, part := range parts {
					words[part] = true
					if j > 0 {
						words[parts[j-1]+"-"+part] = true
					}
				}
			}
		}
	}
	return words
}

// join returns what separates two lines of a paragraph, and removes a hyphen that only divides a word.
func (v vocabulary) join(l, next *line) (separator string) {
	last := &l.runs[len(l.runs)-1]
	end, start := lastRune(last.Text), firstRune(next.runs[0].Text)
	if pdfium.IsCJK(end) && pdfium.IsCJK(start) {
		return ""
	}
	if !isHyphen(end) {
		return " "
	}
	text := l.text()
	text = text[:len(text)-utf8.RuneLen(end)]
	if text == "" || lastRune(text) == ' ' {
		return " "
	}
	head := text[len(strings.TrimRightFunc(text, unicode.IsLetter)):]
	following := next.text()
	tail := following[:len(following)-len(strings.TrimLeftFunc(following, unicode.IsLetter))]
	if end == '\u00ad' || v.isOneWord(head, tail) {
		last.Text = last.Text[:len(last.Text)-utf8.RuneLen(end)]
	}
	return ""
}

// isOneWord decides between "example" and "well-known" by how the file writes them elsewhere.
func (v vocabulary) isOneWord(head, tail string) bool {
	const minPartBytes = 4 // shorter words, such as "in" and "for", are also syllables
	changesCase := unicode.IsLower(lastRune(head)) == unicode.IsUpper(firstRune(tail))
	head, tail = strings.ToLower(head), strings.ToLower(tail)
	switch {
	case head == "" || tail == "":
		return false
	case v[head+tail]:
		return true
	case v[head+"-"+tail] || changesCase:
		return false
	}
	return !v[head] || !v[tail] || min(len(head), len(tail)) < minPartBytes
}
