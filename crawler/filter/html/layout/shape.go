package layout

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// A shape is what a node becomes in a document.
type shape uint8

const (
	shapeBlock  shape = iota // only sets its content apart from what is around it
	shapeInline              // does not even do that
	shapeHeading
	shapeLabel
	shapeQuote
	shapeCode
	shapeList
	shapeItem
	shapeTable
	shapeRow
	shapeCell
)

// classify gives a node that is about to be opened its shape, and the roles that depend on its place.
func (w *walker) classify(n *Node, e element) {
	if n.Role&Callout != 0 && !w.isCallout(e) {
		n.Role &^= Callout
	}
	switch {
	case n.Role&Callout != 0:
		n.shape = shapeQuote
	case w.isCalloutTitle(e):
		n.shape, n.Role = shapeLabel, n.Role|Label
	case n.Role&(Control|Disclosure|Menu) == Control|Disclosure && !w.inside.heading && w.atBlockStart():
		n.shape = shapeLabel // It is the question above a folded answer.
	case n.Role&cell != 0:
		n.shape = shapeCell
	case n.Role&row != 0:
		n.shape = shapeRow
	case n.Role&table != 0:
		n.shape = shapeTable
	case e.isWithinLine() && n.Role&(Panel|Tab) == 0:
		n.shape = shapeInline
	case (n.Tag == atom.Summary || n.Tag == atom.Dt) && e.HoldsBlocks():
	default:
		n.shape = shapeOfTag(n.Tag)
	}
}

func shapeOfTag(tag atom.Atom) shape {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return shapeHeading
	case atom.Dt, atom.Summary, atom.Caption, atom.Legend:
		return shapeLabel
	case atom.Blockquote:
		return shapeQuote
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		return shapeList
	case atom.Li:
		return shapeItem
	case atom.Table:
		return shapeTable
	case atom.Tr:
		return shapeRow
	case atom.Td, atom.Th:
		return shapeCell
	default:
		return shapeBlock
	}
}

// isCallout tells a callout from its parts, which are named after it: "admonition-title".
func (w *walker) isCallout(e element) bool {
	switch e.Tag() {
	case 0, atom.Div, atom.Aside, atom.Section, atom.Blockquote, atom.Details, atom.P:
		return w.inside.roles&Callout == 0 || hasName(e.Raw("class"), "admonition")
	default:
		return false
	}
}

func hasName(class []byte, wanted string) bool {
	for name := range bytes.FieldsSeq(class) {
		if string(name) == wanted {
			return true
		}
	}
	return false
}

// isCalloutTitle reports whether an element opens a callout and is marked as its title.
func (w *walker) isCalloutTitle(e element) bool {
	if w.inside.roles&Callout == 0 || w.inside.roles&Label != 0 || !w.atBlockStart() {
		return false
	}
	callout := &w.Nodes[w.inside.node]
	for callout.Role&Callout == 0 {
		callout = &w.Nodes[callout.Parent]
	}
	class := bytes.ToLower(e.Raw("class"))
	isNamed := e.role&Title != 0 || bytes.Contains(class, []byte("head")) || bytes.Contains(class, []byte("label"))
	opensCallout := int(callout.First) == len(w.Blocks) && e.Layout() == dom.Block
	isMarked := isNamed || dom.IsHeading(e.Tag())
	return opensCallout && isMarked && textBytes(e.Node) <= maxTabBytes
}
