package filter

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/crawler/filter/parsed"
	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/text/clip"
)

// A file is what one of the readers made of a body.
type file struct {
	document  *document.Document
	moreLinks []string // which need not be in the document
	note      string
	// isData marks a file in which every value counts, so that it is never a near copy of another.
	isData bool
	// unread is the whole file if its words do not tell it from others: all scans from one program may have the same stamp.
	unread []byte
}

// body gives the file its title, links, fingerprint and sketch.
func (f file) body(name string, format Format) *parsed.Body {
	const maxTitleRunes = 300
	doc := f.document
	headline := doc.Headline()
	if f.isData { // its first heading is the name of a sheet
		headline = ""
	}
	isFromProperties := format == PDF || format == Office
	if isFromProperties && isPlaceholder(doc.Title) {
		doc.Title = ""
	}
	doc.Title = oneLine(cmp.Or(oneLine(doc.Title, maxTitleRunes), headline, name), maxTitleRunes)

	body := &parsed.Body{Document: doc, Title: doc.Title, Text: doc.Text(), IsFile: true, Note: f.note}
	body.Links, body.TooManyLinks = f.links()
	switch {
	case f.unread == nil && !f.isData:
		body.Identify([]byte(body.Text), partsOf(doc, format))
	case dedup.FingerprintOf(body.Text) == 0:
	case f.unread != nil:
		body.Fingerprint = dedup.FingerprintOf(fmt.Sprintf("%x", sha256.Sum256(f.unread)))
	default:
		// A fingerprint ignores white space, which is all that tells the cells 1, 23 from 12, 3.
		body.Fingerprint = dedup.FingerprintOf(strings.NewReplacer("\t", "|", "\n", ";").Replace(body.Text))
	}
	if body.Fingerprint == 0 {
		body.Note = cmp.Or(body.Note, "the file has no text")
	}
	return body
}

func (f file) links() (links []parsed.Link, tooMany bool) {
	const maxAnchorRunes = 100
	seen := map[string]bool{}
	for address, text := range f.document.Links() {
		if len(links) == parsed.MaxLinks {
			return links, true
		}
		links, seen[address] = append(links, parsed.Link{Href: address, Anchor: oneLine(text, maxAnchorRunes)}), true
	}
	for _, address := range f.moreLinks {
		if len(links) == parsed.MaxLinks {
			return links, true
		}
		if !seen[address] {
			links, seen[address] = append(links, parsed.Link{Href: address}), true
		}
	}
	return links, false
}

// itemNumberPattern finds the numbers of a list, which are text in a PDF but not in the page that it was printed from.
var itemNumberPattern = regexp.MustCompile(`\n\d\d?\. `)

// partsOf divides a file as the content filter divides a page, so that the two
// compare well. Files of one format count as one template, so "Manual of the K1"
// and "Manual of the K2" are no copies however much they share.
func partsOf(doc *document.Document, format Format) dedup.Content {
	const maxPreambleBytes = 400 // such as the note for language models above a page's Markdown twin
	content := dedup.Content{Headline: []byte(doc.Title), Template: uint32(format), Markdown: format == Markdown}
	headline, text := doc.Headline(), doc.Text()
	preamble, rest, found := strings.Cut("\n"+text, "\n"+headline+"\n")
	if found && headline != "" && len(preamble) <= min(maxPreambleBytes, len(rest)) {
		content.Headline, content.Title, text = []byte(headline), []byte(doc.Title), rest
	}
	if format == PDF {
		text = itemNumberPattern.ReplaceAllString(text, "\n")
	}
	lead := leadLength(text)
	content.Lead, content.Body = []byte(text[:lead]), []byte(text[lead:])
	return content
}

// leadLength measures the few short lines, such as a date and an author, that may come before the first sentence.
func leadLength(text string) (length int) {
	for line := range strings.Lines(text) {
		if length >= 3*layout.SentenceBytes {
			break
		}
		if len(line) > 2*layout.SentenceBytes {
			return length
		}
		length += len(line)
	}
	return 0
}

// oneLine makes any text fit for a title: valid, visible, and brief.
func oneLine(text string, maxRunes int) string {
	var b document.Builder
	b.Text(clip.Runes(text, maxRunes))
	return b.Document().Text()
}
