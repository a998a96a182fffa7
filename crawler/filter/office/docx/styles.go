package docx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

type role uint8

const (
	noRole role = iota
	quoteRole
	codeRole
)

// paragraphStyle is what a paragraph or a named style says. Zero values are inherited.
type paragraphStyle struct {
	basedOn string
	heading int // the level; negative for body text
	role    role
	list    string
	level   int // in the list
}

// styles holds a file's named styles by their ids.
type styles struct {
	paragraphs map[string]paragraphStyle
	runs       map[string]office.Style
}

func readStyles(root office.Element) styles {
	s := styles{map[string]paragraphStyle{}, map[string]office.Style{}}
	for definition := range root.Named("style") {
		var (
			paragraph     paragraphStyle
			run           office.Style
			name, basedOn string
		)
		for e := range definition.Content() {
			switch e.Name {
			case "name":
				name = strings.ToLower(e.Attr("val"))
			case "basedOn":
				basedOn = e.Attr("val")
			case "pPr":
				paragraph = readParagraphStyle(e)
			case "rPr":
				run = s.readRunStyle(e)
			}
		}
		paragraph.basedOn = basedOn
		// The names of built-in styles are English in every language; their ids are not.
		switch name {
		case "title":
			paragraph.heading = 1
		case "quote", "intense quote", "block text", "quotations", "block quotation":
			paragraph.role = quoteRole
		case "source code", "html preformatted", "preformatted text", "code":
			paragraph.role = codeRole
		case "verbatim char", "html code", "source text":
			run.Code = true
		default:
			if level, isHeading := strings.CutPrefix(name, "heading "); isHeading {
				paragraph.heading, _ = strconv.Atoi(level)
			}
		}
		id := definition.Attr("styleId")
		s.paragraphs[id], s.runs[id] = paragraph, run
	}
	return s
}

func readParagraphStyle(properties office.Element) (p paragraphStyle) {
	for e := range properties.Content() {
		switch e.Name {
		case "pStyle":
			p.basedOn = e.Attr("val")
		case "outlineLvl":
			const bodyText = 9
			if p.heading = e.Int("val", bodyText) + 1; p.heading > bodyText {
				p.heading = -1
			}
		case "numPr":
			for e := range e.Content() {
				switch e.Name {
				case "numId":
					p.list = e.Attr("val")
				case "ilvl":
					p.level = e.Int("val", 0)
				}
			}
		}
	}
	return p
}

// resolve fills in what a paragraph inherits.
func (s styles) resolve(p paragraphStyle) paragraphStyle {
	const maxAncestors = 16 // styles may be based on each other
	for range maxAncestors {
		if p.basedOn == "" {
			break
		}
		base := s.paragraphs[p.basedOn]
		if p.list == "" {
			p.list, p.level = base.list, cmp.Or(p.level, base.level)
		}
		p.basedOn, p.heading, p.role = base.basedOn, cmp.Or(p.heading, base.heading), cmp.Or(p.role, base.role)
	}
	p.heading = max(p.heading, 0)
	return p
}

func (s styles) readRunStyle(properties office.Element) (style office.Style) {
	for e := range properties.Content() {
		value := e.Attr("val")
		on := value != "0" && value != "false" && value != "off"
		switch e.Name {
		case "rStyle":
			style = s.runs[value]
		case "b":
			style.Bold = on
		case "i":
			style.Italic = on
		case "strike", "dstrike":
			style.Struck = style.Struck || on
		case "vanish":
			style.Hidden = on
		case "vertAlign":
			style.Raised, style.Lowered = value == "superscript", value == "subscript"
		case "position": // LibreOffice writes this for a superscript of a custom height.
			const minHalfPoints = 4 // less only aligns the text
			shift := e.Int("val", 0)
			style.Raised, style.Lowered = style.Raised || shift >= minHalfPoints, style.Lowered || shift <= -minHalfPoints
		}
	}
	return style
}
