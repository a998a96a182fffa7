package dom

import (
	"encoding/binary"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// A Layout is how an element affects the flow of text.
type Layout uint8

// The layouts.
const (
	Inline Layout = iota
	Block
	Cell
)

// IsHeading reports whether a tag is one of h1 to h6.
func IsHeading(tag atom.Atom) bool {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	default:
		return false
	}
}

// IsBlock reports whether a tag's layout is Block.
func IsBlock(tag atom.Atom) bool { return infoOf(tag).layout == Block }

// IsCell reports whether a tag is td or th.
func IsCell(tag atom.Atom) bool { return tag == atom.Td || tag == atom.Th }

func isItem(tag atom.Atom) bool { return tag == atom.Li || tag == atom.Dd || tag == atom.Dt }

// A tagInfo is what the parser needs to know about a tag's name. With a fifth
// field, the compiler would no longer keep it in registers.
type tagInfo struct {
	tag     atom.Atom
	layout  Layout
	void    bool
	rawText bool
}

// A tagCache finds the tagInfo of a name of up to eight bytes by reading the name
// as one number. Without it, parsing takes a seventh longer.
type tagCache [256]struct {
	name uint64
	tagInfo
}

func (c *tagCache) current(l *lex.Lexer, src []byte) tagInfo {
	name := l.Name().Of(src)
	if len(name) > 8 || cap(name) < 8 || name[len(name)-1] == 0 { // A final NUL would read as padding.
		return infoOf(l.Tag())
	}
	key := binary.LittleEndian.Uint64(name[:8]) & (1<<(8*len(name)) - 1)
	const multiplier = 0x9E3779B97F4A7C15 // It spreads the name over the highest byte.
	slot := &c[key*multiplier>>56]
	if slot.name != key {
		slot.name, slot.tagInfo = key, infoOf(l.Tag())
	}
	return slot.tagInfo
}

func infoOf(tag atom.Atom) tagInfo {
	info := tagInfo{tag: tag, rawText: lex.HoldsRawText(tag)}
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Legend,
		atom.Li, atom.Listing, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Search, atom.Section,
		atom.Summary, atom.Table, atom.Tr, atom.Ul, atom.Xmp, atom.Plaintext:
		info.layout = Block
	case atom.Td, atom.Th:
		info.layout = Cell
	case atom.Area, atom.Base, atom.Basefont, atom.Bgsound, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr,
		atom.Img, atom.Input, atom.Keygen, atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		info.void = true
	default:
	}
	return info
}

func hasEntitiesInRawText(tag atom.Atom) bool { return tag == atom.Title || tag == atom.Textarea }

// belongsInHead reports whether a tag leaves the head open.
func belongsInHead(tag atom.Atom) bool {
	switch tag {
	case atom.Base, atom.Link, atom.Meta, atom.Noscript, atom.Script, atom.Style, atom.Template, atom.Title:
		return true
	default:
		return false
	}
}

func isRowGroup(tag atom.Atom) bool {
	return tag == atom.Tbody || tag == atom.Thead || tag == atom.Tfoot
}

func isTablePart(tag atom.Atom) bool {
	switch tag {
	case atom.Td, atom.Th, atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption, atom.Colgroup:
		return true
	default:
		return false
	}
}

// endsOpenBlocks reports whether an inline element's end tag also ends the blocks
// that were left open within it. The content of these is hidden or set apart,
// which must not happen to the rest of the page.
func endsOpenBlocks(tag atom.Atom) bool {
	switch tag {
	case atom.Template, atom.Noscript, atom.Noframes, atom.Svg, atom.Math, atom.Select, atom.Button, atom.Object,
		atom.Video, atom.Audio, atom.Canvas, atom.Title, atom.Textarea:
		return true
	default:
		return isTablePart(tag)
	}
}

// isEndedBy reports whether the start tag next implies the end of an open element.
func isEndedBy(open, next atom.Atom) bool {
	switch open {
	case atom.Li:
		return next == atom.Li
	case atom.Dd, atom.Dt:
		return next == atom.Dd || next == atom.Dt
	case atom.Td, atom.Th, atom.Caption, atom.Colgroup:
		return isTablePart(next)
	case atom.Tr:
		return isTablePart(next) && !IsCell(next)
	case atom.Tbody, atom.Thead, atom.Tfoot:
		return isTablePart(next) && !IsCell(next) && next != atom.Tr
	case atom.Option:
		return next == atom.Option || next == atom.Optgroup
	case atom.Rb, atom.Rt, atom.Rp:
		return next == atom.Rb || next == atom.Rt || next == atom.Rp
	default:
		return IsHeading(open) && IsHeading(next)
	}
}

// limitsScope reports whether an open element keeps a tag within it from ending
// anything outside it.
func limitsScope(open, tag atom.Atom) bool {
	switch open {
	case atom.Template:
		return true
	case atom.Table:
		return tag != atom.Template
	case atom.Td, atom.Th:
		return !isTablePart(tag) && tag != atom.Table && tag != atom.Template
	case atom.Ul, atom.Ol, atom.Dl, atom.Menu:
		return isItem(tag)
	case atom.Button, atom.Object, atom.Noscript:
		return tag == atom.P
	default:
		return false
	}
}
