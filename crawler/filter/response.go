package filter

import (
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

// PrefixBytes is how much of a body decides its format.
const PrefixBytes = 4 << 10

// A Response is a body with what is known of it.
type Response struct {
	URL    string
	Header http.Header
	// Body must be whole for Read. For all else, its first PrefixBytes are enough.
	Body []byte
}

func (r Response) prefix() []byte { return r.Body[:min(len(r.Body), PrefixBytes)] }

func (r Response) contentType() string { return r.Header.Get("Content-Type") }

func (r Response) mediaType() string { return httpheader.MediaType(r.contentType()) }

// typedAs returns the Content-Type as if it named another type, with the same charset.
func (r Response) typedAs(media string) string {
	if media == r.mediaType() {
		return r.contentType()
	}
	_, params, _ := strings.Cut(r.contentType(), ";")
	return media + ";" + params
}

// Name returns the name under which a browser would save the body.
func (r Response) Name() string {
	_, disposition, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition"))
	if disposition["filename"] != "" {
		return path.Base(disposition["filename"])
	}
	address, _, _ := strings.Cut(r.URL, "?")
	name := path.Base(address)
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}
