package seeds

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/charset"
)

const (
	maxLineLength = 256 << 10
	// lookahead is how many lines show a file's layout, and how many a quoted cell may span.
	lookahead = 100
)

var errLongLine = errors.New("the line is longer than 256 KiB")

type line struct {
	number  int
	text    string
	tooLong bool // text is then empty
}

// lineReader is a window on the lines of a file that are neither blank nor comments.
type lineReader struct {
	text   *bufio.Reader
	buffer []byte
	window []line
	number int
	ended  bool
	err    error // the read error that ended the file early
}

func newLineReader(r io.Reader) (*lineReader, error) {
	text, err := openText(r)
	if err != nil {
		return nil, err
	}
	return &lineReader{text: text}, nil
}

// ahead returns the next lines without consuming them: none at the end.
func (r *lineReader) ahead() []line {
	for len(r.window) < lookahead && !r.ended {
		l := r.read()
		// What looks like a comment but has a quote may be the end of a quoted cell.
		isSurelyComment := isComment(l.text) && !strings.Contains(l.text, `"`)
		skip := trimBlank(l.text) == "" || isSurelyComment
		if l.tooLong || !skip {
			r.window = append(r.window, l)
		}
	}
	return r.window
}

func (r *lineReader) skip(lines int) { r.window = r.window[lines:] }

// read takes one line, ended by LF, CRLF or CR. bufio.Scanner would give up at a long one.
func (r *lineReader) read() line {
	r.number++
	r.buffer = r.buffer[:0]
	c, err := r.text.ReadByte()
	for ; err == nil && c != '\n' && c != '\r'; c, err = r.text.ReadByte() {
		if len(r.buffer) <= maxLineLength {
			r.buffer = append(r.buffer, c)
		}
	}
	if err == nil && c == '\r' {
		if c, err = r.text.ReadByte(); err == nil && c != '\n' {
			err = r.text.UnreadByte()
		}
	}
	r.ended = err != nil
	if r.ended && !errors.Is(err, io.EOF) {
		r.err = err
		return line{} // a URL that was cut short must not become a seed
	}
	if len(r.buffer) > maxLineLength {
		return line{number: r.number, tooLong: true}
	}
	// Lines are decoded one by one, since a file's first accent may come after a million of them.
	// Files that were joined have a byte order mark in the middle.
	return line{number: r.number, text: strings.TrimPrefix(charset.String(r.buffer), "\ufeff")}
}

func isComment(text string) bool {
	text = trimBlank(text)
	for _, spreadsheetError := range [...]string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"} {
		if strings.HasPrefix(text, spreadsheetError) {
			return false
		}
	}
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "// ")
}
