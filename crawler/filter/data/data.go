// Package data reads JSON, XML and CSV into the document model. Each is laid
// out anew, a value to a line, so that the layout of the file makes no
// difference and a diff shows which value changed. All input is UTF-8.
package data

import (
	"bytes"
	"errors"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

const (
	// maxIndent keeps deep nesting from multiplying a file's size.
	maxIndent = 12
	// maxLayoutBytes is where laying out stops, and the file is kept as it is.
	maxLayoutBytes = 64 << 20
	// maxValues does the same for a file whose values would take too much memory.
	maxValues = 2_000_000
)

var errTooLong = errors.New("the layout is too long")

// layout collects indented lines.
type layout struct{ bytes.Buffer }

func (l *layout) newLine(depth int) {
	if l.Len() > 0 {
		l.WriteByte('\n')
	}
	for range min(depth, maxIndent) {
		l.WriteString("  ")
	}
}

// hasTooManyValues counts the characters that start or separate values.
func hasTooManyValues(text []byte, marks string) bool {
	count := 0
	for _, mark := range []byte(marks) {
		count += bytes.Count(text, []byte{mark})
	}
	return count > maxValues
}

// asCode returns the layout, or else the text as it is: what is malformed is still worth watching.
func asCode(language, marks string, text []byte, layOut func(*layout, []byte) error) *document.Document {
	var l layout
	if !hasTooManyValues(text, marks) && layOut(&l, text) == nil {
		text = l.Bytes()
	}
	return verbatim(language, text)
}

func verbatim(language string, text []byte) *document.Document {
	var b document.Builder
	b.StartCodeBlock(language)
	b.TextBytes(text)
	b.End()
	return b.Document()
}
