// Package filter reads a fetched body: its title, main text, links, fingerprint
// and sketch. The result depends on the body and its Content-Type alone, so
// workers and rebuilds agree, and a page changes only when its body does.
//
// One pass over the bytes builds an outline (scan.go), in which labels, link
// density and the headline then locate the main content (choose.go).
package filter

import (
	"bytes"
	"slices"
	"sync"

	"github.com/tiercel-crawler/tiercel/dedup"
)

const (
	// maxBodyBytes keeps offsets within 32 bits, even when decoding triples a body.
	maxBodyBytes = 512 << 20
	// maxPooledBytes is the largest body whose buffers are kept for the next.
	maxPooledBytes = 4 << 20
	// minRevealBytes is more hidden text than a plea to turn on JavaScript has.
	minRevealBytes = 1000
)

// A Filter reads bodies. It is safe for concurrent use.
type Filter struct {
	selectors selectors
	phrases   *phrasebook
	readers   sync.Pool
}

// New returns a Filter that takes text only from elements that match an include
// selector, and none from those that match an exclude selector. Where no include
// selector matches, the main content is found automatically. Selectors never
// affect links.
func New(include, exclude []string) (*Filter, error) {
	compiled, err := compileSelectors(include, exclude)
	if err != nil {
		return nil, err
	}
	return &Filter{
		selectors: compiled,
		phrases:   newPhrasebook(),
		readers:   sync.Pool{New: func() any { return new(reader) }},
	}, nil
}

// A reader holds the buffers for reading one body.
type reader struct {
	scanner
	main, lead []byte
}

// Read analyses a body, and keeps no reference to it. A body that is not a
// document gives an empty Page.
func (f *Filter) Read(body []byte, contentType string) *Page {
	r := f.readers.Get().(*reader)
	page, _, sel := r.read(body, contentType, f.selectors)

	r.main = r.appendKept(r.main[:0], sel.first, sel.last)
	page.Text = string(r.main)
	page.Verdict = r.judge(f.phrases, page, sel)
	if page.Verdict != NeedsRendering {
		page.Fingerprint = dedup.FingerprintOf(r.text)
		page.Sketch = dedup.NewSketch(r.content(page.Title, sel))
	}
	if len(body) <= maxPooledBytes {
		r.page = nil
		f.readers.Put(r)
	}
	return page
}

// read fills the outline and chooses its main content. It returns the page's
// links and metadata, and the UTF-8 source that the outline refers to.
func (r *reader) read(body []byte, contentType string, selectors selectors) (page *Page, src []byte, sel selection) {
	page = new(Page)
	kind := formatOf(contentType, body)
	if kind == formatOther || len(body) > maxBodyBytes {
		body, kind = nil, formatText
	}
	src = slices.Clip(DecodeText(body, contentType)) // appendCollapsed reads up to the capacity
	if kind == formatText {
		r.scanPlain(src, page)
		return page, src, r.chooseAll(0)
	}
	r.scanVisible(src, kind, page)
	page.Links, page.TooManyLinks = r.links.result(), r.links.overflow

	if narrowed, included := selectors.apply(src, kind); narrowed != nil {
		src = narrowed
		r.scanVisible(src, formatHTML, new(Page))
		if included {
			return page, src, r.chooseAll(r.findHeadline(page.Title))
		}
	}
	return page, src, r.choose(page.Title)
}

// scanVisible scans a page without its hidden parts, unless they are the page:
// some sites hide everything until a script has run, or put it in noscript.
func (r *reader) scanVisible(src []byte, kind format, page *Page) {
	r.scan(src, kind, page, false)
	if r.hiddenBytes < minRevealBytes {
		return
	}
	shown := 0
	for i := range r.blocks {
		shown += int(proseOf(&r.blocks[i]))
	}
	if r.hiddenBytes > 8*shown {
		r.scan(src, kind, new(Page), true)
	}
}

// scanPlain reads plain text as one preformatted block.
func (r *reader) scanPlain(src []byte, page *Page) {
	r.reset(page, formatText)
	r.inside.pre = true
	r.addText(bytes.TrimRight(src, whiteSpace))
	r.endBlock(gapLine, int32(len(src)))
	r.endNode(0, int32(len(src)))
}
