package visit

import "time"

// NeedsRendering starts the Note of a page that shows little or nothing without its scripts. It is only for people to read.
const NeedsRendering = "needs rendering: "

// RenderTask is the part of a task that concerns rendering.
type RenderTask struct {
	// NeedsBrowser says that the page is expected to be rendered, so only a worker with a browser gets it.
	NeedsBrowser bool
	Stored       StoredRendering
	Rules        RequestRules
}

// StoredRendering describes the stored page, against which a new rendering is judged.
type StoredRendering struct {
	Rendered bool
	// Shell says that the page, as served, was found to need rendering.
	Shell bool
	// OtherType says that it is not HTML.
	OtherType bool
	TextBytes int
	// FailedRequests holds those that already failed when the page was rendered.
	FailedRequests []FailedRequest
	// FailedVisits counts the visits that have failed since.
	FailedVisits int
}

// RequestRules holds the settings for a page's own requests that can change while a crawl runs.
type RequestRules struct {
	PerHost      int
	ObeyRobots   bool
	AllowPrivate bool // for every host, where Task.AllowPrivate may be only for the page's
	// Exclude and SkipActions are those of the scope, which frames obey.
	Exclude     []string
	SkipActions bool
	// Watch says that the crawl goes on, so cached scripts expire.
	Watch bool
	// Remote says that other processes make requests to the same hosts.
	Remote bool
}

// Rendering is what a visit has to say of a page that was, or should have been,
// rendered. If the visit has a Body, that is the rendered page.
type Rendering struct {
	Why     string // the page was to be rendered
	Elapsed time.Duration
	// Served is the body that the server sent. It is set with the visit's Body.
	Served         *Body
	FailedRequests []FailedRequest

	// NoBrowser says that the visit failed because its worker has no browser.
	NoBrowser bool
	// DataGone says that the visit failed because the page's data no longer exists.
	DataGone bool
}

// FailedRequest is a request of a page, for a script or for data, that did not succeed.
type FailedRequest struct {
	URL    string `json:"url"` // without its query, which may hold tokens
	Reason string `json:"reason"`
}

// RenderTime returns the part of a visit's Elapsed that went into rendering.
func (v *Visit) RenderTime() time.Duration {
	if v.Rendering == nil {
		return 0
	}
	return min(v.Rendering.Elapsed, v.Elapsed)
}
