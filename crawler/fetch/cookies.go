package fetch

import (
	"cmp"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"
)

const (
	maxCookieSites     = 4096
	maxCookieBytes     = 4096 // of name and value, as in browsers
	maxSiteCookies     = 180
	maxSiteCookieBytes = 16 << 10
)

// Cookies keeps the cookies of the sites that were used last, a site being a
// registrable domain. It is safe for concurrent use.
type Cookies struct {
	mu    sync.Mutex
	sites *simplelru.LRU[string, *siteJar]
}

// NewCookies returns an empty store.
func NewCookies() *Cookies {
	sites, _ := simplelru.NewLRU[string, *siteJar](maxCookieSites, nil) // only a size below one fails
	return &Cookies{sites: sites}
}

// Header returns the Cookie header for a request, or "" if it needs none.
func (c *Cookies) Header(rawURL string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sites.Len() == 0 {
		return ""
	}
	u, ok := cookieURL(rawURL)
	if !ok {
		return ""
	}
	jar, ok := c.sites.Get(siteOf(u))
	if !ok {
		return ""
	}
	return jar.header(u)
}

// Store takes the Set-Cookie headers of an answer, and reports whether they
// added, altered or removed a cookie. A new expiry time alone is no change.
func (c *Cookies) Store(rawURL string, setCookies []string) (changed bool) {
	if len(setCookies) == 0 {
		return false
	}
	u, ok := cookieURL(rawURL)
	if !ok {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	site := siteOf(u)
	jar, known := c.sites.Get(site)
	if !known {
		jar = newSiteJar()
	}
	// A site cannot keep more cookies than this, and storing each one scans its jar.
	for _, line := range setCookies[:min(len(setCookies), maxSiteCookies)] {
		if cookie, ok := parseCookie(line, u); ok && jar.set(u, cookie) {
			changed = true
		}
	}
	if changed && !known {
		c.sites.Add(site, jar)
	}
	return changed
}

// cookieURL leaves the path escaped: browsers compare it so, and net/url refuses a stray %.
func cookieURL(raw string) (*url.URL, bool) {
	origin, target := splitURL(raw)
	u, err := url.Parse(strings.Clone(origin))
	if err != nil {
		return nil, false
	}
	u.Path, _, _ = strings.Cut(target, "?")
	return u, true
}

func siteOf(u *url.URL) string {
	host := strings.TrimSuffix(u.Hostname(), ".")
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	site, _ := publicsuffix.EffectiveTLDPlusOne(host) // none for a name such as localhost
	return cmp.Or(site, host)
}

// parseCookie returns a cookie that has a path and shares no memory with line.
func parseCookie(line string, from *url.URL) (*http.Cookie, bool) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, ok := strings.Cut(strings.Clone(pair), "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !ok || name == "" || len(name)+len(value) > maxCookieBytes || !httpguts.ValidHeaderFieldValue(pair) {
		return nil, false
	}
	// net/http refuses names and values that browsers take, such as JSON, so it gets only the attributes.
	cookie, err := http.ParseSetCookie("name=value;" + attributes)
	if err != nil {
		return nil, false
	}
	path := cookie.Path
	if !strings.HasPrefix(path, "/") {
		path = cmp.Or(from.Path[:max(strings.LastIndexByte(from.Path, '/'), 0)], "/")
	}
	return &http.Cookie{
		Name: name, Value: value, Path: strings.Clone(path), Domain: strings.Clone(cookie.Domain),
		Expires: parseCookieDate(cookie.RawExpires), MaxAge: cookie.MaxAge, Secure: cookie.Secure,
	}, len(path)+len(cookie.Domain) <= maxCookieBytes
}

// siteJar bounds a cookiejar.Jar, which has no limits and cannot list what it holds.
type siteJar struct {
	jar  *cookiejar.Jar
	held []heldCookie // oldest first
}

type heldCookie struct {
	id    cookieID
	bytes int
}

type cookieID struct{ domain, path, name string }

func newSiteJar() *siteJar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	return &siteJar{jar: jar}
}

func (j *siteJar) header(u *url.URL) string {
	var pairs []string
	for _, cookie := range j.jar.Cookies(u) {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return strings.Join(pairs, "; ")
}

// set reports whether the cookie changes what its host is sent.
func (j *siteJar) set(from *url.URL, cookie *http.Cookie) bool {
	scope := &url.URL{Scheme: "https", Host: from.Host, Path: cookie.Path}
	before := j.header(scope)
	j.jar.SetCookies(from, []*http.Cookie{cookie})
	after := j.header(scope)

	id := cookieID{cmp.Or(strings.ToLower(strings.TrimPrefix(cookie.Domain, ".")), from.Hostname()), cookie.Path, cookie.Name}
	kept := strings.Contains("; "+after+"; ", "; "+cookie.Name+"="+cookie.Value+"; ")
	if kept || before != after {
		j.held = slices.DeleteFunc(j.held, func(h heldCookie) bool { return h.id == id })
	}
	if kept {
		j.held = append(j.held, heldCookie{id, len(id.domain) + len(id.path) + len(id.name) + len(cookie.Value)})
		j.trim()
	}
	return before != after
}

// trim removes the oldest cookies until the site is within its limits.
func (j *siteJar) trim() {
	total := 0
	for _, h := range j.held {
		total += h.bytes
	}
	for total > maxSiteCookieBytes || len(j.held) > maxSiteCookies {
		oldest := j.held[0]
		owner := &url.URL{Scheme: "https", Host: net.JoinHostPort(oldest.id.domain, "443")}
		j.jar.SetCookies(owner, []*http.Cookie{{Name: oldest.id.name, Path: oldest.id.path, MaxAge: -1}})
		total -= oldest.bytes
		j.held = slices.Delete(j.held, 0, 1)
	}
}
