package filter

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// Beyond these limits text and links are still read, but structure is not.
const (
	maxDepth = 256
	maxNodes = 250_000
)

// A scanner turns HTML into an outline in one pass, and notes the page's links
// and metadata on the way. It approximates tree construction: enough to know
// which elements hold a text, at a bounded cost for each tag.
type scanner struct {
	outline
	lexer lex.Lexer
	links linkList
	page  *Page
	kind  format

	open         []openElement
	openInlines  int
	inside       context
	current      block // the block being written, which ends at len(text)
	inLink       bool
	linkIsHidden bool // as in a closed menu; its text is an anchor all the same
	codeDepth    int

	reveal      bool // read hidden elements as if they were displayed
	hiddenBytes int
	omitted     []span // the source of hidden elements
	hasScript   bool
	hasFrames   bool

	decoded  []byte
	elements elementCache
	names    [256]knownNames
}

// An openElement is one whose end matters. Plain inline elements are not tracked.
type openElement struct {
	tag    atom.Atom
	layout layout
	start  int32
	outer  context
}

// A context is what an element's content inherits.
type context struct {
	node                              int32
	hidden, inert, pre, svg, noscript bool // inert: a template; noscript: noscript
}

func (s *scanner) reset(page *Page, kind format) {
	s.page, s.kind = page, kind
	s.text, s.blocks, s.omitted, s.open = s.text[:0], s.blocks[:0], s.omitted[:0], s.open[:0]
	s.nodes = append(s.nodes[:0], node{})
	s.links.reset()
	s.inside, s.current = context{}, block{}
	s.openInlines, s.codeDepth, s.hiddenBytes = 0, 0, 0
	s.inLink, s.linkIsHidden, s.hasScript, s.hasFrames = false, false, false, false
}

// scan reads valid UTF-8 into the outline, and its metadata into page.
func (s *scanner) scan(src []byte, kind format, page *Page, reveal bool) {
	s.reset(page, kind)
	s.reveal = reveal
	s.lexer.Reset(src)
	for {
		switch s.lexer.Next() {
		case lex.Text:
			s.readText(s.lexer.Bytes())
		case lex.StartTag:
			s.startTag(s.elements.current(&s.lexer))
		case lex.EndTag:
			s.endTag(s.elements.current(&s.lexer))
		case lex.EOF:
			s.endLink()
			s.closeFrom(0, int32(len(src)))
			s.endBlock(gapLine, int32(len(src)))
			s.endNode(0, int32(len(src)))
			s.lexer.Reset(nil)
			return
		}
	}
}

func (s *scanner) offset() int32 { return int32(s.lexer.Offset()) }

// isEmptyElement reports whether "/>" ends the current element, as it does only in XML.
func (s *scanner) isEmptyElement(tag atom.Atom) bool {
	return s.lexer.SelfClosing() && (s.kind == formatXHTML || s.inside.svg || tag == atom.Svg)
}

func (s *scanner) startTag(e element) {
	tag := e.tag
	if !s.inside.inert {
		s.noteTag(tag)
	}
	switch {
	case e.layout == layoutVoid:
		s.voidTag(tag)
	case s.isEmptyElement(tag):
		if tag == atom.A {
			s.endLink()
		}
	case e.rawText:
		s.readRawText(tag)
	case e.layout == layoutInline:
		s.startInline(e)
	default:
		s.closeImplied(tag)
		var class classHash
		e.role, class = s.describe(e)
		s.push(e, class)
	}
}

func (s *scanner) voidTag(tag atom.Atom) {
	switch tag {
	case atom.Br, atom.Hr:
		s.breakLine()
	case atom.Option:
		s.addText([]byte(" "))
	default:
	}
}

func (s *scanner) startInline(e element) {
	if e.tag == atom.Code {
		s.codeDepth++
	}
	if s.lexer.NumAttrs() > 0 && s.codeDepth == 0 && !s.inside.pre { // highlighters name spans freely
		named, _ := s.describe(e)
		e.role |= named & (roleAside | roleHidden)
	}
	// A plain element is tracked within a namesake, lest its end tag end that one.
	if e.role != 0 || s.openInlines > 0 && s.findOpen(e.tag) >= 0 {
		s.push(e, classHash{})
	}
}

func (s *scanner) endTag(e element) {
	tag, flow := e.tag, e.layout
	switch tag {
	case atom.A:
		s.endLink()
	case atom.Code:
		s.codeDepth = max(s.codeDepth-1, 0)
	case atom.Br:
		s.breakLine()
	default:
	}
	if flow == layoutVoid || flow == layoutInline && s.openInlines == 0 {
		return
	}
	if i := s.findOpen(tag); i >= 0 {
		s.closeFrom(i, s.offset())
	} else if flow != layoutInline {
		s.breakLine()
	}
}
