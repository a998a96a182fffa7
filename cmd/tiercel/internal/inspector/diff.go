package inspector

import (
	"github.com/tiercel-crawler/tiercel/internal/document/diff"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// diffTable is a comparison in two columns.
type diffTable struct {
	report.Comparison
	Rows    []diffRow
	LeftOut int // rows
}

type diffRow struct {
	Omitted  int // equal paragraphs
	Old, New diffCell
}

type diffCell struct {
	Op    diff.Op
	Spans []diff.Span
}

// sideBySide sets added paragraphs beside the removed ones just before them.
func sideBySide(c report.Comparison) diffTable {
	const maxRows = 300
	var rows []diffRow
	if c.Title != nil {
		title := diff.Passage{Op: diff.Edited, Spans: []diff.Span{
			{Op: diff.Kept, Text: "Title: "}, {Op: diff.Removed, Text: c.Title.Old}, {Op: diff.Added, Text: c.Title.New},
		}}
		rows = append(rows, diffRow{Old: half(title, diff.Added), New: half(title, diff.Removed)})
	}
	unpaired := len(rows) // the rows from here on have an empty right side
	for _, p := range c.Passages {
		row := diffRow{Omitted: p.Paragraphs, Old: half(p, diff.Added), New: half(p, diff.Removed)}
		if p.Op == diff.Added && unpaired < len(rows) {
			rows[unpaired].New = row.New
			unpaired++
			continue
		}
		if rows = append(rows, row); p.Op != diff.Removed {
			unpaired = len(rows)
		}
	}
	return diffTable{c, first(rows, maxRows), max(len(rows)-maxRows, 0)}
}

// half returns a passage without what belongs to the other side.
func half(p diff.Passage, other diff.Op) (cell diffCell) {
	for _, span := range p.Spans {
		if span.Op != other {
			cell.Op, cell.Spans = p.Op, append(cell.Spans, span)
		}
	}
	return cell
}
