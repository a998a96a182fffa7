package testweb

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// Site is a web site that a test scripts, and may change while it is crawled.
// It remembers every request.
type Site struct {
	origin string

	mu       sync.Mutex
	routes   map[string]http.Handler
	fallback http.Handler
	hits     []Hit
}

// Hit is a request that a Site got.
type Hit struct {
	Path   string // with the query
	At     time.Time
	Header http.Header
}

// NewSite serves an empty site on loopback until the test ends.
func NewSite(tb testing.TB) *Site {
	tb.Helper()
	site := newSite("")
	server := httptest.NewServer(site)
	tb.Cleanup(server.Close)
	site.origin = server.URL
	return site
}

func newSite(origin string) *Site {
	return &Site{origin: origin, routes: map[string]http.Handler{}, fallback: http.NotFoundHandler()}
}

// URL returns the address of a path.
func (s *Site) URL(path string) string { return s.origin + path }

// Set serves a path, with its query if it has one.
func (s *Site) Set(path string, handler http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[path] = handler
}

// SetFallback serves the paths that have not been set.
func (s *Site) SetFallback(handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fallback = handler
}

// Hits returns the requests for the given paths, or all if none is given.
func (s *Site) Hits(paths ...string) []Hit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.hits), func(hit Hit) bool {
		return len(paths) > 0 && !slices.Contains(paths, hit.Path)
	})
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.hits = append(s.hits, Hit{r.RequestURI, time.Now(), r.Header})
	handler, ok := s.routes[r.RequestURI]
	if !ok {
		handler = s.fallback
	}
	s.mu.Unlock()
	handler.ServeHTTP(w, r)
}

func (p Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	Reply{Body: p.String()}.ServeHTTP(w, r)
}

// Reply is a fixed response: 200 and HTML, unless it says otherwise.
type Reply struct {
	Status int
	Type   string
	Header http.Header
	Body   string
}

// Redirect returns a reply that leads elsewhere.
func Redirect(status int, location string) Reply {
	return Reply{Status: status, Header: http.Header{"Location": {location}}}
}

func (reply Reply) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	maps.Copy(w.Header(), reply.Header)
	w.Header().Set("Content-Type", cmp.Or(reply.Type, "text/html; charset=utf-8"))
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = io.WriteString(w, reply.Body) // the client may hang up
}
