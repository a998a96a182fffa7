package sitemap

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	maxTokenBytes = 16 << 20
	maxDepth      = 64
	// maxBaseBytes is low because a base is copied into every URL. A longer one is ignored.
	maxBaseBytes = 1 << 10
	// maxFieldBytes leaves room for the white space and escapes around a URL of full length.
	maxFieldBytes = 8 * maxURLBytes
)

// element is an open tag, with the attributes that matter here. Its names are in lower case.
type element struct {
	prefix, name    string
	base            string // the xml:base in force
	href, rel, kind string
	hreflang, about string
	notPermalink    bool
	declaresRSS     bool
}

// xmlReader reads the XML forms with the HTML tokenizer. encoding/xml gives up at
// the first stray "<", control character or bad byte, and real feeds are full of them.
type xmlReader struct {
	tokens *html.Tokenizer
	format format
	open   []element // the root first
	item   item
	text   []byte // since the last tag
}

func newXMLReader(r io.Reader) *xmlReader {
	tokens := html.NewTokenizer(r)
	tokens.AllowCDATA(true)
	tokens.SetMaxBuf(maxTokenBytes)
	return &xmlReader{tokens: tokens}
}

// findRoot reads up to the first element, and fails unless it is that of a listing.
func (x *xmlReader) findRoot() error {
	for {
		token := x.tokens.Next()
		switch token {
		case html.ErrorToken:
			if err := x.tokens.Err(); errors.Is(err, errDamaged) {
				return err
			}
			return ErrNotListing
		case html.StartTagToken, html.SelfClosingTagToken:
			root := x.element()
			x.format = formatOf(root)
			if x.format == unknown && root.name == "rdf" {
				return x.findChannel(root)
			}
			if x.format == unknown {
				return ErrNotListing
			}
			if token == html.StartTagToken {
				x.open = append(x.open, root)
			}
			return nil
		default:
		}
	}
}

// findChannel reads on from an RDF root that does not name RSS, and fails unless its first child is part of a feed.
func (x *xmlReader) findChannel(root element) error {
	x.open = append(x.open, root)
	for {
		token := x.tokens.Next()
		switch token {
		case html.ErrorToken:
			return ErrNotListing
		case html.StartTagToken:
			child := x.element()
			if child.name != "channel" && !child.declaresRSS {
				return ErrNotListing
			}
			x.format = rss
			return x.start(child, nil) // no item is open yet, so none is collected
		default:
		}
	}
}

func (x *xmlReader) read(found *collector) error {
	if err := x.findRoot(); err != nil {
		return err
	}
	found.feed = x.format == rss || x.format == atom
	// Reading goes on after the root's end, because some generators join several documents.
	for {
		var err error
		switch x.tokens.Next() {
		case html.ErrorToken:
			return x.finish(found)
		case html.TextToken:
			if x.item.open && len(x.text) <= maxFieldBytes {
				raw := x.tokens.Raw()
				x.text = appendText(x.text, raw[:min(len(raw), maxFieldBytes+1)])
			}
		case html.StartTagToken:
			err = x.start(x.element(), found)
		case html.SelfClosingTagToken:
			depth := len(x.open)
			if err = x.start(x.element(), found); err == nil {
				err = x.closeTo(depth, found)
			}
		case html.EndTagToken:
			err = x.end(found)
		default:
		}
		if err != nil {
			return err
		}
	}
}

// element reads the current start tag.
func (x *xmlReader) element() element {
	x.tokens.NextIsNotRawText() // in HTML, <title> and others would swallow the tags inside them
	name, more := x.tokens.TagName()
	var e element
	e.prefix, e.name = splitName(string(name))
	if len(x.open) > 0 {
		e.base = x.open[len(x.open)-1].base
	}
	for more {
		var key, value []byte
		key, value, more = x.tokens.TagAttr()
		value = bytes.TrimSpace(value[:min(len(value), maxFieldBytes)])
		switch string(key) {
		case "xml:base":
			base := join(e.base, string(value))
			if len(base) <= maxBaseBytes {
				e.base = base
			}
		case "href":
			e.href = string(value)
		case "rel":
			e.rel = strings.ToLower(string(value))
		case "hreflang":
			e.hreflang = string(value)
		case "type":
			e.kind = strings.ToLower(string(value))
		case "ispermalink":
			e.notPermalink = bytes.EqualFold(value, []byte("false"))
		default:
			e.takeRDF(key, value)
		}
	}
	return e
}

// takeRDF notes the attributes of RDF, whose prefixes each feed chooses itself.
func (e *element) takeRDF(key, value []byte) {
	_, name := splitName(string(key))
	switch {
	case name == "about":
		e.about = string(value)
	case name == "resource":
		e.href = string(value)
	case bytes.HasPrefix(key, []byte("xmlns")):
		for _, namespace := range [...]string{"purl.org/rss/1.0", "purl.org/net/rss1.1", "netscape.com/rdf", "netscape.com/publish/formats/rss"} {
			e.declaresRSS = e.declaresRSS || bytes.Contains(value, []byte(namespace))
		}
	}
}

func splitName(qualified string) (prefix, name string) {
	if prefix, name, ok := strings.Cut(qualified, ":"); ok {
		return prefix, name
	}
	return "", qualified
}

func (x *xmlReader) start(e element, found *collector) error {
	x.text = x.text[:0]
	// An item directly inside another means that the first was never closed.
	isInItem := x.item.open && len(x.open) == x.item.depth+1
	if isInItem && e.prefix == x.item.prefix && x.format.isItem(e.name) {
		if err := x.closeTo(x.item.depth, found); err != nil {
			return err
		}
	}
	if len(x.open) == maxDepth {
		return nil
	}
	if !x.item.open && x.format.isItem(e.name) && len(x.open) > 0 {
		// Another prefix than the parent's marks an extension, except that RDF is the parent of RSS.
		parent := x.open[len(x.open)-1]
		if e.prefix == "" || e.prefix == parent.prefix || parent.name == "rdf" {
			x.item = newItem(e, len(x.open))
		}
	}
	x.open = append(x.open, e)
	return nil
}

// end closes the innermost element of the tag's name, and any that were left open inside it.
func (x *xmlReader) end(found *collector) error {
	qualified, _ := x.tokens.TagName()
	prefix, name := splitName(string(qualified))
	for depth, e := range slices.Backward(x.open) {
		if e.name == name && e.prefix == prefix {
			return x.closeTo(depth, found)
		}
	}
	return nil
}

// closeTo closes elements until depth of them are open.
func (x *xmlReader) closeTo(depth int, found *collector) error {
	for len(x.open) > depth {
		e := x.open[len(x.open)-1]
		x.open = x.open[:len(x.open)-1]
		switch {
		case !x.item.open:
		case len(x.open) == x.item.depth:
			x.item.open = false
			if err := found.add(x.item.entry()); err != nil {
				return err
			}
		default:
			x.item.take(x.format, e, bytes.TrimSpace(x.text), len(x.open) == x.item.depth+1)
		}
		x.text = x.text[:0]
	}
	return nil
}

// finish keeps the last item if its URL was complete, and says why reading ended.
func (x *xmlReader) finish(found *collector) error {
	entry := x.item.entry()
	if x.item.open && entry.URL != "" {
		if err := found.add(entry); err != nil {
			return err
		}
	}
	switch err := x.tokens.Err(); {
	case errors.Is(err, html.ErrBufferExceeded):
		return errLongText
	case !errors.Is(err, io.EOF):
		return err
	case len(x.open) > 0:
		return errUnclosed
	}
	return nil
}
