package docx

import (
	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

func (r *reader) table(table office.Element) {
	r.Start(document.Table)
	isFirst := true
	for row := range table.Named("tr") {
		r.Start(document.Row)
		r.cells(row, isFirst)
		r.End()
		isFirst = false
	}
	r.End()
}

func (r *reader) cells(row office.Element, isHeader bool) {
	for e := range row.Children() {
		switch e.Name {
		case "tc":
			r.cell(e, isHeader)
		case "trPr":
			r.skipColumns(e, isHeader)
		default: // such as a content control around a cell
			r.cells(e, isHeader)
		}
	}
}

// skipColumns fills the columns that a row leaves out at its start.
func (r *reader) skipColumns(properties office.Element, isHeader bool) {
	for e := range properties.Children() {
		if e.Name == "gridBefore" && e.Int("val", 0) > 0 {
			r.StartCell(document.Cell{Header: isHeader, Columns: e.Int("val", 0)})
			r.End()
		}
	}
}

// cell takes no notice of merged rows, since each row still has a cell there.
func (r *reader) cell(cell office.Element, isHeader bool) {
	var f flow
	properties, started := document.Cell{Header: isHeader}, false
	for e := range cell.Children() {
		if e.Name == "tcPr" {
			properties.Columns = columnsOf(e)
			continue
		}
		if !started {
			r.StartCell(properties)
			started = true
		}
		r.block(e, &f)
	}
	r.closeFlow(&f)
	if !started {
		r.StartCell(properties)
	}
	r.End()
}

func columnsOf(cellProperties office.Element) int {
	for e := range cellProperties.Children() {
		if e.Name == "gridSpan" {
			return e.Int("val", 1)
		}
	}
	return 1
}
