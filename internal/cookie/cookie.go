// Package cookie holds cookies as plain values, under the rules of RFC 6265.
// net/http's jar will not do: it has no limits, cannot list what it holds for a
// browser or a worker, and refuses values that browsers take, such as JSON.
package cookie

import (
	"cmp"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	maxBytes = 4096 // of a name and its value, as in browsers
	// maxLife is also the browsers' limit.
	maxLife = 400 * 24 * time.Hour
)

// Cookie is one that a server or a page's script has set.
type Cookie struct {
	Name, Value string
	Domain      string
	Subdomains  bool // get it too
	Path        string
	Expires     time.Time // zero for the end of the process
	Secure      bool
	HTTPOnly    bool
	SameSite    http.SameSite
}

// Parse reads the Set-Cookie headers of an answer from a normalised URL. It
// leaves out those that a browser would refuse, and those beyond a Jar's limits.
func Parse(url string, lines []string, now time.Time) (cookies []Cookie) {
	room := maxJarBytes
	for _, line := range lines[:min(len(lines), maxJarCookies)] {
		c, ok := parseLine(url, line, now)
		if ok && c.size() <= room {
			cookies, room = append(cookies, c), room-c.size()
		}
	}
	return cookies
}

// parseLine returns a cookie that shares no memory with its arguments.
func parseLine(url, line string, now time.Time) (Cookie, bool) {
	pair, rest, _ := strings.Cut(line, ";")
	name, value, hasValue := strings.Cut(pair, "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	isPair := hasValue && name != ""
	if !isPair || len(name)+len(value) > maxBytes || !httpguts.ValidHeaderFieldValue(pair) {
		return Cookie{}, false
	}
	attributes, err := http.ParseSetCookie("name=value;" + rest)
	if err != nil {
		return Cookie{}, false
	}
	domain, subdomains, ok := domainFor(url, attributes.Domain)
	return Cookie{
		Name: strings.Clone(name), Value: strings.Clone(value),
		Domain: strings.Clone(domain), Subdomains: subdomains, Path: strings.Clone(pathFor(url, attributes.Path)),
		Expires: expiry(attributes, now), Secure: attributes.Secure, HTTPOnly: attributes.HttpOnly, SameSite: attributes.SameSite,
	}, ok
}

// domainFor refuses a domain that the host is not under, or that is a public suffix.
func domainFor(url, named string) (domain string, subdomains, ok bool) {
	host := hostOf(url)
	if named == "" {
		return host, false, true
	}
	named = strings.ToLower(strings.TrimPrefix(named, "."))
	if _, err := netip.ParseAddr(host); err == nil {
		return host, false, named == host
	}
	return named, true, isUnder(host, named) && isUnder(named, weburl.Domain(url))
}

func pathFor(url, named string) string {
	if strings.HasPrefix(named, "/") {
		return named
	}
	path := weburl.Path(url)
	return cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
}

func expiry(attributes *http.Cookie, now time.Time) time.Time {
	switch {
	case attributes.MaxAge < 0:
		return time.Unix(0, 0)
	case attributes.MaxAge > 0:
		seconds := min(attributes.MaxAge, int(maxLife/time.Second))
		return now.Add(time.Duration(seconds) * time.Second)
	}
	return parseDate(attributes.RawExpires)
}

// Site returns the registrable domain that the cookie belongs to.
func (c Cookie) Site() string { return weburl.DomainOfHost(c.Domain) }

func (c Cookie) size() int { return len(c.Name) + len(c.Value) + len(c.Domain) + len(c.Path) }

func (c Cookie) expired(now time.Time) bool { return !c.Expires.IsZero() && !c.Expires.After(now) }

// Replaces reports whether two cookies have the same place in a jar.
func (c Cookie) Replaces(old Cookie) bool {
	return c.Name == old.Name && c.Domain == old.Domain && c.Path == old.Path
}

func (c Cookie) goesTo(url string) bool {
	if c.Secure && !isSecure(url) {
		return false
	}
	if !c.Subdomains && hostOf(url) != c.Domain {
		return false
	}
	return isUnder(hostOf(url), c.Domain) && isWithin(weburl.Path(url), c.Path)
}

// isSecure counts this machine as secure, as browsers do.
func isSecure(url string) bool {
	if strings.HasPrefix(url, "https:") {
		return true
	}
	address, _ := netip.ParseAddr(hostOf(url)) // the zero address is no loopback
	return address.IsLoopback() || isUnder(hostOf(url), "localhost")
}

func hostOf(url string) string { return strings.TrimSuffix(weburl.Host(url), ".") }

func isUnder(host, domain string) bool {
	prefix, ok := strings.CutSuffix(host, domain)
	return ok && (prefix == "" || strings.HasSuffix(prefix, "."))
}

func isWithin(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	atBoundary := rest == "" || rest[0] == '/' || strings.HasSuffix(folder, "/")
	return ok && atBoundary
}
