// Package browser runs a page's scripts in Chromium, and returns the page as
// they leave it. The browser has no network: the caller answers each request.
//
// A browser renders one page at a time, each in a fresh context. So every request,
// also of a frame or a worker, is known to be that page's, and a crash costs no other.
//
// Its names are not promised to other programs.
package browser

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/cookie"
)

// Limits on one page.
const (
	MaxRequests = 1000
	MaxBytes    = 128 << 20 // of all bodies that it sends and receives
	MaxMemory   = 1536 << 20
)

// ErrTooManyBytes fails the requests of a page that has passed MaxBytes.
var ErrTooManyBytes = fmt.Errorf("the page transfers over %d MiB", MaxBytes>>20)

// Page is a page to render.
type Page struct {
	URL string
	// Response is the page as it was served. It is not asked for again.
	Response Response
	// Cookies are those that the browser starts with. It decides which a script sees, and which a request gets.
	Cookies []cookie.Cookie
	// WaitFor, unless empty, is a CSS selector that must match before the page is done.
	WaitFor string
	// Timeout bounds the time of the page, without its wait for a free browser.
	Timeout time.Duration
	// Load answers a request of the page. It is called concurrently, and must return when its context ends.
	Load func(context.Context, *Request) (*Response, error)
	// Progress tells how much of what the page is expected to show is in its HTML.
	Progress func(html []byte) Progress
}

// Progress says how long a page is waited for.
type Progress uint8

// The stages of a page.
const (
	Lacking  Progress = iota // it is waited for even when it has gone quiet
	Partial                  // it is waited for until it has gone quiet
	Complete                 // an animation or a frame that never ends is not waited for
)

// Kind says what a page wants a response for.
type Kind uint8

// The kinds of request that are sent.
const (
	Data   Kind = iota // fetch and XMLHttpRequest
	Script             // also a worker's
	Style
	Frame
)

// Request is a request that a page makes.
type Request struct {
	Kind   Kind
	Method string
	URL    string
	Header http.Header
	Body   []byte
	// Initiators are the URLs of the page, and of the frames within it, that may have made it.
	Initiators []string
}

// Response answers a Request. Its body is free of any content coding.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Reason describes the status, if that is a failure.
	Reason string
}

// Result is what came of a page's scripts.
type Result struct {
	// Redirect is the address that a script left the page for. If it is set, HTML is not.
	Redirect string
	// HTML is the page in UTF-8, with its shadow roots in declarative form.
	HTML []byte
	// Route is the address that the page's router turned to before it showed anything, if any.
	Route string
	// CutShort says that the page had more to scroll through.
	CutShort bool
	// Failures lists the requests for scripts and data that did not succeed.
	Failures []Failure
	// ScriptError is the first exception that no script caught.
	ScriptError string
	// Cookies are those that the page's scripts and requests have set or changed.
	Cookies []cookie.Cookie
}

// Failure is a request that did not succeed.
type Failure struct {
	URL    string
	Status int // 0 if there was no response
	// IsScript is true for a style sheet too, and false for a request for data.
	IsScript bool
	Err      error
}
