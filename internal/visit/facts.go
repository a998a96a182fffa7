package visit

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Facts is what an audit needs of a page besides its text and links. URLs are normalised.
type Facts struct {
	HTML                             bool
	Description, H1, Lang, Published string
	H1Count                          int
	Robots                           string // the directives of its meta tags and headers
	Words, Bytes                     int

	// EngineNoIndex says that the page is noindex for Google or Bing, although it may not be for this crawler.
	EngineNoIndex bool

	// Canonicals is set only if the page names more than one.
	Canonicals []string
	Alternates []Alternate
	// BodyCanonical and BodyAlternates are tags in the body, which do not count.
	BodyCanonical  string
	BodyAlternates []Alternate

	InvalidLinks []InvalidLink

	// IDs joins the keys of all fragments that lead somewhere on the page. See AppendFragmentKey.
	IDs string

	// Resources is set only under audit.resources.
	Resources      []string
	StructuredData []string // JSON-LD objects
	Extracted      []Extracted
}

// Alternate is a version of a page in another language.
type Alternate struct {
	URL     string `json:"url"` // as written if it is not usable
	Lang    string `json:"lang"`
	BadLang bool   `json:"bad_lang,omitzero"`
	BadURL  bool   `json:"bad_url,omitzero"`
	// Relative says that it was written without its scheme and host.
	Relative bool `json:"relative,omitzero"`
}

// InvalidLink is a link that is meant for the web, but has no address that a browser can follow.
type InvalidLink struct {
	Href   string `json:"href"`
	Anchor string `json:"anchor"`
	Reason string `json:"reason"`
}

// Extracted is a value that the setting extract asked for.
type Extracted struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// FragmentKeySize is the length of a fragment's key. The view broken_fragments depends on it.
const FragmentKeySize = 4

// AppendFragmentKey appends a short hash of a fragment's name. A page of a manual
// has hundreds of ids, which would take more room than its compressed body. On
// a page with 300, a broken fragment passes for a working one once in 56,000 times.
func AppendFragmentKey(dst []byte, name string) []byte {
	var hash [8]byte
	binary.LittleEndian.PutUint64(hash[:], xxh3.HashString(name))
	return base64.RawURLEncoding.AppendEncode(dst, hash[:FragmentKeySize*6/8])
}

// size estimates the bytes that the facts keep alive.
func (f *Facts) size() int {
	const perItem = 100
	size := len(f.Description) + len(f.H1) + len(f.IDs) + perItem*(len(f.Alternates)+len(f.BodyAlternates)+len(f.InvalidLinks)+len(f.Resources))
	for _, object := range f.StructuredData {
		size += len(object)
	}
	for _, extracted := range f.Extracted {
		size += len(extracted.Value)
	}
	return size
}
