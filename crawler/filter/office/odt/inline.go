package odt

import (
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

func (r *reader) inlines(parent office.Element, look office.Style) {
	for e := range parent.Content() {
		switch {
		case e.Name == "":
			look.Write(&r.Builder, e.Text())
		case e.Name == "span":
			r.inlines(e, r.styles.resolve("text", e.Attr("style-name")).Over(look))
		case isLeftOut(e), look.Hidden == office.On:
			e.PassOver()
		default:
			r.inline(e, look)
		}
	}
}

func (r *reader) inline(e office.Element, look office.Style) {
	const maxSpaces = 200
	switch e.Name {
	case "s":
		r.Text(strings.Repeat(" ", min(max(e.Int("c", 1), 1), maxSpaces)))
	case "tab":
		r.Text("\t")
	case "line-break":
		r.LineBreak()
	case "a":
		r.StartLink(addressOf(e.Attr("href")))
		r.inlines(e, look)
		r.End()
	case "note":
		e.PassOver() // until writeNotes
		r.notes[e.Position()] = len(r.notes) + 1
		r.Text(fmt.Sprintf("[%d]", len(r.notes)))
	case "fieldmark", "fieldmark-start":
		r.Text(valueOfFieldmark(e))
	case "p", "h", "list", "table": // in a frame or a shape
		r.block(e)
		r.setCode(false)
	default:
		if isObject(e) {
			r.object(e)
		} else {
			r.inlines(e, look)
		}
	}
}

// addressOf undoes OpenDocument's rule that a relative address starts from inside the file, as if it were a folder.
func addressOf(href string) string {
	if strings.HasPrefix(href, "#") {
		return ""
	}
	return strings.TrimPrefix(href, "../")
}

func isObject(e office.Element) bool {
	return e.Name == "object" || e.Name == "object-ole" || e.Name == "control"
}

// object reads a control of a form, an equation or a chart.
func (r *reader) object(e office.Element) {
	if e.Name == "control" {
		shown := r.controls[e.Attr("control")]
		if r.archive.CountText(len(shown)) {
			r.Text(shown)
		}
		return
	}
	e.PassOver()
	root := r.contentOf(e)
	if root.Name == "math" {
		r.Formula(r.archive.TeXOfMathML(root))
		return
	}
	for chart := range root.Named("chart") {
		if !r.inChart { // or one that names itself would never end
			r.inChart = true
			r.blocks(chart.Watched()) // its titles, and a table of its figures
			r.inChart = false
			return
		}
	}
	r.archive.NotRead(office.EmbeddedObject)
}

// contentOf returns the root of an object, which is in a folder of its own or else written out in place.
func (r *reader) contentOf(object office.Element) office.Element {
	if object.Attr("href") != "" {
		return r.archive.Part(object.Attr("href") + "/content.xml")
	}
	for root := range object.Children() {
		return root
	}
	return office.Element{}
}
