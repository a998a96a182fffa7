package odt

import (
	"cmp"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

// readControls notes what each control of a file's forms shows. The text says later where they stand.
func (r *reader) readControls(parent office.Element) {
	for e := range parent.Children() {
		if e.Name == "form" {
			r.readControls(e)
		} else {
			r.controls[e.Attr("id")] = " " + shownBy(e) + " "
		}
	}
}

func shownBy(control office.Element) string {
	label := control.Attr("label")
	switch control.Name {
	case "checkbox":
		return office.Checkbox(current(control, "state") == "checked") + " " + label
	case "radio":
		return office.Checkbox(current(control, "selected") == "true") + " " + label
	case "listbox":
		var chosen []string
		for option := range control.Named("option") {
			if current(option, "selected") == "true" {
				chosen = append(chosen, option.Attr("label"))
			}
		}
		return strings.Join(chosen, ", ")
	case "password", "hidden":
		return ""
	}
	return cmp.Or(label, current(control, "value"))
}

// current returns what a user has made of an attribute, or else its default.
func current(e office.Element, name string) string {
	return cmp.Or(e.Attr("current-"+name), e.Attr(name))
}

// valueOfFieldmark returns the box or the chosen entry of a form's field that came from Word.
func valueOfFieldmark(mark office.Element) string {
	var (
		entries []string
		chosen  int
		ticked  bool
	)
	for parameter := range mark.Named("param") {
		switch parameter.Attr("name") {
		case "Checkbox_Checked":
			ticked = parameter.Bool("value", false)
		case "Dropdown_ListEntry":
			entries = append(entries, parameter.Attr("value"))
		case "Dropdown_Selected":
			chosen = parameter.Int("value", 0)
		}
	}
	switch {
	case strings.HasSuffix(mark.Attr("type"), "FORMCHECKBOX"):
		return office.Checkbox(ticked)
	case 0 <= chosen && chosen < len(entries):
		return entries[chosen]
	}
	return ""
}
