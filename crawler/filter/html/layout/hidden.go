package layout

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// isShownAnyway decides on an element that the markup hides. It is read if a
// visitor can unfold it, or if the whole page is hidden.
func (w *walker) isShownAnyway(e *element) bool {
	switch {
	case e.role&unseen != 0:
		return false
	case w.isUnfoldable(e):
		e.role = e.role&^hidden | Folded | Unfolded
		return true
	case w.reveal:
		return true
	default:
		// Labels, such as a "Sold out" for each product, do not add up to a hidden page.
		const labelBytes = 24
		size := textBytes(e.Node)
		isItem := e.Tag() == atom.Li || e.Tag() == atom.Tr
		if size > labelBytes || isItem {
			w.hiddenBytes += size
		}
		return false
	}
}

// isUnfoldable tells tabs and folded answers from closed menus, dialogs and
// messages that wait for an error.
func (w *walker) isUnfoldable(e *element) bool {
	isWidget := e.role&(Boilerplate|Menu|Promotion|Control|Status) != 0 && e.role&Panel == 0
	if isWidget || e.Tag() == atom.Noscript {
		return false
	}
	if e.role&Folded != 0 || w.tabs.controls(e.Node) {
		return true
	}
	if e.isWithinLine() || w.inside.roles&(Boilerplate|Menu) != 0 {
		return false
	}
	parent := &w.Nodes[w.inside.node]
	isInAccordion := (parent.Role|w.Nodes[parent.Parent].Role)&Folded != 0 && parent.Role&Panel == 0
	hasControl := w.unfoldsNext || e.Has("aria-labelledby")
	if isInAccordion || hasControl || w.followsQuestion(e) {
		return true
	}
	before := bytes.TrimRight(w.Text[max(len(w.Text)-8, 0):], " \n")
	return bytes.HasSuffix(before, []byte("?")) || bytes.HasSuffix(before, []byte("？"))
}

// followsQuestion reports whether an element is a text that directly follows a term or a button beside it.
func (w *walker) followsQuestion(e *element) bool {
	if len(w.Blocks) == 0 || !w.atBlockStart() {
		return false
	}
	last := &w.Nodes[w.Blocks[len(w.Blocks)-1].Node]
	isQuestion := last.Tag == atom.Dt || (last.Tag == atom.Button && w.inside.roles&Form == 0)
	return isQuestion && last.Parent == w.inside.node && textBytes(e.Node) >= SentenceBytes
}

// readBetweenCells reads what a hidden table or row has outside its cells, which a browser shows
// before the table. If the table is never closed, that is the rest of the page.
func (w *walker) readBetweenCells(part dom.Node) {
	for child := range part.Children() {
		tag := child.Tag()
		switch {
		case child.IsText():
			w.readText(child)
		case !w.mayRead(child), dom.IsCell(tag), tag == atom.Caption:
		case holdsCells(tag), tag == atom.Form: // A form may be around rows.
			w.readBetweenCells(child)
		default:
			w.readElement(child)
		}
	}
}

// holdsCells reports whether an element is a table, a group of rows or a row.
func holdsCells(tag atom.Atom) bool {
	return tag == atom.Table || tag == atom.Thead || tag == atom.Tbody || tag == atom.Tfoot || tag == atom.Tr
}

// textBytes returns the length of the text that n would show.
func textBytes(n dom.Node) (size int) {
	if n.IsText() {
		return len(bytes.TrimSpace(n.Source()))
	}
	if n.Tag() != atom.Script && roleOfTag(n.Tag())&unseen == 0 {
		for child := range n.Children() {
			size += textBytes(child)
		}
	}
	return size
}

// holdsMenu reports whether most of a dropdown's text is in links. It looks at its start only, since dropdowns may nest.
func holdsMenu(dropdown dom.Node) bool {
	const maxNodes = 64
	var all, links int
	linkEnd := int32(0)
	for d := range dropdown.Descendants() {
		switch {
		case d.Index()-dropdown.Index() > maxNodes:
			return 2*links >= all
		case d.Tag() == atom.A:
			linkEnd = max(linkEnd, d.Index()+int32(d.Size()))
		case d.IsText():
			size := textBytes(d)
			all += size
			if d.Index() <= linkEnd {
				links += size
			}
		}
	}
	return 2*links >= all
}
