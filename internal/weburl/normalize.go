// Package weburl resolves and normalises web addresses by the WHATWG URL
// standard, as browsers do.
//
// A normalised URL is a plain ASCII string of the form scheme://host[:port]/path[?query].
// It has no fragment (but see [Normalizer.WithRoutes]), credentials, default port or dropped parameter; it names
// the same resource as its source; normalising it again changes nothing; and
// net/http sends it byte for byte. Functions whose argument is called u expect one.
package weburl

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// MaxLength is the most bytes that a URL may have, before and after normalising.
const MaxLength = 8 << 10

const maxHostLength = 253 // the limit of DNS

// The reasons for which a URL is refused.
var (
	ErrScheme    = errors.New("not an http or https URL")
	ErrMalformed = errors.New("malformed URL")
	ErrTooLong   = errors.New("URL is longer than 8 KiB")
)

// Normalizer turns URLs into their normal form. It is safe for concurrent use.
type Normalizer struct {
	dropNames    map[string]bool
	dropPrefixes []string
	classes      byteClasses
	keepRoutes   bool
}

// NewNormalizer returns a Normalizer that removes the named query and path
// parameters, whatever their letter case. A final * matches any ending.
func NewNormalizer(dropParams []string) *Normalizer {
	n := &Normalizer{dropNames: make(map[string]bool), classes: newByteClasses()}
	for _, name := range dropParams {
		if prefix, ok := strings.CutSuffix(strings.ToLower(name), "*"); ok {
			n.dropPrefixes = append(n.dropPrefixes, prefix)
		} else {
			n.dropNames[prefix] = true
		}
	}
	return n
}

// Parse normalises an absolute http or https URL.
func (n *Normalizer) Parse(raw string) (string, error) {
	return (&Base{normalizer: n}).Resolve(raw)
}

// Base resolves the links of one page. It is for one goroutine.
type Base struct {
	normalizer *Normalizer
	url        string      // normalised; "" if only absolute links can be resolved
	origin     string      // url without its path
	dir        string      // url up to the last slash of its path
	parsed     *whatwg.Url // url, parsed when a link first needs it
}

// Base returns the resolver for a page whose <base> element has the given href.
// One that is empty or unusable is ignored.
func (n *Normalizer) Base(pageURL, baseHref string) *Base {
	b := &Base{normalizer: n}
	for _, href := range [...]string{pageURL, baseHref} {
		if u, err := b.resolveServed(href); err == nil {
			dir := u[:strings.LastIndexByte(withoutQuery(u), '/')+1]
			*b = Base{normalizer: n, url: u, origin: Origin(u), dir: dir}
		}
	}
	return b
}

// Resolve returns the normalised URL that a link leads to. The result shares no
// memory with href. The error is ErrScheme, ErrMalformed or ErrTooLong.
func (b *Base) Resolve(href string) (string, error) {
	u, err := b.resolveServed(href)
	if err != nil {
		return "", err
	}
	u += b.Route(href)
	if len(u) > MaxLength {
		return "", ErrTooLong
	}
	return u, nil
}

// resolveServed resolves all of a link but its hash route.
func (b *Base) resolveServed(href string) (string, error) {
	href = trimLink(href)
	if hasOtherScheme(href) {
		return "", ErrScheme
	}
	if len(strings.TrimSuffix(href, "#")) > MaxLength {
		return "", ErrTooLong
	}
	u, ok := b.resolvePlain(href)
	if !ok {
		var err error
		if u, err = b.resolveAny(href); err != nil {
			return "", err
		}
	}
	u = b.normalizer.dropQueryParams(u)
	if len(u) > MaxLength {
		return "", ErrTooLong
	}
	return u, nil
}

// resolveAny is the general case of Resolve.
func (b *Base) resolveAny(href string) (string, error) {
	parsed, err := b.parse(escapeInvalidUTF8(href))
	if err != nil {
		return "", ErrMalformed
	}
	scheme := parsed.Scheme()
	if scheme != "http" && scheme != "https" {
		return "", ErrScheme
	}
	// IsIPv6 does not serve: it is false where the host comes from the base.
	host := parsed.Hostname()
	if !strings.HasPrefix(host, "[") && !isHostName(host) {
		return "", ErrMalformed
	}
	parsed.SetUsername("")
	parsed.SetPassword("")
	u := parsed.Href(true)
	origin, path := Origin(u), Path(u)
	query := u[len(origin)+len(path):]
	return origin + b.normalizer.dropPathParams(escapePath(path)) + query, nil
}

func (b *Base) parse(href string) (*whatwg.Url, error) {
	if b.url == "" {
		return whatwg.Parse(href)
	}
	if b.parsed == nil {
		parsed, err := whatwg.Parse(b.url)
		if err != nil {
			return nil, err
		}
		b.parsed = parsed
	}
	return b.parsed.Parse(href)
}

// trimLink removes the white space around a link and the text of its fragment.
// The # stays, because a space before it is part of the URL.
func trimLink(href string) string {
	i := strings.IndexByte(href, '#')
	if i >= 0 {
		href = href[:i+1]
	}
	for href != "" && href[0] <= ' ' {
		href = href[1:]
	}
	for href != "" && href[len(href)-1] <= ' ' {
		href = href[:len(href)-1]
	}
	return href
}

// hasOtherScheme spots mailto:, javascript:, data: and the like without the cost of parsing them.
func hasOtherScheme(href string) bool {
	for i := range len(href) {
		if href[i] == ':' {
			return i > 0 && !strings.EqualFold(href[:i], "http") && !strings.EqualFold(href[:i], "https")
		}
		if !isLetter(href[i]) {
			return false
		}
	}
	return false
}

// isHostName reports whether DNS could hold the name. The standard also allows
// such characters as { and `, which net/url refuses.
func isHostName(host string) bool {
	if len(host) > maxHostLength {
		return false
	}
	previous := byte('.')
	for _, c := range []byte(host) {
		isPunctuation, endsLabel := c == '-' || c == '_', c == '.' && previous != '.'
		inLabel := isSmallLetter(c) || isDigit(c) || isPunctuation
		if !inLabel && !endsLabel {
			return false
		}
		previous = c
	}
	return host != ""
}

// escapeInvalidUTF8 keeps the bytes of a legacy Location header, which the
// parser would turn into U+FFFD.
func escapeInvalidUTF8(href string) string {
	if utf8.ValidString(href) {
		return href
	}
	var out []byte
	for href != "" {
		r, size := utf8.DecodeRuneInString(href)
		if r == utf8.RuneError && size == 1 {
			out = fmt.Appendf(out, "%%%02X", href[0])
		} else {
			out = append(out, href[:size]...)
		}
		href = href[size:]
	}
	return string(out)
}

// escapePath escapes what browsers leave alone but net/url does not: it refuses
// a stray %, and on seeing | or ^ it encodes the path afresh, turning %2F into /.
func escapePath(path string) string {
	if !strings.ContainsAny(path, "%|^") {
		return path
	}
	out := make([]byte, 0, len(path))
	for i, c := range []byte(path) {
		isStrayPercent := c == '%' && !startsWithEscape(path[i:])
		if c == '|' || c == '^' || isStrayPercent {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

func startsWithEscape(s string) bool {
	hasRoom := len(s) >= len("%00") && s[0] == '%'
	return hasRoom && isHex(s[1]) && isHex(s[2])
}

func isSmallLetter(c byte) bool { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool      { return isSmallLetter(c) || ('A' <= c && c <= 'Z') }
func isDigit(c byte) bool       { return '0' <= c && c <= '9' }
func isHex(c byte) bool         { return strings.IndexByte("0123456789ABCDEFabcdef", c) >= 0 }
