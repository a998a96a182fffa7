package pdf

// A cell holds the lines of a table's cell.
type cell []line

// tableAt returns the table that starts at the first line, and how many lines it takes; 0 if there is none.
func tableAt(lines []line) (rows [][]cell, count int) {
	if lines[0].tag.Table != 0 {
		return taggedTable(lines)
	}
	// Without tags, a table is lines with the same number of parts, one under the other.
	var above []line
	for _, l := range lines {
		parts := splitAtGaps(l)
		if len(parts) < 2 || above != nil && !areAligned(above, parts) {
			break
		}
		row := make([]cell, len(parts))
		for i := range parts {
			row[i] = parts[i : i+1]
		}
		rows, above = append(rows, row), parts
	}
	if len(rows) < 2 {
		return nil, 0
	}
	return rows, len(rows)
}

func splitAtGaps(l line) []line {
	const cellGap = 1.1 // in multiples of the font's size
	parts := make([]line, 1)
	for i, run := range l.runs {
		if i > 0 && l.runs[i-1].Box.Gap(run.Box) > cellGap*l.size {
			parts = append(parts, line{})
		}
		parts[len(parts)-1].add(run)
	}
	return parts
}

// areAligned reports whether each gap in one row lies under the same gap in the other.
func areAligned(above, below []line) bool {
	if len(above) != len(below) {
		return false
	}
	for i := 1; i < len(above); i++ {
		if max(above[i-1].box.Right, below[i-1].box.Right) >= min(above[i].box.Left, below[i].box.Left) {
			return false
		}
	}
	return true
}

func taggedTable(lines []line) (rows [][]cell, count int) {
	const maxColumns = 100
	rowNumber := -1
	for ; count < len(lines) && lines[count].tag.Table == lines[0].tag.Table; count++ {
		var last *cell
		for _, run := range lines[count].runs {
			if run.Tag.Row != rowNumber {
				rows, rowNumber, last = append(rows, nil), run.Tag.Row, nil
			}
			row, column := &rows[len(rows)-1], min(max(run.Tag.Column, 1), maxColumns)
			*row = append(*row, make([]cell, max(column-len(*row), 0))...)
			if c := &(*row)[column-1]; c != last {
				*c, last = append(*c, line{}), c
			}
			(*last)[len(*last)-1].add(run)
		}
	}
	return rows, count
}
