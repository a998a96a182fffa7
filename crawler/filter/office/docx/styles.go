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

// bodyText is the heading level of a style that overrides an inherited one with none.
const bodyText = -1

// paragraphStyle is what a paragraph or a named style says. Zero values are inherited.
type paragraphStyle struct {
	basedOn string
	heading int // the level, or bodyText
	role    role
	list    string
	level   int // in the list, from 1
	text    office.Style
	mark    office.Style // of the paragraph's end, and so of its number
	// isDropCap marks a large first letter, which Word saves as a paragraph of its own.
	isDropCap bool
}

// styles holds a file's named styles by their ids. A style for runs has only basedOn and text.
type styles struct {
	byID             map[string]paragraphStyle
	defaultParagraph string
}

func readStyles(root office.Element) styles {
	s := styles{byID: map[string]paragraphStyle{}}
	for definition := range root.Named("style") {
		id := definition.Attr("styleId")
		if definition.Attr("type") == "paragraph" && definition.Bool("default", false) {
			s.defaultParagraph = id
		}
		s.byID[id] = s.readDefinition(definition)
	}
	return s
}

func (s styles) readDefinition(definition office.Element) paragraphStyle {
	var (
		style         paragraphStyle
		text          office.Style
		name, basedOn string
	)
	for e := range definition.Children() {
		switch e.Name {
		case "name":
			name = strings.ToLower(e.Attr("val"))
		case "basedOn":
			basedOn = e.Attr("val")
		case "pPr":
			style = s.readParagraphStyle(e)
		case "rPr":
			text = s.readRunStyle(e)
		}
	}
	style.basedOn, style.text = basedOn, text

	// The names of built-in styles are English in every language; their ids are not.
	switch name {
	case "title":
		style.heading = 1
	case "quote", "intense quote", "block text", "quotations", "block quotation":
		style.role = quoteRole
	case "source code", "html preformatted", "preformatted text", "code":
		style.role = codeRole
	case "verbatim char", "html code", "source text":
		style.text.Code = office.On
	}
	level, isHeading := strings.CutPrefix(name, "heading ")
	if isHeading {
		style.heading, _ = strconv.Atoi(level) // It is 0 for a name such as "heading box".
	}
	return style
}

func (s styles) readParagraphStyle(properties office.Element) (p paragraphStyle) {
	const lowestHeading = 9
	for e := range properties.Children() {
		switch e.Name {
		case "pStyle":
			p.basedOn = e.Attr("val")
		case "outlineLvl":
			p.heading = e.Int("val", lowestHeading) + 1
			if p.heading > lowestHeading {
				p.heading = bodyText
			}
		case "framePr":
			p.isDropCap = e.Attr("dropCap") == "drop" || e.Attr("dropCap") == "margin"
		case "rPr":
			p.mark = s.readRunStyle(e)
		case "numPr":
			for e := range e.Children() {
				switch e.Name {
				case "numId":
					p.list = e.Attr("val")
				case "ilvl":
					p.level = e.Int("val", 0) + 1
				}
			}
		}
	}
	return p
}

// ofParagraph fills in what a paragraph inherits.
func (s styles) ofParagraph(p paragraphStyle) paragraphStyle {
	p.basedOn = cmp.Or(p.basedOn, s.defaultParagraph)
	return s.resolve(p)
}

func (s styles) resolve(p paragraphStyle) paragraphStyle {
	id := p.basedOn
	for i := 0; i < office.MaxAncestors && id != ""; i++ {
		base := s.byID[id]
		if p.list == "" {
			p.list, p.level = base.list, cmp.Or(p.level, base.level)
		}
		p.heading, p.role, p.text = cmp.Or(p.heading, base.heading), cmp.Or(p.role, base.role), p.text.Over(base.text)
		id = base.basedOn
	}
	p.heading = max(p.heading, 0)
	return p
}

// readRunStyle returns what a run's properties say, with what it inherits from the style that they name.
func (s styles) readRunStyle(properties office.Element) office.Style {
	var own, named office.Style
	for e := range properties.Children() {
		state := office.OnIf(e.Bool("val", true))
		switch e.Name {
		case "rStyle":
			named = s.resolve(paragraphStyle{basedOn: e.Attr("val")}).text
		case "rFonts":
			own.Font = cmp.Or(e.Attr("asciiTheme"), e.Attr("ascii"), e.Attr("hAnsi"))
		case "b":
			own.Bold = state
		case "i":
			own.Italic = state
		case "strike", "dstrike":
			own.Struck = max(own.Struck, state)
		case "vanish", "del", "moveFrom": // The last two say that a paragraph's end is deleted.
			own.Hidden = max(own.Hidden, state)
		case "specVanish": // The end of a run-in heading is hidden, and its number is not.
			own.Hidden = office.Off
		case "vertAlign":
			own.Raised = max(own.Raised, office.OnIf(e.Attr("val") == "superscript"))
			own.Lowered = max(own.Lowered, office.OnIf(e.Attr("val") == "subscript"))
		case "position": // LibreOffice writes this for a superscript of a custom height.
			const minHalfPoints = 4 // less only aligns the text
			own.Raised = max(own.Raised, office.OnIf(e.Int("val", 0) >= minHalfPoints))
			own.Lowered = max(own.Lowered, office.OnIf(e.Int("val", 0) <= -minHalfPoints))
		}
	}
	return own.Over(named)
}
