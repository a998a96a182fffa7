package inspector

import (
	"net/http"
	"strconv"

	"github.com/tiercel-crawler/tiercel/internal/document/diff"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// diffTable is a comparison in two columns.
type diffTable struct {
	report.Comparison
	Rows []diffRow
	// LeftOut counts the rows that only WholeLink and the command of these Arguments show.
	LeftOut   int
	WholeLink string
	Arguments []string
}

type diffRow struct {
	Omitted  int // equal paragraphs
	Old, New diffCell
}

type diffCell struct {
	Op    diff.Op
	Spans []diff.Span
}

func sideBySide(r *http.Request, c report.Comparison) diffTable {
	const maxRows = 300
	table := diffTable{Comparison: c, Rows: diffRows(c)}
	if len(table.Rows) > maxRows && !r.URL.Query().Has(wholeParam) {
		table.Rows, table.LeftOut = table.Rows[:maxRows], len(table.Rows)-maxRows
		table.WholeLink, table.Arguments = wholeLink(r, "comparison"), diffArguments(c)
	}
	return table
}

// diffArguments are those of the command that prints a comparison.
func diffArguments(c report.Comparison) []string {
	switch {
	case c.From != nil:
		return []string{"diff", c.Old, "--from", strconv.Itoa(c.From.Number), "--to", strconv.Itoa(c.To.Number)}
	case c.Old != c.New:
		return []string{"diff", c.Old, c.New}
	}
	return []string{"diff", c.Old}
}

// diffRows sets added paragraphs beside the removed ones just before them.
func diffRows(c report.Comparison) []diffRow {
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
		rows = append(rows, row)
		if p.Op != diff.Removed {
			unpaired = len(rows)
		}
	}
	return rows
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
