package docx

import (
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

// inlines reads a paragraph, a run, or an element around runs, whose text inherits the given style.
func (r *reader) inlines(parent office.Element, inherited office.Style) {
	style := inherited
	for e := range parent.Children() {
		if e.Name == "rPr" {
			style = r.styles.readRunStyle(e).Over(inherited)
		} else {
			r.inline(e, style)
		}
	}
}

func (r *reader) inline(e office.Element, style office.Style) {
	switch e.Name {
	case "t":
		r.write(e.Text(), style)
	case "sym", "symEx":
		r.writeSign(office.Symbol(e), style)
	case "tab", "ptab":
		r.writeSign("\t", style)
	case "noBreakHyphen":
		r.writeSign("-", style)
	case "textpath": // WordArt
		r.writeSign(e.Attr("string")+" ", style)
	case "fldChar":
		r.fieldMark(e, style)
	case "instrText":
		r.addInstruction(e.Text())
	case "fldSimple":
		r.simpleField(e, style)
	case "hyperlink":
		r.StartLink(withAnchor(r.relations.Link(e.RelationID()), e.Attr("anchor")))
		r.inlines(e, style)
		r.End()
	case "AlternateContent":
		office.ReadAlternatives(e, r.Builder, func(form office.Element) { r.inlines(form, style) })
	case "pPr":
	case "br", "cr", "footnoteReference", "endnoteReference", "oMath", "oMathPara",
		"txbxContent", "txBody", "relIds", "chart", "altChunk", "OLEObject", "control", "subDoc":
		if style.Hidden == office.On {
			e.PassOver()
		} else {
			r.object(e)
		}
	default:
		if isLeftOut(e) {
			e.PassOver()
		} else {
			r.inlines(e, style)
		}
	}
}

// object reads what stands in a line and is not its text.
func (r *reader) object(e office.Element) {
	drawing := office.Drawing{Builder: r.Builder, Relations: r.relations}
	switch e.Name {
	case "br", "cr":
		r.LineBreak()
	case "footnoteReference", "endnoteReference":
		r.markNote(note{strings.TrimSuffix(e.Name, "Reference"), e.Attr("id")})
	case "oMath", "oMathPara":
		office.WriteEquation(r.Builder, e)
	case "txbxContent":
		r.blocks(e)
	case "txBody":
		drawing.Paragraphs(e, false)
	case "relIds":
		drawing.Diagram(e)
	case "chart":
		drawing.Chart(e)
	case "altChunk":
		r.chunk(e)
	case "subDoc":
		r.archive.NotRead("a subdocument, which is a file of its own")
	default:
		r.archive.NotRead(office.EmbeddedObject)
	}
}

func (r *reader) markNote(n note) {
	if r.notes[n] == 0 {
		r.notes[n] = len(r.notes) + 1
	}
	r.Text(fmt.Sprintf("[%d]", r.notes[n]))
}

func withAnchor(address, anchor string) string {
	if address == "" || anchor == "" {
		return address
	}
	return address + "#" + anchor
}

// writeSign adds text that is not in the font of its run.
func (r *reader) writeSign(sign string, style office.Style) {
	style.Font = ""
	r.write(sign, style)
}

func (r *reader) write(text string, style office.Style) {
	link := r.openField().link
	if !r.archive.CountText(len(link)) {
		return
	}
	if link != "" {
		r.StartLink(link)
		defer r.End()
	}
	style.Write(r.Builder, text)
}
