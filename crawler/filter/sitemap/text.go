package sitemap

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// maxLinesBeforeURL is how many other lines are read before a text is judged to be no sitemap.
const maxLinesBeforeURL = 20

// readLines reads a text sitemap, which has one URL on each line.
func readLines(text *bufio.Reader, found *collector) error {
	for {
		line, err := nextLine(text)
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err // the last line may be half a URL
		}
		line = bytes.TrimSpace(line)
		if !isBlank(line) {
			var entry Entry
			if isURL(line) {
				entry.URL = string(line)
			}
			if err := found.add(entry); err != nil {
				return err
			}
		}
		if len(found.entries) == 0 && (last || found.unusable > maxLinesBeforeURL) {
			return ErrNotListing
		}
		if last {
			return nil
		}
	}
}

// nextLine reads up to a CR or LF. Of an overlong line it returns enough to show that.
func nextLine(text *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		if _, err := text.Peek(1); err != nil {
			return line, err
		}
		chunk, _ := text.Peek(text.Buffered())
		end := bytes.IndexAny(chunk, "\r\n")
		if end >= 0 {
			chunk = chunk[:end+1]
		}
		if len(line) <= maxURLBytes {
			line = append(line, chunk...)
		}
		_, _ = text.Discard(len(chunk)) // these bytes are in the buffer
		if end >= 0 {
			return line, nil
		}
	}
}

// isURLList reports whether the start of a text has URLs and nothing else.
func isURLList(start []byte) bool {
	lines := bytes.FieldsFunc(start, func(r rune) bool { return r == '\r' || r == '\n' })
	urls := 0
	for i, line := range lines {
		line = bytes.TrimSpace(line)
		cutShort := i == len(lines)-1 && len(line) <= len("https://") && hasPrefixFold([]byte("http"), string(line[:min(len(line), 4)]))
		switch {
		case isURL(line) && !bytes.ContainsAny(line, " \t"):
			urls++
		case !isBlank(line) && !cutShort:
			return false
		}
	}
	return urls > 0
}

func isBlank(line []byte) bool {
	return len(line) == 0 || line[0] == '#'
}

func isURL(text []byte) bool {
	return (hasPrefixFold(text, "http://") || hasPrefixFold(text, "https://")) && !bytes.ContainsAny(text, "<>\x00")
}
