package numberformat

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A section is a part of a code between semicolons.
type section struct {
	code      string // without its condition
	condition condition
	tokens    []token
	isDate    bool
	isGrouped bool // in thousands
	scale     int  // the power of ten by which its percent signs and trailing commas multiply
}

type token struct {
	kind tokenKind
	text string
}

type tokenKind uint8

const (
	literalToken tokenKind = iota
	digitToken             // 0, or # or ? for a digit that shows only if it counts
	pointToken
	exponentToken // E+ or E-
	slashToken
	generalToken
	textToken // @
)

func (s *section) index(kind tokenKind) int { return indexOf(s.tokens, kind) }

func (s *section) has(kind tokenKind) bool { return s.index(kind) >= 0 }

func indexOf(tokens []token, kind tokenKind) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.kind == kind })
}

func (s *section) add(kind tokenKind, text string) { s.tokens = append(s.tokens, token{kind, text}) }

func (s *section) endsWith(kind tokenKind) bool {
	return len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].kind == kind
}

// marks returns what a section shows besides the number.
func (s *section) marks() (marks string) {
	for _, t := range s.tokens {
		if t.kind == literalToken {
			marks += strings.TrimSpace(t.text)
		}
	}
	return marks
}

func parseSections(code string) []section {
	sections := make([]section, 1)
	for code != "" {
		if code[0] == ';' {
			sections, code = append(sections, section{}), code[1:]
			continue
		}
		s := &sections[len(sections)-1]
		before := s.condition
		rest := s.readToken(code)
		if s.condition == before {
			s.code += code[:len(code)-len(rest)]
		}
		code = rest
	}
	return sections
}

// readToken adds what a code starts with, and returns the rest.
func (s *section) readToken(code string) (rest string) {
	const generalWord = "General"
	if len(code) >= len(generalWord) && strings.EqualFold(code[:len(generalWord)], generalWord) {
		s.add(generalToken, "")
		return code[len(generalWord):]
	}
	first, rest := cutRune(code)
	var argument string
	switch first {
	case `"`:
		argument, rest, _ = strings.Cut(rest, `"`)
		s.add(literalToken, argument)
	case `\`:
		argument, rest = cutRune(rest)
		s.add(literalToken, argument)
	case "_": // a space as wide as the next character
		_, rest = cutRune(rest)
		s.add(literalToken, " ")
	case "*": // the next character fills the cell
		_, rest = cutRune(rest)
	case "[":
		argument, rest, _ = strings.Cut(rest, "]")
		s.readBrackets(argument)
	case "0", "#", "?":
		s.add(digitToken, first)
	case ".":
		s.add(pointToken, first)
	case ",":
		s.readComma(rest)
	case "%":
		s.scale += 2
		s.add(literalToken, first)
	case "/":
		s.add(slashToken, first)
	case "@":
		s.add(textToken, "")
	default:
		hasSign := strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, "-")
		if strings.EqualFold(first, "e") && hasSign && s.has(digitToken) {
			s.add(exponentToken, first+rest[:1])
			return rest[1:]
		}
		// A letter after a digit is a unit that lacks its quotes.
		s.isDate = s.isDate || (strings.ContainsAny(first, "ymdhseYMDHS") && !s.has(digitToken))
		s.add(literalToken, first)
	}
	return rest
}

func cutRune(text string) (first, rest string) {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], text[size:]
}

// readComma takes a comma between digits to group thousands, and one after them to divide by a thousand.
func (s *section) readComma(rest string) {
	switch {
	case !s.endsWith(digitToken):
		s.add(literalToken, ",")
	case strings.IndexAny(rest, "0#?") == 0:
		s.isGrouped = true
	default:
		s.scale -= 3
	}
}

// readBrackets reads a condition, a currency with its country, or elapsed time. Colours do not show.
func (s *section) readBrackets(inside string) {
	operand := strings.TrimLeft(inside, "<=>")
	switch {
	case operand != inside:
		number, _ := strconv.ParseFloat(strings.TrimSpace(operand), 64) // It is 0 if it is malformed.
		s.condition = condition{strings.TrimSuffix(inside, operand), number}
	case strings.HasPrefix(inside, "$"):
		currency, _, _ := strings.Cut(inside[1:], "-")
		s.add(literalToken, currency)
	case strings.Trim(inside, "hmsHMS") == "":
		s.isDate = true
	}
}
