package weburl

import (
	"fmt"
	"strings"
)

// A hash route is a fragment that starts with #/ or #!/. Applications use one
// where other sites use a path, so it is the only fragment that a URL can keep.

// WithRoutes returns a Normalizer like n that keeps hash routes.
func (n *Normalizer) WithRoutes() *Normalizer {
	keeping := *n
	keeping.keepRoutes = true
	return &keeping
}

// CutRoute splits a URL into the part that is sent to the server and its hash route, if it has one.
func CutRoute(u string) (served, route string) {
	i := strings.IndexByte(u, '#')
	if i >= 0 {
		return u[:i], u[i:]
	}
	return u, ""
}

// Route returns the normalised hash route of a link, or "" if it has none or
// routes are not kept. The route #/ is the application's front page, and so counts as none.
func (b *Base) Route(href string) string {
	if !b.normalizer.keepRoutes {
		return ""
	}
	_, fragment, _ := strings.Cut(href, "#")
	fragment, _, _ = strings.Cut(fragment, "#") // a place within the route's page
	fragment = strings.TrimRight(b.normalizer.dropQueryParams(strings.TrimSpace(fragment)), "? ")
	path := strings.TrimPrefix(fragment, "!")
	if !strings.HasPrefix(path, "/") || path == "/" {
		return ""
	}
	route := []byte{'#'}
	for _, c := range []byte(fragment) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>`", c) >= 0 {
			route = fmt.Appendf(route, "%%%02X", c)
		} else {
			route = append(route, c)
		}
	}
	return string(route)
}

// IsFrontRoute reports whether routes are kept, and a link is the route to an application's front page.
func (b *Base) IsFrontRoute(href string) bool {
	return b.normalizer.keepRoutes && (href == "#/" || href == "#!/")
}

// RouteAsPath returns a URL whose path and query are those of u's hash route, or u if it has none.
func RouteAsPath(u string) string {
	_, route := CutRoute(u)
	if route != "" {
		return Origin(u) + strings.TrimLeft(route, "#!")
	}
	return u
}
