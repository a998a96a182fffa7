package seeds

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/tiercel-crawler/tiercel/internal/text/charset"
)

const headSize = 1024

var (
	errSpreadsheet = errors.New("this is a spreadsheet or another zipped file, not text; save it as CSV")
	errCompressed  = errors.New("this file is compressed; unpack it first")
	errBinary      = errors.New("this is not a plain text file; save the URLs as text or CSV")
	errMarkup      = errors.New("this is XML or HTML, not a list of URLs; to crawl from a sitemap, feed or page, give its URL as a seed")
	errJSON        = errors.New("this is JSON, not a list of URLs; save them as text, one a line, or as CSV")
)

// openText undoes UTF-16 and UTF-32, and refuses files that are no list.
func openText(r io.Reader) (*bufio.Reader, error) {
	raw := bufio.NewReader(r)
	head, err := peekHead(raw)
	if err != nil {
		return nil, err
	}
	text := bufio.NewReader(transform.NewReader(raw, charset.Decoder(head, encoding.Nop)))
	if head, err = peekHead(text); err != nil {
		return nil, err
	}
	return text, checkFormat(head)
}

func peekHead(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(headSize)
	if errors.Is(err, io.EOF) {
		return head, nil
	}
	return head, err
}

func checkFormat(head []byte) error {
	start := bytes.TrimLeft(head, " \t\r\n")
	switch {
	case hasPrefix(head, "PK\x03\x04", "\xd0\xcf\x11\xe0"):
		return errSpreadsheet
	case hasPrefix(head, "\x1f\x8b", "\x28\xb5\x2f\xfd", "\xfd7zXZ"):
		return errCompressed
	case hasPrefix(head, "%PDF-", `{\rtf`) || bytes.IndexByte(head, 0) >= 0:
		return errBinary
	case regexp.MustCompile(`(?i)^<([?!]|(urlset|sitemapindex|rss|feed|html|head|body|table|ul|a)[\s>])`).Match(start):
		return errMarkup
	case regexp.MustCompile(`^(\{\s*"|\[\s*["{])`).Match(start):
		return errJSON
	}
	return nil
}

func hasPrefix(head []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(head, []byte(prefix)) {
			return true
		}
	}
	return false
}
