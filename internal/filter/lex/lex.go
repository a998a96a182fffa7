// Package lex splits HTML into tags and text without copying or allocating.
//
// It follows the HTML standard's tokenizer, and a fuzz test holds it equal to
// the one in x/net/html, which alone takes about as long as the filter's whole
// reading of a page. Comments, doctypes and processing instructions are skipped.
package lex

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// maxAttrs is the number of attributes kept from one tag.
const maxAttrs = 256

// A Kind is a kind of token.
type Kind uint8

// The kinds of token.
const (
	EOF Kind = iota
	Text
	StartTag
	EndTag
)

type span struct{ start, end int }

type attr struct{ key, value span }

// A Lexer reads one token at a time. The slices that it returns alias its input.
type Lexer struct {
	src         []byte
	start, pos  int // the current token
	name        span
	attrs       []attr
	selfClosing bool
}

// Reset makes the lexer read src from its start.
func (l *Lexer) Reset(src []byte) { *l = Lexer{src: src, attrs: l.attrs[:0]} }

// Next advances to the next token. A tag that the input cuts short is dropped.
func (l *Lexer) Next() Kind {
	src := l.src
	for l.pos < len(src) {
		i := l.pos
		l.start = i
		if !opensMarkup(src, i) {
			l.pos = textEnd(src, i)
			return Text
		}
		switch c := src[i+1]; {
		case IsLetter(c):
			return l.readTag(StartTag, i+1)
		case c == '/' && IsLetter(src[i+2]):
			return l.readTag(EndTag, i+2)
		case bytes.HasPrefix(src[i:], []byte("<!--")):
			l.pos = commentEnd(src, i+len("<!--"))
		default:
			l.pos = min(indexFrom(src, i+2, '>')+1, len(src))
		}
	}
	return EOF
}

// Bytes returns the current token as it was written.
func (l *Lexer) Bytes() []byte { return l.src[l.start:l.pos] }

// Offset returns where the current token starts.
func (l *Lexer) Offset() int { return l.start }

// SelfClosing reports whether the current tag ends in "/>".
func (l *Lexer) SelfClosing() bool { return l.selfClosing }

// Tag returns the current tag's name, or zero for an unknown one.
func (l *Lexer) Tag() atom.Atom {
	return lookupFolded(l.Name())
}

// Name returns the current tag's name as it was written.
func (l *Lexer) Name() []byte { return l.src[l.name.start:l.name.end] }

// NumAttrs returns the number of attributes of the current tag.
func (l *Lexer) NumAttrs() int { return len(l.attrs) }

// AttrAt returns the i'th attribute as it was written.
func (l *Lexer) AttrAt(i int) (key, value []byte) {
	a := l.attrs[i]
	return l.src[a.key.start:a.key.end], l.src[a.value.start:a.value.end]
}

// Attr returns the undecoded value of the first attribute with the given
// lower-case name.
func (l *Lexer) Attr(name string) (value []byte, found bool) {
	for _, a := range l.attrs {
		if a.key.end-a.key.start == len(name) && EqualFold(l.src[a.key.start:a.key.end], name) {
			return l.src[a.value.start:a.value.end], true
		}
	}
	return nil, false
}

func (l *Lexer) readTag(kind Kind, i int) Kind {
	src := l.src
	l.name.start = i
	for i < len(src) && !in(nameEnd, src[i]) {
		i++
	}
	l.name.end = i
	l.attrs = l.attrs[:0]
	l.selfClosing = false
	for i < len(src) {
		switch c := src[i]; {
		case c == '>':
			l.pos = i + 1
			return kind
		case in(nameEnd, c):
			l.selfClosing = c == '/'
			i++
		default:
			l.selfClosing = false
			i = l.readAttr(i)
		}
	}
	l.pos = len(src)
	return EOF
}

// readAttr reads the attribute that starts at i and returns where it ends.
func (l *Lexer) readAttr(i int) int {
	src := l.src
	key := span{start: i}
	for i++; i < len(src) && !in(nameEnd|1<<'=', src[i]); {
		i++
	}
	key.end = i
	var value span
	if i = skipSpace(src, i); i < len(src) && src[i] == '=' {
		i = skipSpace(src, i+1)
		if i < len(src) && (src[i] == '"' || src[i] == '\'') {
			value = span{i + 1, indexFrom(src, i+1, src[i])}
			i = value.end + 1
		} else {
			value.start = i
			for i < len(src) && !in(space|1<<'>', src[i]) {
				i++
			}
			value.end = i
		}
	}
	if len(l.attrs) < maxAttrs {
		l.attrs = append(l.attrs, attr{key, value})
	}
	return i
}

func opensMarkup(src []byte, i int) bool {
	if src[i] != '<' || i+1 == len(src) {
		return false
	}
	c := src[i+1]
	return IsLetter(c) || c == '!' || c == '?' || c == '/' && i+2 < len(src)
}

func textEnd(src []byte, i int) int {
	for {
		if i++; i < len(src) && src[i] != '<' { // most texts are one newline
			i = indexFrom(src, i, '<')
		}
		if i == len(src) || opensMarkup(src, i) {
			return i
		}
	}
}

// commentEnd returns the end of the comment whose content begins at start.
func commentEnd(src []byte, start int) int {
	for i := indexFrom(src, start, '>'); i < len(src); i = indexFrom(src, i+1, '>') {
		content := src[start:i]
		isAbrupt := len(content) == 0 || string(content) == "-"
		if isAbrupt || bytes.HasSuffix(content, []byte("--")) || bytes.HasSuffix(content, []byte("--!")) {
			return i + 1
		}
	}
	return len(src)
}
