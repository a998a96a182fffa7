package layout

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// bytesPerTest is how much of an attribute is searched in about the time of one test.
const bytesPerTest = 16

// A matcher applies decorations to elements.
type matcher struct {
	bySubject map[string][]decoration
	testsLeft int
}

// strikesMoreThanTags reports whether a rule strikes out what is not struck out by its tag alone.
func (m *matcher) strikesMoreThanTags() bool {
	for _, decorations := range m.bySubject {
		for _, d := range decorations {
			tag := atom.Lookup([]byte(d.selector[len(d.selector)-1].tag))
			if d.strikes && roleOfTag(tag) != struck {
				return true
			}
		}
	}
	return false
}

// strikesOut reports whether the decoration that wins for an element is a line through it.
func (m *matcher) strikesOut(e dom.Node) bool {
	var winner decoration
	consider := func(candidates []decoration) {
		for _, d := range candidates {
			m.testsLeft--
			if m.testsLeft < 0 {
				return
			}
			if d.priority > winner.priority && m.matches(d.selector, e) {
				winner = d
			}
		}
	}
	for class := range bytes.FieldsSeq(e.Raw("class")) {
		consider(m.bySubject[string(class)])
	}
	consider(m.bySubject[string(e.Raw("id"))])
	consider(m.bySubject[e.Tag().String()])
	consider(m.bySubject[""])
	return winner.strikes && m.testsLeft >= 0
}

func (m *matcher) matches(s cssSelector, e dom.Node) bool {
	outer, last := s[:len(s)-1], &s[len(s)-1]
	if !m.fits(last, e) {
		return false
	}
	if len(outer) == 0 {
		return true
	}
	for e.Index() != 0 && m.testsLeft >= 0 {
		e = e.Parent()
		if m.matches(outer, e) {
			return true
		}
		if last.isChild {
			break
		}
	}
	return false
}

func (m *matcher) fits(c *compound, e dom.Node) bool {
	class := e.Raw("class")
	m.testsLeft -= 1 + len(c.classes)*len(class)/bytesPerTest
	hasTag := c.tag == "" || c.tag == e.Tag().String() || lex.EqualFold(e.Source(), c.tag)
	hasID := c.id == "" || c.id == string(e.Raw("id"))
	if m.testsLeft < 0 || !hasTag || !hasID {
		return false
	}
	if slices.ContainsFunc(c.classes, func(name string) bool { return !hasName(class, name) }) {
		return false
	}
	for _, test := range c.attributes {
		value := e.Raw(test.name)
		m.testsLeft -= 1 + len(value)/bytesPerTest
		if value == nil || !test.accepts(value) {
			return false
		}
	}
	for _, choice := range c.choices {
		matchesOne := slices.ContainsFunc(choice.selectors, func(s cssSelector) bool { return m.matches(s, e) })
		if matchesOne == (choice.function == "not") {
			return false
		}
	}
	return true
}

func (t attributeTest) accepts(value []byte) bool {
	switch t.operator {
	case "=":
		return string(value) == t.value
	case "~=":
		return hasName(value, t.value)
	case "^=":
		return bytes.HasPrefix(value, []byte(t.value))
	case "$=":
		return bytes.HasSuffix(value, []byte(t.value))
	default: // It is "*=", or there is neither operator nor value.
		return bytes.Contains(value, []byte(t.value))
	}
}
