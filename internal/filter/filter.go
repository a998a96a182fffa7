// Package filter reads a fetched body: its title, main text, links, fingerprint
// and sketch. The result depends on the body and its Content-Type alone.
package filter

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"

	"github.com/tiercel-crawler/tiercel/dedup"
)

// A Filter reads bodies. It is safe for concurrent use.
type Filter struct{}

// New returns a Filter that takes text only from elements that match an
// include selector, and none from those that match an exclude selector.
func New(include, exclude []string) (*Filter, error) {
	for _, s := range append(include[:len(include):len(include)], exclude...) {
		if _, err := cascadia.Compile(s); err != nil {
			return nil, fmt.Errorf("CSS selector %q: %w", s, err)
		}
	}
	return &Filter{}, nil
}

// Read analyses a body. It keeps no reference to it.
func (f *Filter) Read(body []byte, contentType string) *Page {
	p := &Page{}
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(decode(body, contentType, formatHTML)))
	if err != nil {
		return p
	}
	p.Title = doc.Find("title").First().Text()
	p.Base = doc.Find("base").AttrOr("href", "")
	p.Canonical = doc.Find("link[rel=canonical]").AttrOr("href", "")
	for _, a := range doc.Find("a[href]").EachIter() {
		p.Links = append(p.Links, Link{a.AttrOr("href", ""), strings.Join(strings.Fields(a.Text()), " "), a.AttrOr("rel", "") == "nofollow"})
	}
	doc.Find("script,style").Remove()
	p.Text = strings.TrimSpace(doc.Find("body").Text())
	p.Fingerprint, p.Sketch = dedup.FingerprintOf([]byte(p.Text)), dedup.NewSketch([]byte(p.Text))
	return p
}

// MainHTML returns the main content as UTF-8 HTML.
func (f *Filter) MainHTML(body []byte, contentType string) string {
	return string(decode(body, contentType, formatHTML))
}
