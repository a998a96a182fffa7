package document

import "bytes"

// maxColumns is the width of the widest table that is written as one.
const maxColumns = 1000

// A Cell describes a cell of a table.
type Cell struct {
	Header bool
	// Columns and Rows are how many the cell spans; 0 is taken as 1.
	Columns, Rows int
}

type tableState struct {
	container   int32
	row, column int32   // where the next cell goes
	freeFrom    []int32 // for each column, the first row that no cell above reaches into
}

func (b *Builder) startTable() {
	b.startBlock()
	b.scope.table = 0
	if b.nest(container{kind: tableContainer}) {
		b.tables = append(b.tables, tableState{container: b.scope.container})
		b.scope.table = int32(len(b.tables))
	}
}

// openTable returns the table that the current element is directly in, or nil.
func (b *Builder) openTable() *tableState {
	if b.scope.table == 0 || b.tables[b.scope.table-1].container != b.scope.container || b.holdsOnlyText() {
		return nil
	}
	return &b.tables[b.scope.table-1]
}

func (b *Builder) startRow() {
	b.startBlock()
	t := b.openTable()
	if t != nil {
		t.row, t.column = t.row+1, 0
	}
}

// StartCell opens the next cell of a table's row.
func (b *Builder) StartCell(cell Cell) {
	b.startBlock()
	t := b.openTable()
	if t == nil {
		return
	}
	column := t.place(int32(min(max(cell.Columns, 1), maxColumns)), int32(min(max(cell.Rows, 1), 1<<16)))
	if column == maxColumns {
		b.containers[t.container].isLayout = true
	}
	b.scope.cell = b.addContainer(container{
		kind: cellContainer, parent: t.container, row: t.row, column: column, isHeader: cell.Header,
	})
	b.scope.container = b.scope.cell
}

// place takes the next free place in the row, and returns its column.
func (t *tableState) place(columns, rows int32) int32 {
	for int(t.column) < len(t.freeFrom) && t.freeFrom[t.column] > t.row {
		t.column++
	}
	first := t.column
	t.column = min(first+columns, maxColumns)
	if rows > 1 {
		t.freeFrom = append(t.freeFrom, make([]int32, max(int(t.column)-len(t.freeFrom), 0))...)
		for column := first; column < t.column; column++ {
			t.freeFrom[column] = t.row + rows
		}
	}
	return first
}

// checkFitsInCell marks the tables around a finished block that cannot be
// written as tables: a cell in Markdown is one line.
func (b *Builder) checkFitsInCell(finished *block) {
	if b.scope.cell == none {
		return
	}
	cell := b.containers[b.scope.cell]
	table := &b.containers[cell.parent]
	switch finished.kind {
	case headingBlock:
		table.isLayout = table.isLayout || !cell.isHeader
	case codeBlock:
		table.isLayout = table.isLayout || bytes.IndexByte(b.text[b.runs[finished.runs.start].text.start:], '\n') >= 0
	default:
	}
	for outer := table.parent; outer != none; outer = b.containers[outer].parent {
		b.containers[outer].isLayout = true
	}
}
