// Package sitemap reads the URLs in sitemaps and in RSS, Atom and JSON feeds.
//
// Its names are not promised to other programs.
package sitemap

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// The first two are the limits of the sitemap protocol.
const (
	maxEntries  = 50_000
	maxBytes    = 50 << 20
	maxURLBytes = 8 << 10

	maxAlternates = 1000 // of one entry
)

// ErrNotListing means that a document is neither a sitemap nor a feed.
var ErrNotListing = errors.New("not a sitemap or feed")

// The ways in which a listing can end early. Their texts become its Problem.
var (
	errTooMany    = errors.New("it has over 50,000 entries; the rest were not read")
	errTooLarge   = errors.New("it is over 50 MB; the rest was not read")
	errDamaged    = errors.New("its gzip data is damaged or cut short")
	errNoEntries  = errors.New("it starts like a sitemap or feed, but does not go on as one")
	errUnclosed   = errors.New("it ends before its closing tag")
	errBrokenTags = errors.New("it has too many broken tags; the rest was not read")
	errLongText   = errors.New("it has a tag or text of over 16 MiB; the rest was not read")
)

// Listing is the content of a sitemap or a feed.
type Listing struct {
	Feed    bool
	Entries []Entry
	Problem string // why entries may be missing; "" if none is
	// IsCutShort says that it could not be read to its end.
	IsCutShort bool
}

// Entry is one URL of a listing.
type Entry struct {
	URL      string    // not normalised, and perhaps relative to the listing
	Modified time.Time // in UTC; zero if it is absent or unreadable
	Nested   bool      // the URL is another sitemap

	Alternates []Alternate
}

// Alternate is a version of an entry's page in some language, as xhtml:link gives it.
type Alternate struct{ URL, Lang string }

// Sniff reports whether a document that starts with prefix is a sitemap or a
// feed; if so, Read does not return ErrNotListing. The content type counts for
// little, as servers often get it wrong. Text counts if each of its lines is a URL.
func Sniff(contentType string, prefix []byte) bool {
	if !mayBeListing(prefix) {
		return false
	}
	text, err := open(bytes.NewReader(prefix), contentType)
	return err == nil && mayBeListing(peek(text)) && startsListing(peek(text), contentType)
}

// startsListing judges the start of a text for both Sniff and Read, so that they agree.
func startsListing(start []byte, contentType string) bool {
	if isMarkup(start) {
		return newXMLReader(bytes.NewReader(start)).findRoot() == nil
	}
	if isJSONObject(start) {
		return isJSONFeed(start, contentType)
	}
	return isURLList(start)
}

// mayBeListing dismisses most web pages at a glance.
func mayBeListing(prefix []byte) bool {
	prefix = bytes.TrimSpace(prefix)
	return len(prefix) > 0 && !hasPrefixFold(prefix, "<!doctype html") && !hasPrefixFold(prefix, "<html")
}

// Read streams a sitemap or a feed. One that is broken or over a limit gives the
// entries that it can, and a Problem. The error is ErrNotListing, or else wraps
// r's own and comes with the entries so far.
//
// Unless it is nil, progress is told the size of each piece of text, after any
// decompression. It may block to slow the reading down, and its error counts as r's.
func Read(r io.Reader, contentType string, progress func(bytes int64) error) (Listing, error) {
	source := &watchedReader{r: r}
	var found collector
	text, err := open(source, contentType)
	if err == nil {
		if progress != nil {
			text = bufio.NewReaderSize(reportingReader{text, source, progress}, peekSize)
		}
		err = found.read(text, contentType)
	}
	if isServedAsLatin1(contentType) {
		decodeLatin1(found.entries)
	}
	listing := found.listing(err)
	switch {
	case source.err != nil:
		listing.Problem = "it could not be read to its end"
		return listing, fmt.Errorf("reading a sitemap or feed: %w", source.err)
	case errors.Is(err, ErrNotListing):
		return Listing{}, ErrNotListing
	}
	return listing, nil
}

// reportingReader calls progress after each read.
type reportingReader struct {
	text     io.Reader
	source   *watchedReader // keeps progress's error
	progress func(bytes int64) error
}

func (r reportingReader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	if err := r.progress(int64(n)); err != nil {
		r.source.err = err
		return n, err
	}
	return n, err
}

// collector gathers entries, and counts those that are of no use.
type collector struct {
	feed     bool
	entries  []Entry
	unusable int
}

// read takes a text that starts like a listing for one, however it goes on.
// Any other gets a second chance without what a script may have printed before it.
func (c *collector) read(text *bufio.Reader, contentType string) error {
	if !startsListing(peek(text), contentType) {
		skipNoise(text)
		return c.readEntries(text)
	}
	err := c.readEntries(text)
	if errors.Is(err, ErrNotListing) {
		return errNoEntries
	}
	return err
}

func (c *collector) readEntries(text *bufio.Reader) error {
	if isMarkup(peek(text)) {
		return newXMLReader(text).read(c)
	}
	if isJSONObject(peek(text)) {
		return readJSONFeed(text, c)
	}
	return readLines(text, c)
}

func (c *collector) add(entry Entry) error {
	switch {
	case entry.URL == "" || len(entry.URL) > maxURLBytes:
		c.unusable++
	case len(c.entries) == maxEntries:
		return errTooMany
	default:
		c.entries = append(c.entries, entry)
	}
	return nil
}

// listing returns what was gathered until reading ended with err.
func (c *collector) listing(err error) Listing {
	var problems []string
	if err != nil {
		problems = append(problems, err.Error())
	}
	if c.unusable > 0 {
		problems = append(problems, fmt.Sprintf("no usable URL in %d of its entries", c.unusable))
	}
	return Listing{Feed: c.feed, Entries: c.entries, Problem: strings.Join(problems, "; "), IsCutShort: err != nil}
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(string(text[:len(prefix)]), prefix)
}
