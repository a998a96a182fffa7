package inspector

import "github.com/tiercel-crawler/tiercel/internal/report"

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
	Op    report.Op
	Spans []report.Span
}

// sideBySide sets added paragraphs beside the removed ones just before them.
func sideBySide(c report.Comparison) diffTable {
	const maxRows = 300
	var rows []diffRow
	unpaired := 0 // the rows from here on have an empty right side
	for _, p := range c.Passages {
		row := diffRow{Omitted: p.Paragraphs, Old: half(p, report.Added), New: half(p, report.Removed)}
		if p.Op == report.Added && unpaired < len(rows) {
			rows[unpaired].New = row.New
			unpaired++
			continue
		}
		if rows = append(rows, row); p.Op != report.Removed {
			unpaired = len(rows)
		}
	}
	return diffTable{c, first(rows, maxRows), max(len(rows)-maxRows, 0)}
}

// half returns a passage without what belongs to the other side.
func half(p report.Passage, other report.Op) (cell diffCell) {
	for _, span := range p.Spans {
		if span.Op != other {
			cell.Op, cell.Spans = p.Op, append(cell.Spans, span)
		}
	}
	return cell
}
