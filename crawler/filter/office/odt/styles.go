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

// noList is the list of a style that switches an inherited numbering off.
const noList = " "

type style struct {
	office.Style
	role   role
	list   string // the name of a list style, or noList
	parent string
}

type styleName struct{ family, name string }

type styles struct {
	archive *office.Archive
	byName  map[styleName]style
	fonts   map[string]string // the family of each font, by the name that styles use
	lists   map[string]*office.Levels
	outline *office.Levels // of headings
}

func newStyles(archive *office.Archive) styles {
	return styles{archive, map[styleName]style{}, map[string]string{}, map[string]*office.Levels{}, new(office.Levels)}
}

func (s styles) read(parent office.Element) {
	for e := range parent.Children() {
		switch e.Name {
		case "font-face":
			s.fonts[e.Attr("name")] = e.Attr("font-family")
		case "style":
			s.byName[styleName{e.Attr("family"), e.Attr("name")}] = s.readStyle(e)
		case "list-style":
			s.archive.CountList()
			s.lists[e.Attr("name")] = readLevels(e)
		case "outline-style":
			*s.outline = *readLevels(e)
			s.lists[e.Attr("name")] = s.outline
		default:
			s.read(e)
		}
	}
}

func (s styles) readStyle(definition office.Element) style {
	result := style{parent: definition.Attr("parent-style-name")}
	list, namesList := definition.LookupAttr("list-style-name")
	if namesList {
		result.list = cmp.Or(list, noList)
	}
	for e := range definition.Named("text-properties") {
		result.Style = s.readLook(e)
	}
	return result
}

func (s styles) readLook(e office.Element) office.Style {
	toggle := func(value string, isOn bool) office.Toggle {
		if value == "" {
			return office.Inherited
		}
		return office.OnIf(isOn)
	}
	weight, slant, strike, display := e.Attr("font-weight"), e.Attr("font-style"), e.Attr("text-line-through-style"), e.Attr("display")
	position, _, _ := strings.Cut(e.Attr("text-position"), " ")
	isLowered := position == "sub" || strings.HasPrefix(position, "-")
	return office.Style{
		Bold: toggle(weight, weight == "bold"), Italic: toggle(slant, slant == "italic"),
		Struck: toggle(strike, strike != "none"), Hidden: toggle(display, display == "none"),
		Lowered: toggle(position, isLowered), Raised: toggle(position, !isLowered && position != "0%"),
		Font: strings.Trim(cmp.Or(e.Attr("font-family"), s.fonts[e.Attr("font-name")], e.Attr("font-name")), `'"`),
	}
}

func readLevels(definition office.Element) *office.Levels {
	levels := new(office.Levels)
	for e := range definition.Children() {
		depth := office.ClampLevel(e.Int("level", 1) - 1)
		// Other alphabets are named by their start, as in "α, β, γ, ...".
		numerals, _, _ := strings.Cut(e.Attr("num-format"), ",")
		levels[depth] = office.Level{Numerals: office.Numerals(numerals), First: e.Int("start-value", 1), Pattern: patternOf(e, depth)}
	}
	return levels
}

func patternOf(level office.Element, depth int) string {
	pattern := level.Attr("num-list-format") // LibreOffice's own, as in "%1%(%2%)"
	if pattern != "" {
		for i := range office.ListLevels {
			pattern = strings.ReplaceAll(pattern, office.Placeholder(i)+"%", office.Placeholder(i))
		}
		return pattern
	}
	var numbers []string
	for i := max(depth+1-level.Int("display-levels", 1), 0); i <= depth; i++ {
		numbers = append(numbers, office.Placeholder(i))
	}
	return level.Attr("num-prefix") + strings.Join(numbers, ".") + level.Attr("num-suffix")
}

// levelsOf returns those of a list style. One that is not defined has bullets.
func (s styles) levelsOf(name string) *office.Levels {
	return cmp.Or(s.lists[name], new(office.Levels))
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
		s.Code = office.On
	}
	return s
}

func (s styles) ofParagraph(e office.Element) style {
	return s.resolve("paragraph", e.Attr("style-name"))
}

// resolve returns a style with what it inherits.
func (s styles) resolve(family, name string) (resolved style) {
	for i := 0; i < office.MaxAncestors && name != ""; i++ {
		defined, known := s.byName[styleName{family, name}], builtIn(name)
		resolved.Style = resolved.Over(defined.Style).Over(known.Style)
		resolved.role, resolved.list = cmp.Or(resolved.role, known.role), cmp.Or(resolved.list, defined.list)
		name = defined.parent
	}
	return resolved
}
