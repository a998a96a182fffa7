package document

import (
	"slices"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// A resolver makes a document's addresses absolute, as a browser would.
type resolver struct {
	base    *whatwg.Url
	charset string
}

func newResolver(url string, d *Document) resolver {
	base, err := whatwg.Parse(url)
	if err != nil {
		return resolver{}
	}
	if declared, err := base.Parse(d.Base); err == nil && (declared.Scheme() == "http" || declared.Scheme() == "https") {
		base = declared
	}
	return resolver{base, d.Charset}
}

// resolve returns "" for an address that is malformed, runs a script or embeds data.
func (r resolver) resolve(address string) string {
	parse := whatwg.Parse
	if r.base != nil {
		parse = r.base.Parse
	}
	u, err := parse(weburl.EncodeQuery(address, r.charset))
	if err != nil || !slices.Contains([]string{"http", "https", "mailto", "tel", "ftp"}, u.Scheme()) {
		return ""
	}
	return u.Href(false)
}

// addressBudget returns how many bytes of absolute addresses are made for content
// of a size. A long base, or a link around many blocks, is repeated in each, which
// would take quadratic space without a bound.
func addressBudget(size int) int { return 1<<20 + 32*size }
