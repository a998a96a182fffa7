package pdf

import (
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
)

// A cell holds the lines of a table's cell.
type cell []line

// tableAt returns the table that starts at the first line, and how many lines it takes; 0 if there is none.
func tableAt(lines []line) (rows [][]cell, count int) {
	if lines[0].tag.Table != 0 {
		return taggedTable(lines)
	}
	return alignedTable(lines)
}

// alignedTable finds lines whose parts stand in columns. The first line sets
// the columns, and a line that leaves the first one empty goes on with the row above.
func alignedTable(lines []line) (rows [][]cell, count int) {
	var columns []pdfium.Box
	for _, part := range splitAtGaps(lines[0]) {
		columns = append(columns, part.box)
	}
	for i := 0; i < len(lines) && len(columns) > 1; i++ {
		parts := splitAtGaps(lines[i])
		places, fits := placeInColumns(parts, columns)
		startsRow := fits && places[0] == 0
		isPlainLine := startsRow && len(parts) == 1
		if !fits || isPlainLine || hasLeader(&lines[i]) {
			break
		}
		if startsRow {
			rows = append(rows, make([]cell, len(columns)))
		}
		for j, column := range places {
			columns[column] = columns[column].Union(parts[j].box)
			rows[len(rows)-1][column] = append(rows[len(rows)-1][column], parts[j])
		}
		count++
	}
	if len(rows) < 2 {
		return nil, 0
	}
	return rows, count
}

// placeInColumns returns the column of each part, if each has one to itself and reaches into no other.
func placeInColumns(parts []line, columns []pdfium.Box) (places []int, fits bool) {
	column := 0
	for _, part := range parts {
		for len(parts) < len(columns) && column < len(columns) && columns[column].Right < part.box.Left {
			column++
		}
		reachesLeft := column > 0 && part.box.Left <= columns[column-1].Right
		reachesRight := column+1 < len(columns) && part.box.Right >= columns[column+1].Left
		if column == len(columns) || reachesLeft || reachesRight {
			return nil, false
		}
		places, column = append(places, column), column+1
	}
	return places, true
}

// hasLeader reports whether dots lead across a line, as in a table of contents.
func hasLeader(l *line) bool {
	return slices.ContainsFunc(l.runs, func(r pdfium.Run) bool { return hasDots(r.Text) })
}

func hasDots(text string) bool {
	return strings.Contains(text, ". . . .") || strings.Contains(text, ".....")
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
			c := &(*row)[column-1]
			if c != last {
				*c, last = append(*c, line{}), c
			}
			(*last)[len(*last)-1].add(run)
		}
	}
	return rows, count
}
