package filter

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// A linkList gathers a page's links in one buffer, so that they cost two
// allocations however many there are.
type linkList struct {
	buf      []byte // each link's href, a space, and its anchor
	links    []pendingLink
	reading  bool // text belongs to the last link's anchor
	overflow bool
}

type pendingLink struct {
	href, anchor span
	nofollow     bool
}

func (l *linkList) reset() { *l = linkList{buf: l.buf[:0], links: l.links[:0]} }

func (l *linkList) start(rawHref []byte, nofollow bool) {
	l.end()
	if len(l.links) == MaxLinks {
		l.overflow = true
		return
	}
	start := int32(len(l.buf))
	l.buf = append(lex.AppendValue(l.buf, rawHref), ' ')
	end := int32(len(l.buf))
	l.links = append(l.links, pendingLink{href: span{start, end - 1}, anchor: span{start: end}, nofollow: nofollow})
	l.reading = true
}

func (l *linkList) addAnchorText(text []byte) {
	if l.reading && len(l.buf)-int(l.links[len(l.links)-1].anchor.start) <= maxAnchorBytes {
		l.buf = appendCollapsed(l.buf, text)
	}
}

func (l *linkList) end() {
	if !l.reading {
		return
	}
	anchor := &l.links[len(l.links)-1].anchor
	anchor.end = anchor.start + int32(len(truncate(l.buf[anchor.start:], maxAnchorBytes)))
	l.buf, l.reading = l.buf[:anchor.end], false
}

func (l *linkList) result() []Link {
	if len(l.links) == 0 {
		return nil
	}
	all, links := string(l.buf), make([]Link, len(l.links))
	for i, link := range l.links {
		links[i] = Link{all[link.href.start:link.href.end], all[link.anchor.start:link.anchor.end], link.nofollow}
	}
	return links
}

// startLink reads an a element.
func (s *scanner) startLink() {
	s.endLink()
	if href, found := s.lexer.Attr("href"); found {
		s.links.start(href, s.isNofollow())
		linksToItself := bytes.HasPrefix(href, []byte("#")) && isHeading(s.nodes[s.inside.node].tag)
		s.inLink, s.linkIsHidden = !linksToItself, s.inside.hidden
		return
	}
	// Without an address it is a link for scripts, unless it is there to be linked to.
	_, named := s.lexer.Attr("name")
	_, identified := s.lexer.Attr("id")
	s.inLink = !named && !identified
}

func (s *scanner) endLink() {
	s.links.end()
	s.inLink = false
}

// addLink reads an element that has its address and anchor in attributes.
func (s *scanner) addLink(hrefAttr, anchorAttr string) {
	if href, found := s.lexer.Attr(hrefAttr); found && len(href) > 0 {
		s.links.start(href, s.isNofollow())
		s.addAnchorAttr(anchorAttr)
		s.links.end()
	}
}

func (s *scanner) addAnchorAttr(name string) {
	if value, _ := s.lexer.Attr(name); len(value) > 0 && s.links.reading {
		s.decoded = append(lex.AppendValue(append(s.decoded[:0], ' '), value), ' ')
		s.links.addAnchorText(s.decoded)
	}
}

func (s *scanner) isNofollow() bool {
	rel, found := s.lexer.Attr("rel")
	return found && (hasToken(rel, "nofollow") || hasToken(rel, "ugc") || hasToken(rel, "sponsored"))
}

// hasToken reports whether a list has a lower-case word, in any case.
func hasToken(list []byte, token string) bool {
	isWordByte := func(i int) bool { return 0 <= i && i < len(list) && (lex.IsLetter(list[i]) || list[i] == '-') }
	for i := 0; i+len(token) <= len(list); i++ {
		if list[i]|0x20 == token[0] && lex.EqualFold(list[i:i+len(token)], token) && !isWordByte(i-1) && !isWordByte(i+len(token)) {
			return true
		}
	}
	return false
}

// noteTag records the links and metadata that a start tag holds.
func (s *scanner) noteTag(tag atom.Atom) {
	switch tag {
	case atom.A:
		s.startLink()
	case atom.Img:
		s.addAnchorAttr("alt")
	case atom.Area:
		s.addLink("href", "alt")
	case atom.Frame, atom.Iframe:
		s.hasFrames = s.hasFrames || !s.inside.hidden
		s.addLink("src", "title")
	case atom.Base:
		if s.page.Base == "" {
			s.page.Base = s.attr("href")
		}
	case atom.Link:
		s.noteLinkTag()
	case atom.Meta:
		s.noteMetaTag()
	case atom.Script:
		s.hasScript = true
	default:
	}
}
