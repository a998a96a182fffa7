package xlsx

import (
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// A sheet holds the cells that show something.
type sheet struct {
	*workbook
	rows   [][]cell
	links  map[position]string
	shapes document.Builder
	notes  []richText
	// columns numbers the columns that are in use, from 0.
	columns map[int32]int
}

type position struct{ column, row int32 }

type cell struct {
	position
	text  richText
	style int
}

// positionOf reads a name such as B7, or the first of a range.
func positionOf(name string) (position, bool) {
	name, _, _ = strings.Cut(name, ":")
	column, row, err := excelize.CellNameToCoordinates(name)
	return position{int32(column), int32(row)}, err == nil
}

func (w *workbook) readSheet(part string) *sheet {
	s := &sheet{workbook: w, links: map[position]string{}, columns: map[int32]int{}}
	relations := w.archive.Relations(part)
	s.read(w.archive.RequiredPart(part).Watched(), relations)
	for note := range w.archive.Part(relations.OfKind("comments")).Named("comment") {
		for text := range note.Named("text") {
			s.notes = append(s.notes, append(richText{{text: note.Attr("ref") + ": "}}, readRichText(text)...))
		}
	}
	for i, column := range slices.Sorted(maps.Keys(s.columns)) {
		s.columns[column] = i
	}
	// Empty cells are not in the file, but they are in the table.
	const bytesPerCell = 6
	if !w.archive.CountText(len(s.rows) * len(s.columns) * bytesPerCell) {
		return new(sheet)
	}
	return s
}

func (s *sheet) read(parent office.Element, relations office.Relations) {
	for e := range parent.Children() {
		switch e.Name {
		case "row":
			s.readRow(e)
		case "hyperlink":
			place, isValid := positionOf(e.Attr("ref"))
			if isValid {
				s.links[place] = relations.Link(e.RelationID())
			}
		case "drawing":
			part := relations.Part(e.RelationID())
			readShapes(s.archive.Part(part).Watched(), office.Drawing{Builder: &s.shapes, Relations: s.archive.Relations(part)})
		case "oleObjects", "controls":
			s.archive.NotRead(office.EmbeddedObject)
		case "headerFooter", "customSheetViews", "conditionalFormatting", "dataValidations", "extLst": // for printing, or formulas
			e.PassOver()
		default:
			s.read(e, relations)
		}
	}
}

// readShapes reads the text boxes and charts that lie on a sheet.
func readShapes(parent office.Element, drawing office.Drawing) {
	for e := range parent.Children() {
		switch e.Name {
		case "txBody":
			drawing.Paragraphs(e, false)
		case "relIds":
			drawing.Diagram(e)
		case "chart":
			drawing.ChartOnSheet(e)
		case "from", "to": // the cells that it lies between
			e.PassOver()
		case "AlternateContent":
			office.ReadAlternatives(e, drawing.Builder, func(form office.Element) { readShapes(form, drawing) })
		default:
			readShapes(e, drawing)
		}
	}
}

func (s *sheet) readRow(row office.Element) {
	var (
		cells []cell
		place position
	)
	for c := range row.Named("c") {
		named, isValid := positionOf(c.Attr("r"))
		if isValid && named.column > place.column {
			place = named
		} else {
			place.column++
		}
		text, link := s.readCell(c)
		size := text.size()
		if !s.archive.CountText(max(size, len(text))) || size == 0 {
			continue
		}
		cells, s.columns[place.column] = append(cells, cell{place, text, c.Int("s", 0)}), 0
		if link != "" {
			s.links[place] = link
		}
	}
	if len(cells) > 0 {
		s.rows = append(s.rows, cells)
	}
}

func (s *sheet) write(b *document.Builder, name string) {
	if len(s.rows) == 0 && len(s.notes) == 0 && s.shapes.Len() == 0 {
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
		s.writeRow(b, row, i == 0)
	}
	b.End()
	b.Insert(s.shapes.View())
	for _, note := range s.notes {
		b.Start(document.Quote)
		note.write(b, office.Style{})
		b.End()
	}
}

func (s *sheet) writeRow(b *document.Builder, row []cell, isHeader bool) {
	b.Start(document.Row)
	next := 0
	for _, c := range row {
		for column := s.columns[c.column]; next <= column; next++ {
			b.StartCell(document.Cell{Header: isHeader})
			if next == column {
				s.writeCell(b, c)
			}
			b.End()
		}
	}
	b.End()
}

func (s *sheet) writeCell(b *document.Builder, c cell) {
	b.StartLink(s.links[c.position])
	c.text.write(b, at(s.styles, c.style).font)
	b.End()
}
