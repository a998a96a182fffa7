package html

import (
	"slices"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// maxCaptionBytes is the longest text that may do no more than introduce a link or an image.
const maxCaptionBytes = 200

// Identify sets the Fingerprint and the Sketch of a page that has its Document, from all its
// visible text and the parts of its main content. A very short page, such as a comic
// or a download, is about what it shows or leads to, so those addresses count too.
func (p *Page) Identify(visible []byte, content dedup.Content) {
	p.Fingerprint, p.Sketch = dedup.FingerprintOf(visible), dedup.NewSketch(content)
	if p.Fingerprint == 0 || len(content.Body) > maxCaptionBytes && !p.Sketch.IsBrief() {
		return
	}
	if addresses := addressesIn(p.Document); len(addresses) > 0 {
		content.Fields = slices.Concat(content.Fields, addresses)
		p.Fingerprint, p.Sketch = dedup.FingerprintOf(slices.Concat(visible, addresses)), dedup.NewSketch(content)
	}
}

// addressesIn lists a document's links and images without their tokens. They are resolved
// as on a front page, since a relative address starts differently in a copy in another folder.
func addressesIn(doc *document.Document) (addresses []byte) {
	base := weburl.NewNormalizer(nil).Base("http://site.invalid/", "")
	for address := range doc.Images() {
		addresses = append(addresses, base.Target(address)...)
	}
	for address := range doc.Links() {
		addresses = append(addresses, base.Target(address)...)
	}
	return addresses
}
