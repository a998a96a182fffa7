package layout

import (
	"bytes"
	"cmp"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// maxTabBytes is the longest text that is taken for the label of a tab.
const maxTabBytes = 200

// tabs remembers the tabs that have been read, until their panels come.
type tabs struct {
	byID    map[string]int32 // the node of a tab, by its id
	byPanel map[string]int32 // the same, by the id of its panel
	// Tabs without ids belong to the panels in their order.
	row    []int32           // the last row of tabs, until its first panel comes
	rowEnd int32             // the block after that row
	rows   map[int32][]int32 // the tabs that remain, by the element that holds their panels

	codeGroup dom.Node // see isInCodeGroup
}

func (t *tabs) reset() {
	if t.byID == nil {
		t.byID, t.byPanel, t.rows = map[string]int32{}, map[string]int32{}, map[int32][]int32{}
	}
	clear(t.byID)
	clear(t.byPanel)
	clear(t.rows)
	t.row, t.codeGroup = nil, dom.Node{}
}

// isTab also knows tabs without a role: buttons in a list of tabs, and the labels of radio buttons.
func isTab(e *element, parent Role) bool {
	isClickable := e.Tag() == atom.Label || (e.Tag() == atom.Button && e.role&Disclosure == 0)
	return e.role&Tab != 0 || (isClickable && parent&tabList != 0)
}

func (t *tabs) controls(n dom.Node) bool {
	if len(t.byPanel) == 0 {
		return false
	}
	_, found := t.byPanel[string(n.Raw("id"))]
	return found
}

// isPanel knows panels without a role. Bootstrap's "tab-content" wraps all panels, and that of others is each.
func (t *tabs) isPanel(e element) bool {
	if t.controls(e.Node) {
		return true
	}
	if e.role&Folded == 0 || !hasName(e.Raw("class"), "tab-content") {
		return false
	}
	next, hasNext := e.NextElement()
	precedesPanel := hasNext && hasName(next.Raw("class"), "tab-content")
	return precedesPanel || len(t.rows[e.Parent().Index()]) > 0
}

// isInCodeGroup reports whether an element is one of the unmarked panels of a code
// group: directly after a row of tabs comes an element with one block of code for each.
func (w *walker) isInCodeGroup(e dom.Node) bool {
	t, holder := &w.tabs, e.Parent()
	if holder == t.codeGroup {
		return true
	}
	followsTabs := len(t.row) > 1 && int(t.rowEnd) == len(w.Blocks) && w.atBlockStart()
	opensHolder := e.Index()-holder.Index() <= 2 // White space may come first.
	if !followsTabs || !opensHolder || countCodeBlocks(holder) != len(t.row) {
		return false
	}
	t.codeGroup = holder
	return true
}

// countCodeBlocks returns how many children an element has, if each is a block of code, and else 0.
func countCodeBlocks(holder dom.Node) (count int) {
	for child := range holder.Children() {
		if !child.IsElement() {
			continue
		}
		if !wrapsCode(child) {
			return 0
		}
		count++
	}
	return count
}

func wrapsCode(n dom.Node) bool {
	const maxNodes = 16 // Wrappers, a button and the name of the language may come first.
	for d := range n.Descendants() {
		if d.Tag() == atom.Pre || d.Index()-n.Index() == maxNodes {
			return d.Tag() == atom.Pre
		}
	}
	return false
}

// noteTab remembers a tab, whose node has just been closed.
func (w *walker) noteTab(e element, node int32) {
	t, n := &w.tabs, &w.Nodes[node]
	id := e.Raw("id")
	if len(id) > 0 {
		t.byID[string(id)] = node
	}
	for _, name := range [...]string{"aria-controls", "data-bs-target", "data-target", "data-tab", "href"} {
		target := bytes.TrimPrefix(e.Raw(name), []byte("#"))
		if len(target) > 0 {
			t.byPanel[string(target)] = node
			break
		}
	}
	if n.First != t.rowEnd {
		t.row = nil
	}
	if len(t.row) == 0 || t.row[len(t.row)-1] < node { // Otherwise it wraps the last tab.
		t.row, t.rowEnd = append(t.row, node), n.Last
	}
}

// tabOf returns the node of the tab that opens a panel, or 0.
func (t *tabs) tabOf(e element) int32 {
	holder := e.Parent().Index()
	if len(t.rows[holder]) == 0 {
		t.rows[holder], t.row = t.row, nil
	}
	var next int32
	row := t.rows[holder]
	if len(row) > 0 {
		next, t.rows[holder] = row[0], row[1:]
	}
	return cmp.Or(t.byID[string(e.Raw("aria-labelledby"))], t.byPanel[string(e.Raw("id"))], next)
}

// labelPanel starts a panel with the text of its tab.
func (w *walker) labelPanel(e element) {
	var label []byte
	tab := w.tabs.tabOf(e)
	if tab != 0 && len(w.NodeText(tab)) <= maxTabBytes {
		label = w.NodeText(tab)
		w.Nodes[tab].Role |= Moved
	} else if tab == 0 && e.Layout() != dom.Inline {
		label = []byte(firstAttr(e.Node, "data-title", "data-label", "aria-label"))
	}
	if len(label) > 0 {
		outer := w.openNode(Node{Tag: atom.P, Role: Label, Element: e.Index(), shape: shapeLabel})
		w.addText(label)
		w.closeNode(outer)
	}
}

// firstAttr returns the first of the named attributes that is not empty.
func firstAttr(n dom.Node, names ...string) string {
	for _, name := range names {
		value := n.Attr(name)
		if value != "" {
			return value
		}
	}
	return ""
}
