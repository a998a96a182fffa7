package weburl

import (
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Origin returns the scheme, host and port, as in "https://example.com:8443".
func Origin(u string) string {
	_, end := authorityBounds(u)
	return u[:end]
}

// Host returns the host name or address, without a port or the brackets of IPv6.
func Host(u string) string {
	start, end := authorityBounds(u)
	if address, ok := strings.CutPrefix(u[start:end], "["); ok {
		address, _, _ = strings.Cut(address, "]")
		return address
	}
	host, _, _ := strings.Cut(u[start:end], ":")
	return host
}

// Site returns a key that is equal for the www. and the http and https twins of
// a host, and differs for its other ports.
func Site(u string) string {
	start, end := authorityBounds(u)
	return strings.TrimSuffix(strings.TrimPrefix(u[start:end], "www."), ".")
}

// Domain returns the registrable domain, as in "example.co.uk", or the host
// itself if it has none.
func Domain(u string) string { return DomainOfHost(Host(u)) }

// DomainOfHost is Domain for a host's name or address.
func DomainOfHost(host string) string {
	host = strings.TrimSuffix(host, ".")
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return host
	}
	return domain
}

// RequestURI returns the path and the query, as a request line has them.
func RequestURI(u string) string {
	_, end := authorityBounds(u)
	target, _ := CutRoute(u[end:])
	return target
}

// Path returns the escaped path, which starts with a slash.
func Path(u string) string {
	return withoutQuery(RequestURI(u))
}

// Query returns the escaped query, without its question mark.
func Query(u string) string {
	served, _ := CutRoute(u)
	_, query, _ := strings.Cut(served, "?")
	return query
}

// Extension returns what follows the last dot of the last path segment, in
// lower case, or "" if it has no dot.
func Extension(u string) string {
	path := Path(u)
	name, _, _ := strings.Cut(path[strings.LastIndexByte(path, '/')+1:], ";")
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return ""
	}
	return strings.ToLower(name[dot+1:])
}

func authorityBounds(u string) (start, end int) {
	start = min(strings.IndexByte(u, ':')+len("://"), len(u))
	length := strings.IndexByte(u[start:], '/')
	if length < 0 {
		return start, len(u)
	}
	return start, start + length
}

func withoutQuery(u string) string {
	before, _, _ := strings.Cut(u, "?")
	return before
}
