package export

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

const (
	// sampleRows is how many rows are held back to find the widths of the columns.
	sampleRows = 1000
	// widestColumn bounds the padding. A longer value is shown whole, and shifts its row.
	widestColumn = 100
)

type tableColumn struct {
	width   int
	numeric bool
}

// table writes rows in columns. text/tabwriter would hold all of them, and
// takes every character to be equally wide.
type table struct {
	out     io.Writer
	columns []tableColumn
	held    [][]string // the header and the sample; nil once they are written
}

func writeTable(out io.Writer, names []string, result rows) error {
	t := table{out: out, columns: make([]tableColumn, len(names)), held: [][]string{slices.Clone(names)}}
	for i, name := range names {
		t.held[0][i] = term.Safe(name)
	}
	for row, err := range result {
		if err == nil {
			err = t.add(row)
		}
		if err != nil {
			return err
		}
	}
	return t.release()
}

// writeLiveTable writes each row as it comes, so the first columns get the given widths.
func writeLiveTable(out io.Writer, names []string, widths []int, result rows) (count int, err error) {
	t := table{out: out, columns: make([]tableColumn, len(names)), held: [][]string{names}}
	for i, width := range widths {
		t.columns[i].width = width
	}
	for row, err := range result {
		if err == nil {
			err = cmp.Or(t.add(row), t.release())
		}
		if err != nil {
			return count, err
		}
		count++
	}
	return count, nil
}

func (t *table) add(row []any) error {
	cells := make([]string, len(row))
	for i, value := range row {
		cells[i] = tableCell(value)
	}
	if t.held == nil {
		return t.write(cells)
	}
	for i, value := range row {
		switch value.(type) {
		case int64, float64:
			t.columns[i].numeric = true
		}
	}
	t.held = append(t.held, cells)
	if len(t.held) > sampleRows {
		return t.release()
	}
	return nil
}

// release writes the rows that were held back.
func (t *table) release() error {
	if t.held == nil {
		return nil
	}
	rule := make([]string, len(t.columns))
	for i := range t.columns {
		for _, cells := range t.held {
			t.columns[i].width = max(t.columns[i].width, min(displayWidth(cells[i]), widestColumn))
		}
		rule[i] = strings.Repeat("-", t.columns[i].width)
	}
	for _, cells := range slices.Insert(t.held, 1, rule) {
		if err := t.write(cells); err != nil {
			return err
		}
	}
	t.held = nil
	return nil
}

func (t *table) write(cells []string) error {
	var line strings.Builder
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(t.columns[i].width-displayWidth(cell), 0))
		if t.columns[i].numeric {
			line.WriteString(padding + cell + "  ")
		} else {
			line.WriteString(cell + padding + "  ")
		}
	}
	_, err := io.WriteString(t.out, strings.TrimRight(line.String(), " ")+"\n")
	return err
}

func tableCell(value any) string {
	if number, ok := value.(float64); ok {
		size := math.Abs(number)
		if size < 1 || size >= 1e15 {
			return strconv.FormatFloat(number, 'g', 4, 64)
		}
		return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(number, 'f', 4, 64), "0"), ".")
	}
	return term.Safe(plain(value))
}

// displayWidth counts a terminal's cells, up to a little over widestColumn.
func displayWidth(text string) (cells int) {
	for _, r := range text {
		kind := width.LookupRune(r).Kind()
		switch {
		case cells > widestColumn:
			return cells
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			cells += 2
		case r <= unicode.MaxASCII, !unicode.In(r, unicode.Mn, unicode.Cf):
			cells++
		}
	}
	return cells
}
