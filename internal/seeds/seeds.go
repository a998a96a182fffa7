// Package seeds reads the URLs that a crawl starts from, as people type and save them.
package seeds

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/text/clip"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// Seed is a URL to start from.
type Seed struct {
	URL           string // normalised
	GuessedScheme bool   // none was given, so URL has https and http may be tried next
}

// LineError is a line of a seed file that gave no seed.
type LineError struct {
	Line int
	Text string // what was read; "" if it might hold a password
	Err  error
}

func (e *LineError) Error() string {
	if e.Text == "" {
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("line %d: %s: %v", e.Line, show(e.Text), e.Err)
}

func (e *LineError) Unwrap() error { return e.Err }

// Parse reads one seed, such as a command-line argument.
func Parse(n *weburl.Normalizer, text string) (Seed, error) {
	text = clean(trimListMarks(text))
	seed, err := parse(n, text)
	if err != nil {
		at := strings.LastIndexByte(text, '@')
		if at >= 0 {
			text = "..." + text[at:]
		}
		return Seed{}, fmt.Errorf("seed %s: %w", show(text), err)
	}
	return seed, nil
}

// Read yields the seeds of a list or a table, in bounded memory. After a
// *LineError it goes on; any other error is the last thing that it yields.
func Read(n *weburl.Normalizer, r io.Reader) iter.Seq2[Seed, error] {
	return func(yield func(Seed, error) bool) {
		lines, err := newLineReader(r)
		if err != nil {
			yield(Seed{}, err)
			return
		}
		layout := detectLayout(lines.sample())
		for ahead := lines.ahead(); len(ahead) > 0; ahead = lines.ahead() {
			row := nextRow(ahead, layout.separator)
			lines.skip(row.lines)
			if !readRow(n, layout, row, yield) {
				return
			}
		}
		if lines.err != nil {
			yield(Seed{}, lines.err)
		}
	}
}

// readRow yields a row's seeds and faults, and reports whether more are wanted.
func readRow(n *weburl.Normalizer, l layout, r row, yield func(Seed, error) bool) bool {
	switch {
	case r.tooLong:
		return yield(Seed{}, r.fault("", errLongLine))
	case r.isComment:
		return !l.mayBeData(r) || yield(Seed{}, r.fault(r.text, errCommentOrRow))
	case r.number < l.firstLine:
		return !slices.ContainsFunc(r.cells, mentionsAddress) || yield(Seed{}, r.fault(r.text, errTitleOrRow))
	case len(r.cells) == 0 || slices.Equal(r.cells, l.header):
		return true
	}
	for _, text := range l.candidates(r) {
		seed, err := parse(n, text)
		if text == "" {
			err = r.fault(r.text, l.missingURL())
		} else if err != nil {
			err = r.fault(text, err)
		}
		if !yield(seed, err) {
			return false
		}
	}
	return true
}

// fault returns the error for some text of a row.
func (r row) fault(text string, err error) *LineError {
	if strings.Contains(r.text, "@") {
		text = ""
	}
	return &LineError{Line: r.number, Text: text, Err: err}
}

var (
	errCommentOrRow = errors.New(`it starts with #, so it is taken for a comment; to crawl it, remove the #, and to silence this, start it with "// "`)
	errTitleOrRow   = errors.New(`it is taken for a title; to crawl it, write its URL in full, below any header, and to silence this, start it with "// "`)
	errNoURL        = errors.New("this row has no URL")
	errNoAddress    = errors.New("not a URL; write it in full, as in https://example.com/")
	errFileName     = errors.New("this is a file's name, not a URL; a list of seeds is given with --seeds FILE")
	errCredentials  = errors.New("a seed cannot hold a user or password; give them under fetch.sites in the config, as user and password_env")
)

func parse(n *weburl.Normalizer, text string) (Seed, error) {
	guessed := !hasScheme(text)
	switch {
	case hasCredentials(text):
		return Seed{}, errCredentials
	case guessed && isFileName(text):
		return Seed{}, errFileName
	case guessed && !startsWithHost(text):
		return Seed{}, errNoAddress
	case guessed:
		text = "https://" + strings.TrimPrefix(text, "//")
	}
	u, err := n.Parse(text)
	if err != nil {
		return Seed{}, err
	}
	host := weburl.Host(u)
	if host == "http" || host == "https" { // pasted after a scheme that was there
		return Seed{}, weburl.ErrMalformed
	}
	return Seed{URL: u, GuessedScheme: guessed}, nil
}

// show quotes text for a terminal.
func show(text string) string {
	const most = 100
	return strconv.Quote(clip.Abridge(text, most))
}
