package layout

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// readInput reads the label of a button, or the text that a field was filled with.
func (w *walker) readInput(e element) {
	if len(e.Raw("value")) == 0 {
		return
	}
	switch strings.ToLower(e.Attr("type")) {
	case "submit", "button":
		w.addOwnBlock(e, Control, e.Attr("value"))
	case "", "text", "url", "email", "tel":
		// A search box only echoes the address, and a number is a quantity to order.
		name := strings.ToLower(e.Attr("name"))
		value := e.Attr("value")
		isQuantity, isSearch := strings.Trim(value, "0123456789") == "", len(name) == 1 || strings.Contains(name, "search")
		if !isQuantity && !isSearch {
			w.addOwnBlock(e, Field, value)
		}
	}
}

// readSelect reads the option that a closed list shows.
func (w *walker) readSelect(e element) {
	var shown dom.Node
	for option := range e.Descendants() {
		if option.Tag() == atom.Option && (shown == dom.Node{} || option.Has("selected")) {
			shown = option
		}
	}
	if shown != (dom.Node{}) {
		w.addOwnBlock(e, Control, shown.Text())
	}
}

func (w *walker) addOwnBlock(e element, role Role, text string) {
	if len(w.Nodes) < maxNodes {
		outer := w.openNode(Node{Tag: e.Tag(), Role: e.role | role, Class: e.class, Element: e.Index(), shape: shapeInline})
		defer w.closeNode(outer)
	}
	w.addText([]byte(text))
}

// taskOf reports whether a list item starts with a checkbox, and whether that is ticked.
func taskOf(item dom.Node) (isTask, done bool) {
	const maxNodes = 6
	for d := range item.Descendants() {
		if d.Tag() == atom.Input {
			return strings.EqualFold(d.Attr("type"), "checkbox"), d.Has("checked")
		}
		hasText := d.IsText() && textBytes(d) > 0
		if hasText || d.Tag() == atom.Li || d.Index()-item.Index() == maxNodes {
			break
		}
	}
	return false, false
}
