package filter

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/sitemap"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// A Use is what a crawl does with a body.
type Use uint8

// The uses.
const (
	Refuse     Use = iota // it is not downloaded
	AsDocument            // by Reader.Read
	AsListing             // by sitemap.Read
)

// Use decides from a body's start what to do with it, given what its task asks for
// and whether sitemaps are followed. A refusal comes with a page's reason.
func (r Response) Use(want visit.Want, followsSitemaps bool) (use Use, reason string) {
	reason = r.refusal(want == visit.WantSeed)
	if want == visit.WantListing && !r.IsLLMsTxt() {
		return AsListing, ""
	}
	// A page that is a plain list of URLs is a sitemap only if it was given as one.
	isPlainDocument := reason == "" && bytes.IndexByte(r.prefix(), '<') < 0
	mayBeListing := want != visit.WantPage || (followsSitemaps && !isPlainDocument)
	switch {
	case mayBeListing && sitemap.Sniff(r.contentType(), r.prefix()):
		return AsListing, ""
	case reason != "":
		return Refuse, reason
	}
	return AsDocument, ""
}

// refusal returns why a body is no document, or "". Data is one only if the user asked for it, or if it is served as plain text.
func (r Response) refusal(isSeed bool) string {
	format, media := r.Format(), cmp.Or(r.mediaType(), "no type given")
	switch {
	case format == Unsupported:
		return fmt.Sprintf("%v (%s)", ErrUnsupported, media)
	case format.isData() && !isSeed && r.pageType() == "":
		return fmt.Sprintf("it is data (%s), which is read only if it is a seed", media)
	}
	return ""
}

// IsLLMsTxt reports whether the body is a site's list of pages for language models.
func (r Response) IsLLMsTxt() bool {
	return strings.EqualFold(r.Name(), "llms.txt") && r.Format() == Markdown
}
