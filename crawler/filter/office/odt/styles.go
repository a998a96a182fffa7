package odt

import (
	"cmp"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

type role uint8

const (
	noRole role = iota
	titleRole
	quoteRole
	codeRole
)

type style struct {
	office.Style
	role   role
	parent string
}

// within returns the look of text in this style inside other styled text.
func (s style) within(outer office.Style) office.Style {
	return office.Style{
		Bold: s.Bold || outer.Bold, Italic: s.Italic || outer.Italic, Struck: s.Struck || outer.Struck,
		Raised: s.Raised || outer.Raised, Lowered: s.Lowered || outer.Lowered,
		Code: s.Code || outer.Code, Hidden: s.Hidden || outer.Hidden,
	}
}

type (
	styleName struct{ family, name string }
	listLevel struct {
		style string
		depth int
	}
)

type styles struct {
	byName       map[styleName]style
	firstNumbers map[listLevel]int // only of levels that are numbered
}

func newStyles() styles { return styles{map[styleName]style{}, map[listLevel]int{}} }

func (s styles) read(parent office.Element) {
	for e := range parent.Content() {
		switch e.Name {
		case "style":
			s.byName[styleName{e.Attr("family"), e.Attr("name")}] = readStyle(e)
		case "list-style":
			for level := range e.Named("list-level-style-number") {
				if level.Attr("num-format") != "" {
					s.firstNumbers[listLevel{e.Attr("name"), level.Int("level", 1)}] = level.Int("start-value", 1)
				}
			}
		default:
			s.read(e)
		}
	}
}

func readStyle(definition office.Element) style {
	s := style{parent: definition.Attr("parent-style-name")}
	for e := range definition.Named("text-properties") {
		position, _, _ := strings.Cut(e.Attr("text-position"), " ")
		strike := e.Attr("text-line-through-style")
		s.Style = office.Style{
			Bold: e.Attr("font-weight") == "bold", Italic: e.Attr("font-style") == "italic",
			Struck: strike != "" && strike != "none", Hidden: e.Attr("display") == "none",
			Lowered: position == "sub" || strings.HasPrefix(position, "-"),
		}
		s.Raised = !s.Lowered && position != "" && position != "0%"
	}
	return s
}

// builtIn returns what the name of one of LibreOffice's styles means. A file need not define them.
func builtIn(name string) (s style) {
	switch name {
	case "Title":
		s.role = titleRole
	case "Quotations":
		s.role = quoteRole
	case "Preformatted_20_Text":
		s.role = codeRole
	case "Source_20_Text", "Source_Text", "Teletype":
		s.Code = true
	}
	return s
}

// resolve returns a style with what it inherits.
func (s styles) resolve(family, name string) (resolved style) {
	const maxAncestors = 16 // styles may be each other's parents
	for range maxAncestors {
		if name == "" {
			break
		}
		defined, known := s.byName[styleName{family, name}], builtIn(name)
		resolved.Style = known.within(defined.within(resolved.Style))
		resolved.role, name = cmp.Or(resolved.role, known.role), defined.parent
	}
	return resolved
}
