package lex

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// HoldsRawText reports whether an element's content is text rather than
// markup. Unlike in a browser that runs scripts, noscript holds markup, and so
// does noframes: both have links worth following.
func HoldsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Iframe, atom.Noembed, atom.Xmp, atom.Plaintext:
		return true
	default:
		return false
	}
}

// RawText consumes and returns the content of the element that has just
// started, up to its end tag. Call it when HoldsRawText(tag).
func (l *Lexer) RawText(tag atom.Atom) []byte {
	l.start = l.pos
	switch tag {
	case atom.Plaintext:
		l.pos = len(l.src)
	case atom.Script:
		l.pos = scriptEnd(l.src, l.pos)
	default:
		l.pos = indexFrom(l.src, l.pos, '<')
		for l.pos < len(l.src) && !isEndTag(l.src[l.pos:], tag.String()) {
			l.pos = indexFrom(l.src, l.pos+1, '<')
		}
	}
	return l.Bytes()
}

// scriptEnd finds a script's end tag. Between "<!--" and "-->" a script may
// hold another script's tags, as old pages that call document.write do.
func scriptEnd(src []byte, i int) int {
	escaped, nested := false, false
	for {
		next := indexFrom(src, i, '<')
		if escaped && bytes.Contains(src[i:next], []byte("-->")) {
			escaped, nested = false, false
		}
		rest := src[next:]
		switch {
		case len(rest) == 0:
			return next
		case isEndTag(rest, "script"):
			if !nested {
				return next
			}
			nested = false
		case escaped:
			nested = nested || startsWithName(rest[1:], "script")
		default:
			escaped = bytes.HasPrefix(rest, []byte("<!--"))
		}
		i = next + 1
	}
}

func isEndTag(b []byte, name string) bool {
	return len(b) > 2 && b[1] == '/' && startsWithName(b[2:], name)
}

func startsWithName(b []byte, name string) bool {
	return len(b) > len(name) && EqualFold(b[:len(name)], name) && endsName(b[len(name)])
}
