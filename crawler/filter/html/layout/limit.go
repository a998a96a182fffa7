package layout

import (
	"bytes"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// maxNodes is how many nodes a page has at most. Beyond it text is still read, but structure is not.
const maxNodes = 200_000

func (w *walker) reachLimit() {
	if !w.isFull {
		w.endBlock()
		w.isFull = true
	}
}

// readUnstructured reads an element for which there is no more room among the nodes. A row stays on one line.
func (w *walker) readUnstructured(e element) {
	w.reachLimit()
	separate := w.breakLine
	if e.Layout() == dom.Cell {
		separate = func() { w.addText([]byte(" ")) }
	}
	separate()
	w.readInline(e)
	separate()
}

// readRest reads the part of a page for which there was no more room in the tree.
func (w *walker) readRest(rest dom.Node) {
	w.reachLimit()
	for line := range bytes.Lines(rest.AppendText(nil)) {
		if len(bytes.TrimSpace(line)) > 0 {
			w.addText(line)
			w.breakLine()
			w.breakLine()
		}
	}
}
