package layout

import (
	"cmp"
	"regexp"
	"strings"
)

// maxSelectorBytes also bounds how deeply a selector nests.
const maxSelectorBytes = 500

// A cssSelector goes from the outermost element to the one that it selects.
//
// The user's selectors go through goquery. These come from the page, so the work
// of matching them must be counted: some take exponential time.
type cssSelector []compound

// A compound is what a selector asks of one element.
type compound struct {
	tag, id    string
	classes    []string
	attributes []attributeTest
	choices    []selectorChoice
	isChild    bool // of the element before it, rather than any descendant
}

// An attributeTest is written as [name], [name=value], [name^=value] and so on.
type attributeTest struct{ name, operator, value string }

// A selectorChoice is written as :is(…), :where(…) or :not(…).
type selectorChoice struct {
	function  string
	selectors []cssSelector
}

var (
	namePattern      = regexp.MustCompile(`^(?:[.#]?[\w\x{80}-\x{10ffff}-]+|\*)`)
	attributePattern = regexp.MustCompile(`^\[\s*([\w-]+)\s*(?:([~^$*]?=)\s*("[^"]*"|'[^']*'|[\w-]+)\s*)?\]`)
	choicePattern    = regexp.MustCompile(`^:(is|where|not)\(`)
)

// splitSelectors splits a list at the commas that are in no brackets. If a
// parenthesis ends the list, it also returns what follows that.
func splitSelectors(list string) (sources []string, rest string) {
	start, depth := 0, 0
	for i, c := range list {
		switch {
		case c == '(', c == '[':
			depth++
		case c == ')' && depth == 0:
			return append(sources, list[start:i]), list[i+1:]
		case c == ')', c == ']':
			depth--
		case c == ',' && depth == 0:
			sources, start = append(sources, list[start:i]), i+1
		}
	}
	return append(sources, list[start:]), ""
}

// parseSelector returns nil for a selector that asks for more than a compound can, such as :hover or a sibling.
func parseSelector(source string) cssSelector {
	const space = " \t\r\n\f"
	if len(source) > maxSelectorBytes {
		return nil
	}
	var selector cssSelector
	for rest := strings.Trim(source, space); rest != ""; rest = strings.TrimLeft(rest, space) {
		var c compound
		rest, c.isChild = strings.CutPrefix(rest, ">")
		rest = strings.TrimLeft(rest, space)
		for rest != "" && !strings.ContainsAny(rest[:1], space+">") {
			var isKnown bool
			rest, isKnown = c.parsePart(rest)
			if !isKnown {
				return nil
			}
		}
		selector = append(selector, c)
	}
	return selector
}

// parsePart adds what the start of a text asks for, and returns the rest.
func (c *compound) parsePart(text string) (rest string, isKnown bool) {
	switch text[0] {
	case '[':
		groups := attributePattern.FindStringSubmatch(text)
		if groups == nil {
			return "", false
		}
		c.attributes = append(c.attributes, attributeTest{strings.ToLower(groups[1]), groups[2], strings.Trim(groups[3], `"'`)})
		return text[len(groups[0]):], true
	case ':':
		return c.parseChoice(text)
	}
	name := namePattern.FindString(text)
	switch {
	case name == "":
		return "", false
	case name[0] == '.':
		c.classes = append(c.classes, name[1:])
	case name[0] == '#':
		c.id = name[1:]
	case name != "*":
		c.tag = strings.ToLower(name)
	}
	return text[len(name):], true
}

func (c *compound) parseChoice(text string) (rest string, isKnown bool) {
	groups := choicePattern.FindStringSubmatch(text)
	if groups == nil {
		return "", false
	}
	choice := selectorChoice{function: groups[1]}
	sources, rest := splitSelectors(text[len(groups[0]):])
	for _, source := range sources {
		selector := parseSelector(source)
		if selector == nil {
			return "", false
		}
		choice.selectors = append(choice.selectors, selector)
	}
	c.choices = append(c.choices, choice)
	return rest, true
}

func (s cssSelector) specificity() (sum int64) {
	const perTag, perClass, perID = 1, 1 << 8, 1 << 16
	for _, c := range s {
		sum += perClass * int64(len(c.classes)+len(c.attributes))
		if c.tag != "" {
			sum += perTag
		}
		if c.id != "" {
			sum += perID
		}
		for _, choice := range c.choices {
			sum += choice.specificity()
		}
	}
	return sum
}

func (c selectorChoice) specificity() (highest int64) {
	if c.function == "where" {
		return 0
	}
	for _, selector := range c.selectors {
		highest = max(highest, selector.specificity())
	}
	return highest
}

// subject returns a class, id or tag that each matching element has, or "" if it needs none.
func (s cssSelector) subject() string {
	last := s[len(s)-1]
	if len(last.classes) > 0 {
		return last.classes[0]
	}
	return cmp.Or(last.id, last.tag)
}
