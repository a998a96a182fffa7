package term

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// Sheet writes a report in lines and tables, and makes all of it [Safe]. The
// first error of writing is returned by Flush.
type Sheet struct{ out *bufio.Writer }

// NewSheet returns a Sheet that writes to out.
func NewSheet(out io.Writer) *Sheet { return &Sheet{bufio.NewWriter(out)} }

// Flush ends the report.
func (s *Sheet) Flush() error { return s.out.Flush() }

// Linef writes one line.
func (s *Sheet) Linef(format string, args ...any) {
	fmt.Fprintln(s.out, strings.TrimRight(Safe(fmt.Sprintf(format, args...)), " "))
}

// Headingf writes a line after an empty one.
func (s *Sheet) Headingf(format string, args ...any) {
	s.Linef("")
	s.Linef(format, args...)
}

// Wrap writes text in lines of about 100 characters, beside a label. It breaks
// only at spaces, so a URL stays whole.
func (s *Sheet) Wrap(label, text string) {
	const width = 100
	line, indent := label, utf8.RuneCountInString(label)
	length := indent
	for word := range strings.SplitAfterSeq(text, " ") {
		n := utf8.RuneCountInString(word)
		if length > indent && length+n > width {
			s.Linef("%s", line)
			line, length = strings.Repeat(" ", indent), indent
		}
		line, length = line+word, length+n
	}
	s.Linef("%s", line)
}

// Table writes indented rows in columns. Align has an l or r for each column.
func (s *Sheet) Table(align string, rows [][]any) {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, value := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell(value)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, value := range row {
			width := widths[i]
			if align[i] == 'l' {
				width = -width
			}
			fmt.Fprintf(&line, "  %*s", width, cell(value))
		}
		s.Linef("%s", line.String())
	}
}

func cell(value any) string {
	if n, ok := value.(int); ok {
		return Number(n)
	}
	return fmt.Sprint(value)
}
