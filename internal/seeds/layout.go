package seeds

import (
	"fmt"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/text/delimited"
)

// layout says where a file has its URLs.
type layout struct {
	separator string   // "" for a plain list
	firstLine int      // the lines above it are titles and headers
	column    int      // where hosts without a scheme are taken from
	named     bool     // the header calls that column URL or the like, so the others are ignored
	header    []string // kept, since it is repeated where files were joined
}

// detectLayout finds the separator, the header and the URL column in a file's first lines.
func detectLayout(sample []line) layout {
	first := slices.IndexFunc(sample, func(l line) bool { return !isComment(l.text) })
	if first < 0 {
		return layout{}
	}
	var l layout
	declared, isDeclared := delimited.Declared(sample[first].text)
	if isDeclared {
		l.separator, l.firstLine, sample = string(declared), sample[first].number+1, sample[first+1:]
	} else {
		l.separator = detectSeparator(sample)
	}
	rows := splitRows(sample, l.separator)
	l.column, _ = bestColumn(rows, func(int) bool { return true })
	if h, found := findHeader(rows, l.column); found {
		l.column, l.header, l.named, l.firstLine = h.column, h.cells, h.named, h.number+1
		return l
	}
	for _, r := range rows {
		if isAddress(r.cell(l.column)) || len(l.urlsAnywhere(r)) > 0 {
			l.firstLine = r.number
			break
		}
	}
	return l
}

// candidates returns the texts in a row that should be URLs, including those that are not.
func (l layout) candidates(r row) []string {
	cell := r.cell(l.column)
	// A row of another width has an unquoted separator in it, so its columns may have shifted.
	inItsColumn := len(r.cells) == len(l.header) || isAddress(cell)
	if l.separator != "" && l.named && inItsColumn {
		r.cells = []string{cell}
	}
	urls := l.urlsAnywhere(r)
	if len(urls) > 0 {
		return urls
	}
	return []string{cell}
}

// urlsAnywhere also finds the URL in a plain list's odd line, such as "Shop;https://example.com/".
func (l layout) urlsAnywhere(r row) []string {
	urls := r.urls()
	isOddLine := l.separator == "" && len(r.cells) > 0 && !isAddress(r.cells[0])
	if len(urls) > 0 || !isOddLine {
		return urls
	}
	for _, separator := range separatorsOf(r.line) {
		urls = nextRow([]line{r.line}, separator).urls()
		if len(urls) > 0 {
			break
		}
	}
	return urls
}

// missingURL returns the error of a row that has nothing where its URL should be.
func (l layout) missingURL() error {
	if l.named {
		return fmt.Errorf("its column %s is empty, and only that one is read", show(l.header[l.column]))
	}
	return errNoURL
}

// splitRows returns the rows that show a file's layout.
func splitRows(lines []line, separator string) []row {
	var rows []row
	for len(lines) > 0 {
		r := nextRow(lines, separator)
		lines = lines[r.lines:]
		if len(r.cells) > 0 && (!r.isComment || mayBeHeader(r, separator)) {
			rows = append(rows, r)
		}
	}
	return rows
}

// bestColumn returns the eligible column with the most addresses, if any has one.
// Those with a scheme count twice, since a name such as "Node.js" can pass for a host.
func bestColumn(rows []row, eligible func(column int) bool) (best int, found bool) {
	scores := []int{0}
	for _, r := range rows {
		for column, cell := range r.cells {
			if column == len(scores) {
				scores = append(scores, 0)
			}
			switch {
			case !eligible(column):
			case hasScheme(cell):
				scores[column] += 2
			case isAddress(cell):
				scores[column]++
			}
		}
	}
	top := slices.Max(scores)
	return slices.Index(scores, top), top > 0
}
