package filter

import "golang.org/x/net/html/atom"

// maxUnclosed is how many open elements one tag can end. It bounds the work for a stray tag.
const maxUnclosed = 32

// push opens an element, with a node unless it is hidden or plain inline.
func (s *scanner) push(e element, class classHash) {
	tag, role, inline := e.tag, e.role, e.layout == layoutInline
	if len(s.open) == maxDepth {
		if !inline {
			s.breakLine()
		}
		return
	}
	s.open = append(s.open, openElement{tag: tag, layout: e.layout, start: s.offset(), outer: s.inside})
	if inline {
		s.openInlines++
	}
	in := &s.inside
	in.inert = in.inert || tag == atom.Template
	in.svg = in.svg || tag == atom.Svg
	in.noscript = in.noscript || tag == atom.Noscript
	if s.reveal && !in.inert && !in.svg {
		role &^= roleHidden
	}
	in.hidden = in.hidden || role&roleHidden != 0
	switch {
	case in.hidden || inline && role == 0:
	case len(s.nodes) == maxNodes:
		s.breakLine()
	default:
		s.endBlock(e.layout.gap(), s.offset())
		s.nodes = append(s.nodes, node{
			tag: tag, class: class, role: role, parent: in.node,
			first: int32(len(s.blocks)), source: span{start: s.offset()},
		})
		in.node = int32(len(s.nodes) - 1)
	}
	in.pre = in.pre || isPreformatted(tag)
}

// closeFrom closes open[i] and everything within it.
func (s *scanner) closeFrom(i int, at int32) {
	for len(s.open) > i {
		e := &s.open[len(s.open)-1]
		if s.inside.node != e.outer.node {
			s.endBlock(e.layout.gap(), at)
			s.endNode(s.inside.node, at)
		}
		if s.inside.hidden && !e.outer.hidden {
			s.omitted = append(s.omitted, span{e.start, at})
		}
		if e.layout == layoutInline {
			s.openInlines--
		} else if !s.inside.hidden {
			s.codeDepth = 0
		}
		s.inside = e.outer
		s.open = s.open[:len(s.open)-1]
	}
}

func (s *scanner) endNode(i, at int32) {
	n := &s.nodes[i]
	n.end, n.last, n.source.end = int32(len(s.nodes)), int32(len(s.blocks)), at
}

// findOpen returns the index of the open element that an end tag closes, or -1.
func (s *scanner) findOpen(tag atom.Atom) int {
	for i := len(s.open) - 1; i >= max(0, len(s.open)-maxUnclosed); i-- {
		switch open := s.open[i].tag; {
		case open == tag || isHeading(tag) && isHeading(open):
			return i
		case limitsScope(open, tag) && tag != atom.Template:
			return -1
		}
	}
	return -1
}

// closeImplied closes the elements whose end tags HTML lets a page leave out
// before this block-level start tag.
func (s *scanner) closeImplied(tag atom.Atom) {
	isItem := tag == atom.Li || tag == atom.Dd || tag == atom.Dt || tag == atom.Tr || tag == atom.Td || tag == atom.Th
	for i := len(s.open) - 1; i >= max(0, len(s.open)-maxUnclosed); i-- {
		switch e := &s.open[i]; {
		case endedBy(e.tag, tag):
			s.closeFrom(i, s.offset())
		case !isItem || limitsScope(e.tag, tag):
			return
		}
	}
}
