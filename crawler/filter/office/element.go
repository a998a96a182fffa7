package office

import (
	"encoding/xml"
	"iter"
	"strconv"
	"strings"
)

// An Element is an XML element, or text if it has no Name. Parts are read as a
// stream, so its content can be visited once, before its next sibling. The zero
// value is empty.
type Element struct {
	Name string // without its prefix

	prefix     string
	text       string
	attributes []xml.Attr
	parser     *parser
	depth      int
	position   int
}

// Watched returns the element. From there to the end of its part, all text that is
// neither taken by Text nor passed over by PassOver is recorded as not read.
func (e Element) Watched() Element {
	if e.parser != nil {
		e.parser.isWatched = true
	}
	return e
}

// PassOver says that the text within the element is left out on purpose.
func (e Element) PassOver() {
	if e.isOpen() && e.parser.passOverDepth == 0 {
		e.parser.passOverDepth = e.depth
	}
}

func (e Element) isOpen() bool {
	return e.parser != nil && e.parser.depth() >= e.depth && e.parser.archive.err == nil
}

// Content yields the element's children and its text.
func (e Element) Content() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for e.isOpen() {
			isDirect := e.parser.depth() == e.depth
			next, found := e.parser.next()
			if found && isDirect && !yield(next) {
				return
			}
		}
	}
}

// Children yields the elements directly within this one.
func (e Element) Children() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for child := range e.Content() {
			if child.Name != "" && !yield(child) {
				return
			}
		}
	}
}

// Named yields the elements of a name at any depth. It finds none within one whose content is visited.
func (e Element) Named(name string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for e.isOpen() {
			next, found := e.parser.next()
			if found && next.Name == name && !yield(next) {
				return
			}
		}
	}
}

// Text takes all text within the element.
func (e Element) Text() string {
	if e.Name == "" && e.parser != nil {
		e.parser.hasUntakenText = false
		return e.text
	}
	var text strings.Builder
	for part := range e.Named("") {
		text.WriteString(part.Text())
	}
	return text.String()
}

// Position tells an element from the others of its part, also when that is read again.
func (e Element) Position() int { return e.position }

// Namespace returns the address that the element's prefix stands for.
func (e Element) Namespace() string { return e.parser.namespaces[e.prefix] }

// Attr returns the value of an attribute, whatever its prefix, or "".
func (e Element) Attr(name string) string {
	value, _ := e.LookupAttr(name)
	return value
}

// LookupAttr is like Attr, and tells an empty attribute from a missing one.
func (e Element) LookupAttr(name string) (value string, found bool) {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value, true
		}
	}
	return "", false
}

// Int returns an attribute as a number, or fallback if it is none.
func (e Element) Int(name string, fallback int) int {
	n, err := strconv.ParseInt(e.Attr(name), 10, 32)
	if err != nil {
		return fallback
	}
	return int(n)
}

// Bool returns an attribute as a truth value, or fallback if it is none.
func (e Element) Bool(name string, fallback bool) bool {
	switch e.Attr(name) {
	case "1", "true", "on":
		return true
	case "0", "false", "off":
		return false
	}
	return fallback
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
