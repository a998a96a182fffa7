package office

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"math"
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

// parser reads one part.
type parser struct {
	archive    *Archive
	part       string
	content    io.LimitedReader // up to the end of the longest token
	decoder    *xml.Decoder
	open       []xml.Name
	namespaces map[string]string // by prefix; the last declaration holds

	isWatched      bool
	passOverDepth  int  // of the open element that is passed over, or 0
	hasUntakenText bool // in the last token
}

func newParser(a *Archive, part string, content io.Reader) *parser {
	p := &parser{archive: a, part: part, content: io.LimitedReader{R: content}, namespaces: map[string]string{}}
	p.decoder = xml.NewDecoder(&p.content)
	p.decoder.CharsetReader = charset.NewReaderLabel
	return p
}

func (p *parser) depth() int { return len(p.open) }

func (p *parser) root() Element {
	for p.archive.err == nil {
		e, _ := p.next()
		if e.Name != "" {
			return e
		}
	}
	return Element{}
}

// next reads a token, and reports whether it is text or the start of an element.
func (p *parser) next() (Element, bool) {
	if p.hasUntakenText {
		p.recordUntakenText()
	}
	p.content.N = maxTokenBytes
	token, err := p.decoder.RawToken()
	if p.content.N == 0 {
		p.archive.Fail(limit.Errorf("the file has an XML tag or text longer than the limit of %d MiB", maxTokenBytes>>20))
	} else if err != nil {
		p.archive.damaged(p.part)
	}
	switch token := token.(type) {
	case xml.CharData:
		size := len(bytes.TrimSpace(token))
		p.archive.CountText(size)
		p.hasUntakenText = size > 0 && p.isWatched && p.passOverDepth == 0
		return Element{text: string(token), parser: p, depth: math.MaxInt}, true // nothing lies within text
	case xml.StartElement:
		return p.start(token), true
	case xml.EndElement:
		if p.passOverDepth == p.depth() {
			p.passOverDepth = 0
		}
		p.open = p.open[:max(p.depth()-1, 0)]
	}
	return Element{}, false
}

func (p *parser) start(tag xml.StartElement) Element {
	p.open = append(p.open, tag.Name)
	p.checkLimits()
	for _, a := range tag.Attr {
		if a.Name.Space == "xmlns" {
			p.namespaces[a.Name.Local] = a.Value
		} else if a.Name.Local == "xmlns" {
			p.namespaces[""] = a.Value
		}
	}
	return Element{
		Name: tag.Name.Local, prefix: tag.Name.Space, attributes: tag.Attr, parser: p, depth: p.depth(),
		position: int(p.decoder.InputOffset()),
	}
}

func (p *parser) recordUntakenText() {
	name := p.open[p.depth()-1]
	p.archive.NotRead(fmt.Sprintf("the text in its element %.60q", strings.TrimPrefix(name.Space+":"+name.Local, ":")))
	p.hasUntakenText = false
}

func (p *parser) checkLimits() {
	const elementsPerTimeCheck = 1024
	a := p.archive
	a.elements++
	switch {
	case a.elements > maxElements:
		a.Fail(limit.Errorf("the file has more XML elements than the limit of %d", maxElements))
	case p.depth() > maxDepth:
		a.Fail(limit.Errorf("the file nests its XML deeper than the limit of %d", maxDepth))
	case a.elements%elementsPerTimeCheck == 1:
		a.Fail(context.Cause(a.ctx))
	}
}
