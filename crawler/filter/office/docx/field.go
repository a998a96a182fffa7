package docx

import (
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/crawler/filter/symbolfont"
)

// A field is computed text, such as a link or a box in a form. Its instruction
// and its result lie between marks in separate runs.
type field struct {
	instruction string
	link        string
	formValue   string // the box or the chosen entry of a form's field
	start       int    // the length of the document's text where the field begins
}

// openField returns the innermost field, or one that leads nowhere.
func (r *reader) openField() *field {
	if len(r.fields) == 0 {
		return new(field)
	}
	return &r.fields[len(r.fields)-1]
}

func (r *reader) addInstruction(text string) {
	const maxInstructionBytes = 8 << 10
	f := r.openField()
	if len(f.instruction) < maxInstructionBytes {
		f.instruction += text
	}
}

func (r *reader) fieldMark(mark office.Element, style office.Style) {
	mark.PassOver() // it may hold encoded data
	switch mark.Attr("fldCharType") {
	case "begin":
		r.fields = append(r.fields, field{start: r.Len(), formValue: formValueOf(mark)})
	case "separate":
		r.openField().link = linkOf(r.openField().instruction)
	case "end":
		r.endField(style)
	}
}

func (r *reader) simpleField(e office.Element, style office.Style) {
	instruction := e.Attr("instr")
	r.fields = append(r.fields, field{start: r.Len(), instruction: instruction, link: linkOf(instruction)})
	r.inlines(e, style)
	r.endField(style)
}

// endField writes what Word shows for a field that was saved without a result.
func (r *reader) endField(style office.Style) {
	f := *r.openField()
	r.fields = r.fields[:max(len(r.fields)-1, 0)]
	if r.Len() > f.start {
		return
	}
	name, arguments := cutArgument(f.instruction)
	switch strings.ToUpper(name) {
	case "SYMBOL":
		r.writeSign(symbolOf(arguments), style)
	case "MACROBUTTON", "GOTOBUTTON":
		_, label := cutArgument(arguments)
		r.write(strings.TrimSpace(label), style)
	case "EQ":
		r.archive.NotRead("an equation in an EQ field")
	default:
		r.writeSign(f.formValue, style)
	}
}

func formValueOf(begin office.Element) string {
	for data := range begin.Named("ffData") {
		for e := range data.Children() {
			switch e.Name {
			case "checkBox":
				return office.Checkbox(isTicked(e))
			case "ddList":
				return chosenEntry(e)
			}
		}
	}
	return ""
}

func isTicked(checkbox office.Element) (ticked bool) {
	for e := range checkbox.Children() {
		switch e.Name {
		case "checked":
			return e.Bool("val", true)
		case "default":
			ticked = e.Bool("val", true)
		}
	}
	return ticked
}

func chosenEntry(list office.Element) string {
	var entries []string
	chosen, byDefault := -1, 0
	for e := range list.Children() {
		switch e.Name {
		case "result":
			chosen = e.Int("val", 0)
		case "default":
			byDefault = e.Int("val", 0)
		case "listEntry":
			entries = append(entries, e.Attr("val"))
		}
	}
	if chosen < 0 {
		chosen = byDefault
	}
	if chosen < 0 || chosen >= len(entries) {
		return ""
	}
	return entries[chosen]
}

// linkOf returns the address in an instruction such as HYPERLINK "https://example.com/" \o "Tip".
func linkOf(instruction string) string {
	name, arguments := cutArgument(instruction)
	address, switches := cutArgument(arguments)
	if !strings.EqualFold(name, "HYPERLINK") || strings.HasPrefix(address, `\`) {
		return ""
	}
	return withAnchor(address, valueOfSwitch(switches, `\l`))
}

// symbolOf returns the sign for the arguments of a SYMBOL field, such as 109 \f "Symbol".
func symbolOf(arguments string) string {
	number, switches := cutArgument(arguments)
	code, _ := strconv.ParseInt(number, 0, 32) // It is 0, and so no text, if it is malformed.
	return symbolfont.Decode(valueOfSwitch(switches, `\f`), string(rune(code)))
}

func valueOfSwitch(switches, name string) string {
	_, rest, _ := strings.Cut(switches, name)
	value, _ := cutArgument(rest)
	return value
}

// cutArgument returns the first word of a text, or what is in the quotes that it starts with.
func cutArgument(text string) (argument, rest string) {
	text, isQuoted := strings.CutPrefix(strings.TrimSpace(text), `"`)
	end := " "
	if isQuoted {
		end = `"`
	}
	argument, rest, _ = strings.Cut(text, end)
	return argument, rest
}
