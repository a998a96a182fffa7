package filter

import (
	"encoding/binary"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// An element is what a tag's name alone says.
type element struct {
	tag     atom.Atom
	role    role
	layout  layout
	rawText bool
}

// An elementCache classifies tags by their names of up to eight bytes, read as
// one number, which is faster than the switches below.
type elementCache [256]struct {
	name uint64
	element
}

func (c *elementCache) current(l *lex.Lexer) element {
	name := l.Name()
	if len(name) > 8 || cap(name) < 8 || name[len(name)-1] == 0 { // a final NUL would read as padding
		return elementOf(l.Tag())
	}
	key := binary.LittleEndian.Uint64(name[:8]) & (1<<(8*len(name)) - 1)
	slot := &c[key*0x9E3779B97F4A7C15>>56]
	if slot.name != key {
		slot.name, slot.element = key, elementOf(l.Tag())
	}
	return slot.element
}

func elementOf(tag atom.Atom) element {
	return element{tag, roleOfTag(tag), layoutOf(tag), lex.HoldsRawText(tag)}
}

// A layout is how an element affects the flow of text.
type layout uint8

const (
	layoutInline layout = iota
	layoutBlock
	layoutCell
	layoutVoid
)

// gap returns what separates an element's text from its neighbours'.
func (l layout) gap() gap {
	switch l {
	case layoutInline:
		return gapSpace
	case layoutCell:
		return gapCell
	default:
		return gapLine
	}
}

func layoutOf(tag atom.Atom) layout {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Legend,
		atom.Li, atom.Listing, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Search, atom.Section,
		atom.Summary, atom.Table, atom.Tr, atom.Ul:
		return layoutBlock
	case atom.Td, atom.Th:
		return layoutCell
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Option, atom.Param, atom.Source, atom.Track, atom.Wbr,
		atom.Body, atom.Head, atom.Html: // text is the page's wherever these start and end
		return layoutVoid
	default:
		return layoutInline
	}
}

func isHeading(tag atom.Atom) bool {
	return tag == atom.H1 || tag == atom.H2 || tag == atom.H3 || tag == atom.H4 || tag == atom.H5 || tag == atom.H6
}

func isList(tag atom.Atom) bool {
	return tag == atom.Ul || tag == atom.Ol || tag == atom.Dl
}

// isParagraph reports whether an element is a piece of a text, not a container for one.
func isParagraph(tag atom.Atom) bool {
	switch tag {
	case atom.P, atom.Pre, atom.Blockquote, atom.Li, atom.Dd, atom.Dt, atom.Ul, atom.Ol, atom.Dl:
		return true
	default:
		return isHeading(tag)
	}
}

func isPreformatted(tag atom.Atom) bool { return tag == atom.Pre || tag == atom.Listing }

// isFormatting reports whether a tree parser reopens the element in every later
// block until its end tag comes.
func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike,
		atom.Strong, atom.Tt, atom.U:
		return true
	default:
		return false
	}
}

// endedBy reports whether the start tag next implies the end of an open element.
func endedBy(open, next atom.Atom) bool {
	switch open {
	case atom.P:
		return true // only block-level tags are asked about
	case atom.Li:
		return next == atom.Li
	case atom.Dd, atom.Dt:
		return next == atom.Dd || next == atom.Dt
	case atom.Td, atom.Th:
		return next == atom.Td || next == atom.Th || next == atom.Tr
	case atom.Tr:
		return next == atom.Tr
	default:
		return isHeading(open) && isHeading(next)
	}
}

// limitsScope reports whether an open element keeps a tag within it from ending
// anything outside it.
func limitsScope(open, tag atom.Atom) bool {
	switch open {
	case atom.Table, atom.Template:
		return true
	case atom.Td, atom.Th:
		return tag != atom.Tr && tag != atom.Table && layoutOf(tag) != layoutCell
	case atom.Ul, atom.Ol, atom.Dl, atom.Menu:
		return tag == atom.Li || tag == atom.Dd || tag == atom.Dt
	default:
		return false
	}
}
