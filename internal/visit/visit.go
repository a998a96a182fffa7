// Package visit holds what travels along the pipeline: a Task goes to a
// fetcher, and a Visit comes back. Both are plain values that name pages by
// URL, so they can cross a broker as easily as a channel.
package visit

import (
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/cookie"
)

// Want says what a task expects to find.
type Want uint8

// What a task can ask for.
const (
	WantPage     Want = iota // a document; a sitemap or feed is taken if they are on
	WantSeed                 // a document, sitemap or feed
	WantListing              // a sitemap or feed
	WantRobots               // a robots.txt, returned as it is
	WantHead                 // only the status, by HEAD; a success is Declined
	WantStatus               // the same by GET
	WantResource             // the same, but a web page in the place of an image, script or style sheet is Gone
)

// Method returns the HTTP method that asks for it.
func (w Want) Method() string {
	if w == WantHead {
		return http.MethodHead
	}
	return http.MethodGet
}

// Selectors are CSS selectors of a page's main content, and of what is never part of it.
type Selectors struct {
	Include []string
	Exclude []string
}

// Task is one request to make.
type Task struct {
	URL  string
	Want Want
	// ExactURL, unless empty, is requested in place of URL: it is URL with parameters that are normally dropped.
	ExactURL string

	// ETag, LastModified and Digest describe the stored response, if any.
	ETag         string
	LastModified string
	Digest       uint64

	// Selectors, unless nil, are those that content.pages has for the URL.
	Selectors *Selectors

	// RedirectedFrom is the URL whose redirect is the crawl's way to this one, if any.
	RedirectedFrom string
	// Cookies are those of the URL's site, which a rendered page may need for other URLs too.
	Cookies cookie.Jar
	// PlainLoginHosts are the hosts whose login may go over plain HTTP, since the user gave them a seed with http://.
	PlainLoginHosts []string
	AllowPrivate    bool

	Render RenderTask
}

// Outcome is what came of a task.
type Outcome uint8

// The outcomes. The last three are reached without a request for the page.
const (
	Fetched    Outcome = iota // Document, Listing or Robots is set
	Unchanged                 // a 304, or the stored response again
	Redirected                // Location is set
	Declined                  // not a kind of file that is read
	Gone                      // the page says that it does not exist
	Unusable                  // an answer that cannot be read, and asking again at once will not help
	Failed                    // a failure of this page that may pass
	HostFailed                // a failure of its host that may pass
	Private                   // the address is private, and that is not allowed
	Disallowed                // robots.txt forbids it
	Postponed                 // robots.txt is out of reach, so all is forbidden for now
)

// Passing reports whether the outcome is a failure that may mend by itself.
func (o Outcome) Passing() bool { return o == Failed || o == HostFailed }

// Requested reports whether a request was sent.
func (o Outcome) Requested() bool { return o < Private }

// Visit is the result of a task, whatever happened.
type Visit struct {
	// Page is the id of its URL, or 0. The dispatcher sets it, to spare the writer a lookup.
	Page int64

	URL     string
	Outcome Outcome
	Reason  string // in plain words, for every outcome from Declined on
	// TooLarge says that the reason is a file's size, which is over fetch.max_body.
	TooLarge bool
	// TooSlow says that it is the time that reading the file took, which a pause of the process can also use up.
	TooSlow bool

	Started time.Time
	Elapsed time.Duration

	Status     int
	Header     http.Header     // without cookies
	Cookies    []cookie.Cookie // that the visit set
	SentCookie bool
	Withheld   Withheld
	RetryAfter time.Duration

	Location string // normalised
	// ExactLocation is Location with the parameters that normalising dropped, or "" if it dropped none.
	ExactLocation string

	// Digest covers the body and the headers that bear on its analysis.
	Digest   uint64
	Body     *Body
	Document *Document
	Listing  *Listing // after a failure, the entries that came before it
	Robots   []byte

	Rendering *Rendering // nil unless the page was to be rendered
}

// Size estimates the bytes that the visit keeps alive.
func (v *Visit) Size() int {
	const perVisit, perItem, perString = 1024, 64, 16
	size := perVisit + len(v.Robots)
	if v.Body != nil {
		size += cap(v.Body.Packed)
	}
	if v.Rendering != nil && v.Rendering.Served != nil {
		size += len(v.Rendering.Served.Packed)
	}
	if v.Document != nil {
		size += len(v.Document.Text) + len(v.Document.Marks) + len(v.Document.Sketch) + v.Document.Facts.size()
		for _, link := range v.Document.Links {
			size += perItem + len(link.URL)
			for _, fragment := range link.Fragments {
				size += perString + len(fragment)
			}
			for _, anchor := range link.Anchors {
				size += perString + len(anchor)
			}
		}
	}
	if v.Listing != nil {
		for _, entry := range v.Listing.Entries {
			size += (perItem + len(entry.URL)) * (1 + len(entry.Alternates))
		}
	}
	return size
}
