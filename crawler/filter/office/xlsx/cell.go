package xlsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/numberformat"
)

// readCell returns what a cell shows. A formula shows the result that was saved with it.
func (w *workbook) readCell(c office.Element) (text richText, link string) {
	var value, formula string
	for e := range c.Children() {
		switch e.Name {
		case "v":
			value = e.Text()
		case "is":
			text = readRichText(e)
		case "f":
			formula = e.Text()
		}
	}
	format, kind := at(w.styles, c.Int("s", 0)).format, cmp.Or(c.Attr("t"), "n")
	link = linkOfFormula(formula)
	switch {
	case text != nil:
		return formatText(text, format), link
	case value == "":
		if formula != "" && link == "" && kind != "str" {
			w.archive.NotRead("a formula that was saved without its result")
		}
		return richText{{text: link}}, link
	}
	return w.showValue(value, kind, format), link
}

func (w *workbook) showValue(value, kind string, format numberformat.Format) richText {
	switch kind {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(w.strings) {
			w.archive.NotRead("a cell whose text is missing")
			return nil
		}
		return formatText(w.strings[index], format)
	case "str":
		return formatText(richText{{text: unescape(value)}}, format)
	case "b":
		if truth, err := strconv.ParseBool(value); err == nil {
			value = strings.ToUpper(strconv.FormatBool(truth))
		}
	case "n":
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			value = format.Number(number, &w.calendar)
		}
	}
	return richText{{text: value}}
}

func formatText(text richText, format numberformat.Format) richText {
	before, after, isShown := format.AroundText()
	switch {
	case !isShown:
		return richText{{text: before}}
	case strings.TrimSpace(before+after) == "":
		return text
	}
	return slices.Concat(richText{{text: before}}, text, richText{{text: after}})
}

// linkOfFormula returns the address in HYPERLINK("…", …), unless it is computed or leads to a cell.
func linkOfFormula(formula string) string {
	arguments, isLink := strings.CutPrefix(formula, `HYPERLINK("`)
	address, rest, _ := strings.Cut(arguments, `"`)
	if !isLink || strings.Contains(rest, "&") || strings.HasPrefix(address, "#") {
		return ""
	}
	return address
}
