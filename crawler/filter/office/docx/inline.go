package docx

import (
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

// A field is computed text, such as a link. Its instruction and its result lie
// between marks in separate runs.
type field struct {
	instruction string
	link        string
}

func (r *reader) inlines(parent office.Element, style office.Style) {
	for e := range parent.Content() {
		if e.Name == "rPr" {
			style = r.styles.readRunStyle(e)
		} else {
			r.inline(e, style)
		}
	}
}

func (r *reader) inline(e office.Element, style office.Style) {
	switch e.Name {
	case "", "pPr":
	case "t":
		r.write(e.Text(), style)
	case "tab", "ptab":
		r.write("\t", style)
	case "noBreakHyphen":
		r.write("-", style)
	case "br", "cr":
		r.LineBreak()
	case "hyperlink":
		r.linked(e, withAnchor(r.relations.Link(e.RelationID()), e.Attr("anchor")))
	case "fldSimple":
		r.linked(e, linkOfField(e.Attr("instr")))
	case "fldChar", "instrText":
		r.readField(e)
	case "footnoteReference", "endnoteReference":
		n := note{strings.TrimSuffix(e.Name, "Reference"), e.Attr("id")}
		if r.notes[n] == 0 {
			r.notes[n] = len(r.notes) + 1
		}
		r.Text(fmt.Sprintf("[%d]", r.notes[n]))
	case "txbxContent":
		r.blocks(e)
	case "relIds":
		r.relations.WriteDiagram(&r.Builder, e)
	case "sup", "sub", "den": // of a formula, whose parts must not run together
		r.Text(map[string]string{"sup": "^", "sub": "_", "den": "/"}[e.Name])
		r.inlines(e, style)
	default:
		if !isLeftOut(e) {
			r.inlines(e, style)
		}
	}
}

func withAnchor(address, anchor string) string {
	if address == "" || anchor == "" {
		return address
	}
	return address + "#" + anchor
}

func (r *reader) linked(e office.Element, address string) {
	r.StartLink(address)
	r.inlines(e, office.Style{})
	r.End()
}

func (r *reader) write(text string, style office.Style) {
	if n := len(r.fields) - 1; n >= 0 && r.fields[n].link != "" && r.archive.CountText(len(r.fields[n].link)) {
		r.StartLink(r.fields[n].link)
		defer r.End()
	}
	style.Write(&r.Builder, text)
}

func (r *reader) readField(e office.Element) {
	const maxInstructionBytes = 8 << 10
	last := len(r.fields) - 1
	switch mark := e.Attr("fldCharType"); {
	case mark == "begin":
		r.fields = append(r.fields, field{})
	case last < 0:
	case mark == "separate":
		r.fields[last].link = linkOfField(r.fields[last].instruction)
	case mark == "end":
		r.fields = r.fields[:last]
	case len(r.fields[last].instruction) < maxInstructionBytes:
		r.fields[last].instruction += e.Text()
	}
}

// linkOfField returns the address in an instruction such as HYPERLINK "https://example.com/" \o "Tip".
func linkOfField(instruction string) string {
	rest, isLink := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK ")
	if rest = strings.TrimSpace(rest); !isLink || strings.HasPrefix(rest, `\`) {
		return ""
	}
	end := " "
	if strings.HasPrefix(rest, `"`) {
		rest, end = rest[1:], `"`
	}
	address, _, _ := strings.Cut(rest, end)
	return address
}
