package office

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
)

const (
	maxElements = 5_000_000
	maxDepth    = 256
	// maxTokenBytes bounds a tag or a stretch of text, which the decoder holds many times over.
	maxTokenBytes = 2 << 20
)

// An Element is an XML element, or text if it has no Name. Parts are read as a
// stream, so its content can be visited once, before its next sibling. The zero
// value is empty.
type Element struct {
	Name string // without its prefix
	Data string // of text

	attributes []xml.Attr
	parser     *parser
	depth      int
}

// Content yields the element's children and its text.
func (e Element) Content() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for e.parser != nil && e.parser.depth >= e.depth && e.parser.archive.err == nil {
			isDirect := e.parser.depth == e.depth
			if next, ok := e.parser.next(); ok && isDirect && !yield(next) {
				return
			}
		}
	}
}

// Named yields the elements of a name at any depth, but not those within one another.
func (e Element) Named(name string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for e.parser != nil && e.parser.depth >= e.depth && e.parser.archive.err == nil {
			if next, _ := e.parser.next(); next.Name == name && !yield(next) {
				return
			}
		}
	}
}

// Text returns all text within the element.
func (e Element) Text() string {
	var text strings.Builder
	for part := range e.Named("") {
		text.WriteString(part.Data)
	}
	return text.String()
}

// Attr returns the value of an attribute, whatever its prefix, or "".
func (e Element) Attr(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// Int returns an attribute as a number, or fallback if it is none.
func (e Element) Int(name string, fallback int) int {
	n, err := strconv.ParseInt(e.Attr(name), 10, 32)
	if err != nil {
		return fallback
	}
	return int(n)
}

// RelationID returns the attribute r:id, which an element may have beside a plain id.
func (e Element) RelationID() string {
	for _, a := range e.attributes {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return a.Value
		}
	}
	return ""
}

// parser reads one part.
type parser struct {
	archive *Archive
	part    string
	content io.LimitedReader // up to the end of the longest token
	decoder *xml.Decoder
	depth   int
}

func newParser(a *Archive, part string, content io.Reader) *parser {
	p := &parser{archive: a, part: part, content: io.LimitedReader{R: content}}
	p.decoder = xml.NewDecoder(&p.content)
	p.decoder.CharsetReader = charset.NewReaderLabel
	return p
}

func (p *parser) root() Element {
	for p.archive.err == nil {
		if e, _ := p.next(); e.Name != "" {
			return e
		}
	}
	return Element{}
}

// next reads a token, and reports whether it is text or the start of an element.
func (p *parser) next() (Element, bool) {
	p.content.N = maxTokenBytes
	token, err := p.decoder.RawToken()
	if p.content.N == 0 {
		p.archive.Fail(limit.Errorf("the file has an XML tag or text longer than the limit of %d MiB", maxTokenBytes>>20))
	} else if err != nil {
		p.archive.damaged(p.part)
	}
	switch token := token.(type) {
	case xml.CharData:
		p.archive.CountText(len(bytes.TrimSpace(token)))
		return Element{Data: string(token)}, true
	case xml.StartElement:
		p.depth++
		p.checkLimits()
		return Element{Name: token.Name.Local, attributes: token.Attr, parser: p, depth: p.depth}, true
	case xml.EndElement:
		p.depth--
	}
	return Element{}, false
}

func (p *parser) checkLimits() {
	a := p.archive
	switch a.elements++; {
	case a.elements > maxElements:
		a.Fail(limit.Errorf("the file has more XML elements than the limit of %d", maxElements))
	case p.depth > maxDepth:
		a.Fail(limit.Errorf("the file nests its XML deeper than the limit of %d", maxDepth))
	case a.elements%1024 == 1:
		a.Fail(context.Cause(a.ctx))
	}
}
