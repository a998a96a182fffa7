package filter

import (
	"github.com/zeebo/xxh3"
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

	open        []openElement
	openInlines int
	inside      context
	current     block // the block being written, which ends at len(text)
	inLink      bool
	codeDepth   int

	reveal      bool // read hidden elements as if they were displayed
	hiddenBytes int
	omitted     []span // the source of hidden elements
	hasScript   bool
	hasFrames   bool

	decoded []byte
	names   [256]knownNames
}

// An openElement is one whose end matters. Plain inline elements are not tracked.
type openElement struct {
	tag    atom.Atom
	inline bool
	start  int32
	outer  context
}

// A context is what an element's content inherits.
type context struct {
	node                            int32
	hidden, inert, pre, svg, backup bool // inert: a template; backup: noscript
}

// knownNames caches roleOfNames, as pages repeat their classes.
type knownNames struct {
	hash uint64
	role role
}

func (s *scanner) reset(page *Page, kind format) {
	s.page, s.kind = page, kind
	s.text, s.blocks, s.omitted, s.open = s.text[:0], s.blocks[:0], s.omitted[:0], s.open[:0]
	s.nodes = append(s.nodes[:0], node{})
	s.links.reset()
	s.inside, s.current = context{}, block{}
	s.openInlines, s.codeDepth, s.hiddenBytes = 0, 0, 0
	s.inLink, s.hasScript, s.hasFrames = false, false, false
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
			s.startTag(s.lexer.Tag())
		case lex.EndTag:
			s.endTag(s.lexer.Tag())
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

func (s *scanner) startTag(tag atom.Atom) {
	if !s.inside.inert {
		s.noteTag(tag)
	}
	switch flow := layoutOf(tag); {
	case flow == layoutVoid:
		s.voidTag(tag)
	case s.isEmptyElement(tag):
		if tag == atom.A {
			s.endLink()
		}
	case lex.HoldsRawText(tag):
		s.readRawText(tag)
	case flow == layoutInline:
		s.startInline(tag)
	default:
		s.closeImplied(tag)
		role, class := s.describe(tag)
		s.push(tag, role, class)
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

func (s *scanner) startInline(tag atom.Atom) {
	if tag == atom.Code {
		s.codeDepth++
	}
	role := roleOfTag(tag)
	if s.lexer.NumAttrs() > 0 && s.codeDepth == 0 && !s.inside.pre { // highlighters name spans freely
		named, _ := s.describe(tag)
		role |= named & (roleAside | roleHidden)
	}
	// A plain element is tracked within a namesake, lest its end tag end that one.
	if role != 0 || s.openInlines > 0 && s.findOpen(tag) >= 0 {
		s.push(tag, role, 0)
	}
}

// describe returns the role of the current element and a hash of its class.
func (s *scanner) describe(tag atom.Atom) (all role, class uint32) {
	var id []byte
	for i := range s.lexer.NumAttrs() {
		switch key, value := s.lexer.AttrAt(i); {
		case lex.EqualFold(key, "class") && len(value) > 0:
			known := s.lookUpNames(value)
			all, class = all|known.role, uint32(known.hash)
		case lex.EqualFold(key, "id"):
			id = value
		case lex.EqualFold(key, "role"):
			all |= roleOfARIA(value)
		case lex.EqualFold(key, "style"):
			all |= roleOfStyle(value)
		case lex.EqualFold(key, "hidden") && !lex.EqualFold(value, "until-found"):
			all |= roleHidden
		case lex.EqualFold(key, "itemprop") && string(value) == "articleBody":
			all |= roleBody
		}
	}
	all |= roleOfTag(tag)
	// The ids of sections and headings repeat the author's words: "sharing-data".
	if id != nil && all&roleSection == 0 && (tag == atom.Div || tag == atom.Td || tag == atom.Table || tag == atom.Ul || tag == atom.P) {
		all |= s.lookUpNames(id).role
	}
	return all, class
}

func (s *scanner) lookUpNames(names []byte) knownNames {
	hash := xxh3.Hash(names)
	known := &s.names[hash%uint64(len(s.names))]
	if known.hash != hash {
		*known = knownNames{hash, roleOfNames(names)}
	}
	return *known
}

func (s *scanner) endTag(tag atom.Atom) {
	switch {
	case tag == atom.A:
		s.endLink()
	case tag == atom.Code:
		s.codeDepth = max(s.codeDepth-1, 0)
	case tag == atom.Br:
		s.breakLine()
	}
	flow := layoutOf(tag)
	if flow == layoutVoid || flow == layoutInline && s.openInlines == 0 {
		return
	}
	if i := s.findOpen(tag); i >= 0 {
		s.closeFrom(i, s.offset())
	} else if flow != layoutInline {
		s.breakLine()
	}
}
