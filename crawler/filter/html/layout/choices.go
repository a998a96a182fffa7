package layout

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// A shop often shows that a size has sold out in no text, but in the state of a control.
// The controls amid the content become its choices, which count when a page is compared with itself.

// A control is a list of options, or a button, field or label that cannot be chosen.
type control struct {
	element int32
	block   int32 // that it is part of, or else the next
	isOffer bool  // it is in a form, or in what a selector has picked
}

// noteControl takes an element that may be hidden, as the real controls behind a shop's own are.
func (w *walker) noteControl(e dom.Node) {
	const maxControls = 200
	isAside := w.inside.roles&(Boilerplate|Sidebar|Comments) != 0
	if isAside || len(w.controls) == maxControls {
		return
	}
	isOffer := w.inside.roles&(Form|Purchase) != 0 || len(w.filter.Include) > 0
	if e.Tag() == atom.Select || isUnavailable(e) {
		w.controls = append(w.controls, control{e.Index(), int32(len(w.Blocks)), isOffer})
	}
}

func isUnavailable(e dom.Node) bool {
	if e.Has("disabled") || string(e.Raw("aria-disabled")) == "true" {
		return true
	}
	for class := range strings.FieldsSeq(e.Attr("class")) {
		for _, state := range []string{"disabled", "unavailable", "sold-out", "soldout", "out-of-stock"} {
			if strings.HasSuffix(class, state) {
				return true
			}
		}
	}
	return false
}

// writeChoices describes the controls that stand within the kept blocks, or just beside them.
func (w *writer) writeChoices() {
	const reach = 3 // blocks, such as the labels of a form, which are often dropped
	last := len(w.kept)
	for _, c := range w.walker.controls {
		keptBefore := w.keptBefore[min(int(c.block)+reach, last)]
		keptAfter := w.keptBefore[last] - w.keptBefore[min(max(int(c.block)-reach, 0), last)]
		if keptBefore == 0 || keptAfter == 0 {
			continue
		}
		e := w.tree.At(c.element)
		if e.Tag() == atom.Select {
			w.builder.Choice(describeOptions(e, c.isOffer))
		} else {
			w.builder.Choice(unavailable(cmp.Or(oneLine(e.Text()), e.Attr("aria-label"), e.Attr("value"))))
		}
	}
}

// describeOptions lists all options of a short list in a form. Of any other, such as
// one of countries or of a manual's versions, it lists only those that cannot be chosen.
func describeOptions(list dom.Node, isOffer bool) string {
	const maxListed = 50
	var all, lacking []string
	for option := range list.Descendants() {
		if option.Tag() != atom.Option {
			continue
		}
		text := oneLine(option.Text())
		if isUnavailable(option) {
			text = unavailable(text)
			lacking = append(lacking, text)
		}
		all = append(all, text)
	}
	if isOffer && len(all) <= maxListed {
		return strings.Join(all, ", ")
	}
	return strings.Join(lacking, ", ")
}

// unavailable returns "" for a control without a name, such as an arrow.
func unavailable(name string) string {
	if name == "" {
		return ""
	}
	return name + " (unavailable)"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
