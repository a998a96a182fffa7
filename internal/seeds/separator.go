package seeds

import (
	"slices"
	"strings"
	"unicode"
)

// URLs can hold commas and semicolons, so a file is a table only on evidence.
type evidence uint8

const (
	none      evidence = iota
	dataCells          // what follows the URLs looks like data
	notURLs            // the lines cannot be read as URLs
	header             // a row of labels stands above
)

// separators returns the candidates, with those first that cells are least likely to hold.
func separators() []string { return []string{"\t", ";", "|", ",", " "} }

// detectSeparator returns "" for a plain list.
func detectSeparator(sample []line) string {
	best, strongest := "", none
	for _, separator := range separators() {
		if e := weigh(splitRows(sample, separator), separator); e > strongest {
			best, strongest = separator, e
		}
	}
	return best
}

func weigh(rows []row, separator string) evidence {
	data := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.hasAddress() })
	wide := slices.DeleteFunc(slices.Clone(data), func(r row) bool { return len(r.cells) < 2 })
	if len(wide) == 0 {
		return none
	}
	most := func(test func(row) bool) bool { return 2*count(wide, test) >= len(data) }
	above := slices.IndexFunc(rows, func(r row) bool { return r.number == wide[0].number }) - 1
	if above >= 0 && !rows[above].hasAddress() {
		labels := rows[above].cells
		if named := slices.ContainsFunc(labels, namesURLs); len(labels) > 1 && (named || separator != " ") &&
			most(func(r row) bool { return named && separator != " " || len(r.cells) == len(labels) }) {
			return header
		}
	}
	switch {
	case separator == " ":
		return none // URLs among words are found without it, and a path may hold a space
	case most(func(r row) bool { return separator == "\t" || !couldBeOneURL(r, separator) }):
		return notURLs
	case most(func(r row) bool { return strings.Join(r.cells[1:], "") == "" }),
		len(data) > 1 && count(wide, hasNumbersAfterURL) == len(data) && count(wide, continuesNumber) < len(data):
		return dataCells
	}
	return none
}

func count(rows []row, test func(row) bool) int {
	n := 0
	for _, r := range rows {
		if test(r) {
			n++
		}
	}
	return n
}

// couldBeOneURL reports whether a row's separators all lie in the path or query of its first cell.
func couldBeOneURL(r row, separator string) bool {
	text := trimBlank(withoutComment(r.text))
	_, tail, _ := strings.Cut(text, separator)
	switch {
	case !isAddress(r.cells[0]), !strings.HasPrefix(text, r.cells[0]+separator), strings.Contains(authority(text), separator):
		return false
	case strings.ContainsAny(tail, ` "`), strings.HasSuffix(r.cells[0], "/"):
		return false
	}
	return strings.Contains(r.cells[0], "?") || !slices.ContainsFunc(r.cells[1:], hasScheme)
}

func hasNumbersAfterURL(r row) bool {
	return !strings.ContainsFunc(strings.Join(r.cells[1:], ""), unicode.IsLetter)
}

// continuesNumber is true of /map/45.07,7.68 and ?ids=1,2,3.
func continuesNumber(r row) bool {
	return strings.TrimRightFunc(r.cells[0], unicode.IsDigit) != r.cells[0]
}
