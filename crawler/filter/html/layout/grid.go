package layout

import "golang.org/x/net/html/atom"

// columnsOfGrid returns how many columns one of Javadoc's summaries has, or 0 for
// any other element. Its cells are a flat list that a style sheet puts in rows.
func columnsOfGrid(e element) int {
	if e.role&table == 0 {
		return 0
	}
	class := e.Raw("class")
	for i, name := range [...]string{"two-column-summary", "three-column-summary", "four-column-summary"} {
		if hasName(class, name) {
			return i + 2
		}
	}
	return 0
}

func (w *walker) readGrid(grid element, columns int) {
	var outsideRow scope
	count := 0
	for child := range grid.Children() {
		if !child.IsElement() || w.filter.Exclude[child.Index()] {
			continue
		}
		if count%columns == 0 {
			if count > 0 {
				w.closeNode(outsideRow)
			}
			outsideRow = w.openNode(Node{Tag: atom.Tr, Element: grid.Index(), shape: shapeRow})
		}
		e := w.describe(child)
		e.role |= cell | when(count < columns, headerCell)
		w.readNode(e)
		count++
	}
	if count > 0 {
		w.closeNode(outsideRow)
	}
}
