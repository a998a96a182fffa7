package corpus

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/document/chunk"
)

// Page is a stored page with its main content.
type Page struct {
	URL, Title, Text string
	// UpdatedAt is when the crawl last saw it change, or else when it found the URL.
	UpdatedAt time.Time

	content *document.Document
}

// Style says what Markdown leaves out.
type Style struct {
	// OmitLinks leaves only the text of links, and OmitImages nothing of images.
	OmitLinks, OmitImages bool
}

// Markdown returns the page's main content.
func (p *Page) Markdown(style Style) string { return p.content.Markdown(p.options(style)) }

// Chunks returns the page's Markdown in parts of at most size characters.
func (p *Page) Chunks(style Style, size int) []chunk.Chunk {
	return chunk.Split(p.URL, p.content.Parts(p.options(style)), size)
}

func (p *Page) options(style Style) document.MarkdownOptions {
	return document.MarkdownOptions{URL: p.URL, OmitLinks: style.OmitLinks, OmitImages: style.OmitImages}
}

// Hash returns the SHA-256 of Markdown in hexadecimal, which any language can check.
func Hash(markdown string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(markdown))) }
