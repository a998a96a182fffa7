package seeds

import (
	"slices"
	"strings"
	"unicode"
)

// row is a line, or several that a quoted cell joins, cut into cleaned cells.
// encoding/csv does not serve here: after one stray quote it takes the rest of
// the file for a cell.
type row struct {
	line           // the first
	lines int      // how many it spans
	cells []string // none if all are empty

	isComment bool // so its cells must never become seeds
}

// nextRow reads a row from the first of some lines. With no separator, it has one cell.
func nextRow(lines []line, separator string) row {
	r := row{line: lines[0], lines: 1, isComment: isComment(lines[0].text)}
	text := withoutComment(r.text)
	switch separator {
	case "":
		r.cells = []string{text}
	case " ":
		r.cells = strings.Fields(text)
	default:
		r.cells, r.lines = splitCells(text, lines[1:], separator)
	}
	if len(r.cells) > 0 && !strings.HasSuffix(trimBlank(text), `"`) { // within quotes, a comma is meant
		last := len(r.cells) - 1
		r.cells[last] = trimListMarks(withoutComment(r.cells[last]))
	}
	for i, cell := range r.cells {
		r.cells[i] = clean(withoutComment(cell))
	}
	if !slices.ContainsFunc(r.cells, hasContent) {
		r.cells = nil
	}
	return r
}

// hasContent is false for separators, and for the line that is drawn below a header.
func hasContent(cell string) bool { return strings.Trim(cell, ",;|\t -:") != "" }

func splitCells(text string, following []line, separator string) (cells []string, lines int) {
	lines = 1
	for more := true; more; {
		cell, rest, used, quoted := cutQuoted(text, following[lines-1:], separator)
		if quoted {
			text, more = strings.CutPrefix(rest, separator)
			lines += used
		} else {
			cell, text, more = strings.Cut(text, separator)
		}
		cells = append(cells, cell)
	}
	return cells, lines
}

// cutQuoted cuts off a quoted cell, which may go on into the following lines.
// Quotes count only if they close just before a separator or the end of a line.
func cutQuoted(text string, following []line, separator string) (cell, rest string, used int, ok bool) {
	if rest, ok = strings.CutPrefix(strings.TrimLeft(text, " "), `"`); !ok {
		return "", "", 0, false
	}
	var content strings.Builder
	for {
		before, after, found := strings.Cut(rest, `"`)
		content.WriteString(before)
		switch {
		case !found && used < len(following) && !following[used].tooLong:
			content.WriteByte('\n')
			rest = following[used].text
			used++
		case strings.HasPrefix(after, `"`):
			content.WriteByte('"')
			rest = after[1:]
		default:
			rest = strings.TrimLeft(after, " ")
			return content.String(), rest, used, found && (rest == "" || strings.HasPrefix(rest, separator))
		}
	}
}

// withoutComment cuts off a # that follows a URL and white space. Elsewhere it
// may be a fragment, or part of a label such as "Shop #2".
func withoutComment(text string) string {
	if !strings.Contains(text, "#") {
		return text
	}
	trimmed := trimBlank(text)
	end := strings.IndexFunc(trimmed, unicode.IsSpace)
	if end >= 0 && isComment(trimmed[end:]) && isAddress(clean(trimListMarks(trimmed[:end]))) {
		return trimmed[:end]
	}
	return text
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// filled counts the cells that are not empty.
func (r row) filled() int {
	return count(r.cells, func(cell string) bool { return cell != "" })
}

func (r row) hasAddress() bool { return slices.ContainsFunc(r.cells, isAddress) }

// urls returns all that has a scheme, in any cell.
func (r row) urls() []string {
	var urls []string
	for _, cell := range r.cells {
		if hasScheme(cell) {
			urls = append(urls, splitURLs(cell)...)
		}
	}
	return urls
}

// splitURLs returns the URLs in free text. A single space within a path is kept,
// as a browser would; any other white space ends a URL.
func splitURLs(text string) []string {
	if !strings.ContainsFunc(text, unicode.IsSpace) && hasScheme(text) {
		return []string{text}
	}
	words := strings.Fields(text)
	var urls []string
	for _, word := range words {
		word = clean(strings.TrimRight(word, ",;"))
		if hasScheme(word) {
			urls = append(urls, word)
		}
	}
	if len(urls) != 1 || !hasScheme(text) {
		return urls
	}
	firstEndsInPath := strings.Count(words[0], "/") > 2 && !strings.HasSuffix(words[0], "/")
	if firstEndsInPath && strings.Join(words, " ") == text {
		return []string{text}
	}
	return urls
}
