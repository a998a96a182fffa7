package document

import (
	"bytes"
	"maps"
	"slices"
)

// cellOf returns the cell that holds a block, or none if no table is written around it.
func (d *Document) cellOf(b *block) int32 {
	for at := b.container; at != none; at = d.containers[at].parent {
		c := &d.containers[at]
		if c.kind == cellContainer {
			if d.containers[c.parent].isLayout {
				return none
			}
			return at
		}
	}
	return none
}

// tableLength returns how many blocks in a row are in the cells of the first one's table.
func (d *Document) tableLength(blocks []block) int {
	table := d.containers[d.cellOf(&blocks[0])].parent
	for i := range blocks {
		cell := d.cellOf(&blocks[i])
		if cell == none || d.containers[cell].parent != table {
			return i
		}
	}
	return len(blocks)
}

// A tableCell is a cell that has something to show.
type tableCell struct {
	*container
	markdown []byte
}

// table returns the Markdown of a table's blocks, without the rows and columns
// that are empty. It fails if the table only lays out text, or is nearly all empty cells.
func (w *markdownWriter) table(blocks []block) (markdown []byte, ok bool) {
	rows, cells := w.tableRows(blocks), 0
	used := map[int32]bool{}
	for _, row := range rows {
		for _, cell := range row {
			used[cell.column] = true
		}
		cells += len(row)
	}
	const sparsest = 50 // places for each cell with content
	if len(rows) == 0 || len(rows)*len(used) > sparsest*cells {
		return nil, false
	}
	hasHeader := isHeaderRow(rows[0])
	if len(used) == 1 && !hasHeader {
		return nil, false
	}
	if !hasHeader {
		rows = slices.Insert(rows, 0, nil) // Markdown has no table without one
	}
	columns := slices.Sorted(maps.Keys(used))
	for i, row := range rows {
		markdown = appendRow(markdown, row, columns)
		if i == 0 {
			markdown = append(append(markdown, bytes.Repeat([]byte("|---"), len(columns))...), "|\n"...)
		}
	}
	return markdown[:len(markdown)-1], true
}

// isHeaderRow allows for an ordinary cell in the corner.
func isHeaderRow(row []tableCell) bool {
	return row[len(row)-1].isHeader
}

func appendRow(dst []byte, row []tableCell, columns []int32) []byte {
	for _, column := range columns {
		dst = append(dst, "| "...)
		if len(row) > 0 && row[0].column == column {
			// A pipe ends a cell even within code.
			dst = append(append(dst, bytes.ReplaceAll(row[0].markdown, []byte("|"), []byte(`\|`))...), ' ')
			row = row[1:]
		}
	}
	return append(dst, "|\n"...)
}

// tableRows writes each cell as one line, and groups the cells by row.
func (w *markdownWriter) tableRows(blocks []block) (rows [][]tableCell) {
	var last *tableCell
	lastContainer := int32(none)
	for i := range blocks {
		b := &blocks[i]
		text := w.inline.write(b, cellLineBreak)
		if len(text) == 0 {
			continue
		}
		cell := &w.containers[w.cellOf(b)]
		switch {
		case last != nil && last.container == cell:
			last.markdown = append(last.markdown, cellLineBreak...)
		default:
			if last == nil || last.row != cell.row {
				rows = append(rows, nil)
			}
			row := &rows[len(rows)-1]
			*row = append(*row, tableCell{container: cell})
			last = &(*row)[len(*row)-1]
		}
		item := &w.containers[b.container]
		if item.kind == itemContainer && b.container != lastContainer {
			last.markdown = append(append(last.markdown, item.marker()...), item.task.checkbox()...)
		}
		last.markdown, lastContainer = append(last.markdown, text...), b.container
	}
	return rows
}
