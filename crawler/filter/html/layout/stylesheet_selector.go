package layout

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// A cssSelector is a selector of tags, classes and ids, from the outermost element to the one that it selects.
//
// The user's selectors go through goquery. These come from the page, and a
// general matcher takes exponential time on those that are made to slow it.
type cssSelector []compound

// A compound is what a selector asks of one element.
type compound struct {
	tag, id string
	classes []string
	isChild bool // of the element before it, rather than any descendant
}

var (
	compoundPattern = regexp.MustCompile(`^(?:[\w-]+|\*)?(?:[.#][\w\x{80}-\x{10ffff}-]+)*$`)
	namePattern     = regexp.MustCompile(`[.#]?[^.#*]+`)
)

// parseSelector returns nil for a selector that asks for more, such as :hover or an attribute.
func parseSelector(source []byte) (selector cssSelector) {
	isChild := false
	for part := range strings.FieldsSeq(strings.ReplaceAll(string(source), ">", " > ")) {
		if part == ">" {
			isChild = true
			continue
		}
		if !compoundPattern.MatchString(part) {
			return nil
		}
		c := compound{isChild: isChild}
		for _, name := range namePattern.FindAllString(part, -1) {
			switch name[0] {
			case '.':
				c.classes = append(c.classes, name[1:])
			case '#':
				c.id = name[1:]
			default:
				c.tag = strings.ToLower(name)
			}
		}
		selector, isChild = append(selector, c), false
	}
	return selector
}

func (s cssSelector) specificity() (sum int64) {
	const perTag, perClass, perID = 1, 1 << 8, 1 << 16
	for _, c := range s {
		sum += perClass * int64(len(c.classes))
		if c.tag != "" {
			sum += perTag
		}
		if c.id != "" {
			sum += perID
		}
	}
	return sum
}

// subject returns a class, id or tag that each matching element has, or "" if it needs none.
func (s cssSelector) subject() string {
	last := s[len(s)-1]
	if len(last.classes) > 0 {
		return last.classes[0]
	}
	return cmp.Or(last.id, last.tag)
}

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

// matches takes the nearest ancestor that fits each part, and never tries another.
func (m *matcher) matches(s cssSelector, e dom.Node) bool {
	mustFit := true
	for _, c := range slices.Backward(s) {
		for !m.fits(c, e) {
			if mustFit || e.Index() == 0 {
				return false
			}
			e = e.Parent()
		}
		e, mustFit = e.Parent(), c.isChild
	}
	return true
}

func (m *matcher) fits(c compound, e dom.Node) bool {
	class := e.Raw("class")
	m.testsLeft -= 1 + len(c.classes)*len(class)/16
	if m.testsLeft < 0 {
		return false
	}
	hasTag := c.tag == "" || c.tag == e.Tag().String() || lex.EqualFold(e.Source(), c.tag)
	hasID := c.id == "" || c.id == string(e.Raw("id"))
	return hasTag && hasID && !slices.ContainsFunc(c.classes, func(name string) bool { return !hasName(class, name) })
}
