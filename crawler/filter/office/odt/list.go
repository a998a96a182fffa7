package odt

import (
	"cmp"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

// A listReader reads a list and the lists within it.
type listReader struct {
	*reader
	open     office.Lists
	counters *office.Counters
}

func (r *reader) list(list office.Element) {
	style := list.Attr("style-name")
	counters := r.listsByID[list.Attr("continue-list")]
	if counters == nil && list.Bool("continue-numbering", false) {
		counters = r.listsByStyle[style]
	}
	if counters == nil {
		r.archive.CountList()
		counters = new(office.Counters)
	}
	r.listsByStyle[style] = counters
	if list.Attr("id") != "" {
		r.listsByID[list.Attr("id")] = counters
	}
	l := listReader{reader: r, counters: counters}
	l.items(list, style, 0)
	l.open.Close(&r.Builder)
}

func (l *listReader) items(list office.Element, outerStyle string, level int) {
	style := cmp.Or(list.Attr("style-name"), outerStyle)
	for item := range list.Children() {
		first := item.Int("start-value", -1)
		if first >= 0 {
			l.counters.Restart(level, first)
		}
		l.item(item, style, level)
	}
}

// item numbers the first paragraph or heading of an item. A heading stays outside the list, which is only there to number it.
func (l *listReader) item(item office.Element, listStyle string, level int) {
	needsNumber := item.Name == "list-item" // and not a list-header
	for e := range item.Children() {
		isText := e.Name == "p" || e.Name == "h"
		style := l.styles.ofParagraph(e)
		switch {
		case e.Name == "list":
			l.setCode(false)
			l.items(e, listStyle, office.ClampLevel(level+1))
		case isText && needsNumber && style.Hidden != office.On:
			needsNumber = false
			l.numbered(e, style, l.counters.Next(level, l.styles.levelsOf(cmp.Or(listStyle, style.list))))
		case e.Name == "h":
			l.setCode(false)
			l.open.Close(&l.Builder)
			l.heading(e, "")
		default:
			l.open.CloseFrom(&l.Builder, level+1)
			l.block(e)
		}
	}
	l.setCode(false)
}

func (l *listReader) numbered(e office.Element, style style, item office.Item) {
	l.setCode(false)
	if e.Name == "h" {
		l.open.Close(&l.Builder)
		l.heading(e, item.Label)
		return
	}
	l.archive.CountText(len(item.Label))
	l.open.StartParagraph(&l.Builder, item)
	l.inlines(e, style.OfParagraph())
	l.End()
}
