package fetch

import (
	"net/url"
	"strings"
)

// splitURL cuts an absolute URL into its origin and the rest, without decoding anything.
func splitURL(raw string) (origin, target string) {
	raw, _, _ = strings.Cut(raw, "#")
	_, rest, _ := strings.Cut(raw, "://")
	start := strings.IndexAny(rest, "/?")
	if start < 0 {
		return raw, ""
	}
	start += len(raw) - len(rest)
	return raw[:start], raw[start:]
}

// restoreTarget makes u ask for the very path and query of raw. Between them
// colly and net/url would send /a%2Fb|c as /a/b%7Cc, and /100% as /100%25.
func restoreTarget(u *url.URL, raw string, proxy *url.URL) {
	_, target := splitURL(raw)
	path, query, hasQuery := strings.Cut(target, "?")
	if strings.Contains(target, " ") {
		return // it would break the request line, so colly's escaping stays
	}
	u.RawQuery, u.ForceQuery = query, hasQuery
	if path == "" || u.EscapedPath() == path {
		return
	}
	u.Opaque = path
	// An opaque URL is sent in absolute form if it starts with two slashes. A proxy
	// needs that form, and a path that starts with two slashes itself has no other.
	forwarded := proxy != nil && u.Scheme == "http" && strings.HasPrefix(proxy.Scheme, "http")
	if forwarded || strings.HasPrefix(path, "//") {
		u.Opaque = "//" + u.Host + path
	}
}
