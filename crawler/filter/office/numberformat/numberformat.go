// Package numberformat shows a cell's value as a spreadsheet's format code, such as #,##0.00;(#,##0.00), says.
//
// Only dates are left to excelize, which knows the names of months. For other
// values it takes the wrong section, and gets fractions and units wrong.
package numberformat

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Format is a parsed code. The zero value is the general format.
type Format struct {
	numbers []section
	text    *section
}

// Parse reads a code. Whatever it does not understand is shown as it is.
func Parse(code string) Format {
	if code == "" {
		return Format{}
	}
	sections := parseSections(code)
	last := len(sections) - 1
	const textSection = 3
	if last >= textSection || sections[last].has(textToken) {
		return Format{numbers: sections[:min(last, textSection)], text: &sections[last]}
	}
	return Format{numbers: sections}
}

// AroundText returns what stands before and after a cell's text, and whether the text shows at all.
func (f Format) AroundText() (before, after string, isShown bool) {
	if f.text == nil {
		return "", "", true
	}
	at := f.text.index(textToken)
	if at < 0 {
		return literals(f.text.tokens), "", false
	}
	return literals(f.text.tokens[:at]), literals(f.text.tokens[at+1:]), true
}

// Number shows a number, with the given calendar if it stands for a date or a time.
func (f Format) Number(value float64, calendar *Calendar) string {
	i := f.sectionOf(value)
	if i < 0 || math.IsInf(value, 0) || math.IsNaN(value) {
		return general(value)
	}
	s := f.numbers[i]
	if s.isDate {
		return calendar.show(value, s.code)
	}
	shown, isZero := s.number(math.Abs(value))
	if value < 0 && !isZero && !f.hasOwnSign(i, value) {
		return "-" + shown
	}
	return shown
}

// conditionOf returns a section's own condition, or else that of its place:
// two sections are for zero and above and for the rest, and three for above, below and at zero.
func (f Format) conditionOf(i int) condition {
	switch {
	case f.numbers[i].condition != condition{}:
		return f.numbers[i].condition
	case i == len(f.numbers)-1:
		return condition{}
	case i == 1:
		return condition{"<", 0}
	case len(f.numbers) == 2:
		return condition{">=", 0}
	}
	return condition{">", 0}
}

// sectionOf returns the index of the section that shows a value, or -1.
func (f Format) sectionOf(value float64) int {
	for i := range f.numbers {
		if f.conditionOf(i).holds(value) {
			return i
		}
	}
	return -1
}

// hasOwnSign reports whether the section of a negative value marks it, as with brackets.
// One that only makes it red does not: text has no colour.
func (f Format) hasOwnSign(i int, value float64) bool {
	ofPositive := f.sectionOf(-value)
	return f.isOnlyForNegatives(i) && (ofPositive < 0 || f.numbers[i].marks() != f.numbers[ofPositive].marks())
}

func (f Format) isOnlyForNegatives(i int) bool {
	own := f.conditionOf(i)
	if own == (condition{}) {
		first := f.conditionOf(0)
		return i == 1 && (first == condition{">=", 0} || first == condition{">", 0})
	}
	isUpperBound := slices.Contains([]string{"<", "<=", "="}, own.operator)
	return isUpperBound && own.operand <= 0 && !own.holds(0)
}

// A condition says which values a section is for. The zero value holds for all.
type condition struct {
	operator string
	operand  float64
}

func (c condition) holds(value float64) bool {
	switch {
	case c.operator == "":
		return true
	case value < c.operand:
		return strings.Contains(c.operator, "<")
	case value > c.operand:
		return strings.Contains(c.operator, ">")
	}
	return strings.Contains(c.operator, "=")
}

// significantDigits is how many Excel keeps.
const significantDigits = 15

func general(value float64) string { return strconv.FormatFloat(value, 'G', significantDigits, 64) }
