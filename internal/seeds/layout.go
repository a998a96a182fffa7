package seeds

import (
	"slices"
	"strings"
	"unicode"
)

// layout says where a file has its URLs.
type layout struct {
	separator string // "" for a plain list
	firstLine int    // the lines above it are titles and headers
	column    int    // where hosts without a scheme are taken from
	header    row    // if it has cells, it names that column, and the others are ignored
}

// detectLayout judges by a file's first lines.
func detectLayout(sample []line) layout {
	if len(sample) == 0 {
		return layout{}
	}
	var l layout
	if declared, ok := declaredSeparator(sample[0].text); ok {
		l.separator, l.firstLine, sample = declared, sample[0].number+1, sample[1:]
	} else {
		l.separator = detectSeparator(sample)
	}
	rows := splitRows(sample, l.separator)
	if header, column, ok := findHeader(rows); ok {
		l.header, l.column, l.firstLine = header, column, header.number+1
		return l
	}
	l.column = likeliestColumn(rows)
	for _, r := range rows {
		if isAddress(r.cell(l.column)) || len(l.urlsAnywhere(r)) > 0 {
			l.firstLine = r.number
			break
		}
	}
	return l
}

// addresses returns the texts in a row that should be URLs, including those that are not.
func (l layout) addresses(r row) []string {
	if r.number < l.firstLine || len(r.cells) == 0 || slices.Equal(r.cells, l.header.cells) {
		return nil
	}
	cell := r.cell(l.column)
	// A row of another width has an unquoted separator in it, so its columns may have shifted.
	if l.separator != "" && len(l.header.cells) > 0 && (len(r.cells) == len(l.header.cells) || isAddress(cell)) {
		r.cells = []string{cell}
	}
	if urls := l.urlsAnywhere(r); len(urls) > 0 {
		return urls
	}
	return []string{cell}
}

// urlsAnywhere also finds the URL in a plain list's odd line, such as "Shop;https://example.com/".
func (l layout) urlsAnywhere(r row) []string {
	urls := r.urls()
	if len(urls) > 0 || l.separator != "" || len(r.cells) == 0 || isAddress(r.cells[0]) {
		return urls
	}
	for _, separator := range separators() {
		if urls = nextRow([]line{r.line}, separator).urls(); len(urls) > 0 {
			break
		}
	}
	return urls
}

// declaredSeparator reads the sep=; line that Excel understands.
func declaredSeparator(text string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.ToLower(strings.TrimPrefix(text, `"`)), "sep=")
	if !ok || rest == "" {
		return "", false
	}
	return string([]rune(rest)[0]), true
}

func splitRows(lines []line, separator string) []row {
	var rows []row
	for len(lines) > 0 {
		r := nextRow(lines, separator)
		if lines = lines[r.lines:]; len(r.cells) > 0 {
			rows = append(rows, r)
		}
	}
	return rows
}

// findHeader looks for the row that names a column of URLs. A title above it
// may mention a host, but a row as wide as it with a URL in that column is data.
func findHeader(rows []row) (header row, column int, ok bool) {
	for i, r := range rows {
		if r.hasAddress() {
			continue
		}
		for column, name := range r.cells {
			holdsAddress := func(other row) bool { return isAddress(other.cell(column)) }
			isData := func(other row) bool { return holdsAddress(other) && len(other.cells) >= len(r.cells) }
			startsData := i+1 == len(rows) || rows[i+1].hasAddress()
			if namesURLs(name) && startsData && !slices.ContainsFunc(rows[:i], isData) &&
				(i+1 == len(rows) || slices.ContainsFunc(rows[i+1:], holdsAddress)) {
				return r, column, true
			}
		}
	}
	return row{}, 0, false
}

func namesURLs(name string) bool {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	switch strings.TrimSuffix(name, "s") {
	case "url", "uri", "addres", "addresse", "link", "loc", "page", "toppage", "pageurl", "seed", "seedurl",
		"site", "siteurl", "website", "webaddres", "homepage", "domain", "host":
		return true
	}
	return false
}

// likeliestColumn returns the column with the most addresses, counting twice
// those that have a scheme, since a name such as "Node.js" can pass for a host.
func likeliestColumn(rows []row) int {
	scores := []int{0}
	for _, r := range rows {
		for column, cell := range r.cells {
			if column == len(scores) {
				scores = append(scores, 0)
			}
			if hasScheme(cell) {
				scores[column] += 2
			} else if isAddress(cell) {
				scores[column]++
			}
		}
	}
	return slices.Index(scores, slices.Max(scores))
}
