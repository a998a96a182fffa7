package xlsx

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// A sheet holds the cells that show something.
type sheet struct {
	rows  [][]cell
	links map[position]string
	notes []string
	// columns numbers the columns that are in use, from 0.
	columns map[int32]int
}

type position struct{ column, row int32 }

type cell struct {
	position
	text string
}

// positionOf reads a name such as B7, or the first of a range.
func positionOf(name string) (position, bool) {
	name, _, _ = strings.Cut(name, ":")
	column, row, err := excelize.CellNameToCoordinates(name)
	return position{int32(column), int32(row)}, err == nil
}

func (w workbook) readSheet(part string) *sheet {
	s := &sheet{links: map[position]string{}, columns: map[int32]int{}}
	relations := w.archive.Relations(part)
	for e := range w.archive.RequiredPart(part).Content() {
		switch e.Name {
		case "sheetData":
			for row := range e.Named("row") {
				w.readRow(s, row)
			}
		case "hyperlinks":
			for link := range e.Named("hyperlink") {
				if at, ok := positionOf(link.Attr("ref")); ok {
					s.links[at] = relations.Link(link.RelationID())
				}
			}
		}
	}
	for note := range w.archive.Part(relations.OfKind("comments")).Named("comment") {
		for text := range note.Named("text") {
			s.notes = append(s.notes, note.Attr("ref")+": "+richText(text))
		}
	}
	for i, column := range slices.Sorted(maps.Keys(s.columns)) {
		s.columns[column] = i
	}
	// Empty cells are not in the file, but they are in the table.
	const bytesPerCell = 6
	w.archive.CountText(len(s.rows) * len(s.columns) * bytesPerCell)
	if w.archive.Err() != nil {
		return new(sheet)
	}
	return s
}

func (w workbook) readRow(s *sheet, row office.Element) {
	var (
		cells []cell
		at    position
	)
	for c := range row.Named("c") {
		if named, ok := positionOf(c.Attr("r")); ok && named.column > at.column {
			at = named
		} else {
			at.column++
		}
		text, link := w.readCell(c)
		if strings.TrimSpace(text) == "" || !w.archive.CountText(len(text)) {
			continue
		}
		if cells, s.columns[at.column] = append(cells, cell{at, text}), 0; link != "" {
			s.links[at] = link
		}
	}
	if len(cells) > 0 {
		s.rows = append(s.rows, cells)
	}
}

// readCell returns what a cell shows. A formula shows the result that was saved with it.
func (w workbook) readCell(c office.Element) (text, link string) {
	for e := range c.Content() {
		switch e.Name {
		case "v":
			text = e.Text()
		case "is":
			text = richText(e)
		case "f":
			if rest, isLink := strings.CutPrefix(e.Text(), `HYPERLINK("`); isLink {
				if address, after, _ := strings.Cut(rest, `"`); !strings.Contains(after, "&") && !strings.HasPrefix(address, "#") {
					link = address
				}
			}
		}
	}
	switch c.Attr("t") {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(text))
		if text = ""; err == nil && index >= 0 && index < len(w.strings) {
			text = w.strings[index]
		}
	case "b":
		text = map[string]string{"0": "FALSE", "1": "TRUE"}[text]
	case "", "n":
		text = w.formats.apply(text, c.Int("s", 0))
	}
	return cmp.Or(text, link), link
}

func (s *sheet) write(b *document.Builder, name string) {
	if len(s.rows) == 0 && len(s.notes) == 0 {
		return
	}
	b.StartHeading(2, "")
	b.Text(name)
	b.End()

	// Lines above the first row with several cells are a title, not the table's header.
	first := max(slices.IndexFunc(s.rows, func(row []cell) bool { return len(row) > 1 }), 0)
	for _, row := range s.rows[:first] {
		b.Start(document.Paragraph)
		s.writeCell(b, row[0])
		b.End()
	}
	b.Start(document.Table)
	for i, row := range s.rows[first:] {
		b.Start(document.Row)
		next := 0
		for _, c := range row {
			for ; next <= s.columns[c.column]; next++ {
				if b.StartCell(document.Cell{Header: i == 0}); next == s.columns[c.column] {
					s.writeCell(b, c)
				}
				b.End()
			}
		}
		b.End()
	}
	b.End()
	for _, note := range s.notes {
		b.Start(document.Quote)
		b.Text(note)
		b.End()
	}
}

func (s *sheet) writeCell(b *document.Builder, c cell) {
	b.StartLink(s.links[c.position])
	b.Text(c.text)
	b.End()
}
