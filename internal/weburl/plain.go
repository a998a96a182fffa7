package weburl

import (
	"strconv"
	"strings"
)

// This file is the fast path. Most links need no escaping and can be resolved by
// joining two strings, some forty times faster than by the WHATWG parser. Any
// other link is left to that parser, and tests check that the two agree.

// byteClasses tells, for each byte, where normalising always leaves it as it is.
type byteClasses [256]struct{ inPath, inQuery bool }

func newByteClasses() (classes byteClasses) {
	for c := byte('!'); c <= '~'; c++ {
		alphanumeric := isLetter(c) || isDigit(c)
		classes[c].inPath = alphanumeric || strings.IndexByte("/-_~!$&'()*+,=:@[]", c) >= 0
		classes[c].inQuery = strings.IndexByte(`"#'<>`, c) < 0
	}
	return classes
}

// resolvePlain resolves a trimmed link, or reports that it is not plain.
func (b *Base) resolvePlain(href string) (string, bool) {
	prefix, rest, ok := b.splitLink(strings.TrimSuffix(href, "#"))
	if !ok || !b.normalizer.classes.isPlain(rest) {
		return "", false
	}
	return prefix + rest, true
}

// splitLink returns the normalised start of a link's URL, and the part of the
// link that follows it unchecked. Their concatenation never aliases href.
func (b *Base) splitLink(href string) (prefix, rest string, ok bool) {
	for _, scheme := range [...]string{"https://", "http://"} {
		if rest, ok := strings.CutPrefix(href, scheme); ok {
			return scheme, rest, startsWithPlainHost(rest)
		}
	}
	switch {
	case b.url == "":
		return "", "", false
	case href == "":
		return b.url, "", true
	case href[0] == '?':
		return withoutQuery(b.url), href, true
	case strings.HasPrefix(href, "//"):
		return b.url[:strings.IndexByte(b.url, '/')], href, startsWithPlainHost(href[2:])
	case href[0] == '/':
		return b.origin, href, true
	case mayHaveScheme(href):
		return "", "", false
	}
	dir, rest := b.dir, strings.TrimPrefix(href, "./")
	for strings.HasPrefix(rest, "../") {
		rest = rest[len("../"):]
		if len(dir) > len(b.origin)+1 {
			dir = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1]
		}
	}
	return dir, rest, true
}

func mayHaveScheme(href string) bool {
	colon := strings.IndexByte(href, ':')
	return colon >= 0 && !strings.ContainsAny(href[:colon], "/?")
}

// startsWithPlainHost reports whether s starts with a host and port in their
// normal form, followed by a path.
func startsWithPlainHost(s string) bool {
	authority, _, hasPath := strings.Cut(s, "/")
	host, port, hasPort := strings.Cut(authority, ":")
	if !hasPath || !isHostName(host) || strings.Contains(host, "xn--") {
		return false
	}
	mayBeDefault := port == "80" || port == "443"
	if hasPort && (mayBeDefault || !isPlainNumber(port, 16)) {
		return false
	}
	// A last label that starts with a letter is no spelling of an IPv4 address.
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	isName := lastLabel != "" && isLetter(lastLabel[0])
	return isName || isPlainIPv4(host)
}

func isPlainIPv4(host string) bool {
	for part := range strings.SplitSeq(host, ".") {
		if !isPlainNumber(part, 8) {
			return false
		}
	}
	return strings.Count(host, ".") == 3
}

func isPlainNumber(s string, bits int) bool {
	_, err := strconv.ParseUint(s, 10, bits)
	return err == nil && (s == "0" || s[0] != '0')
}

// isPlain reports whether a path and query have nothing to escape, no dot
// segment and no path parameter.
func (classes *byteClasses) isPlain(s string) bool {
	for i, c := range []byte(s) {
		switch {
		case classes[c].inPath:
		case c == '.' && i > 0 && s[i-1] != '/':
		case c == '?':
			return classes.isPlainQuery(s[i+1:])
		case !startsWithEscape(s[i:]) || strings.EqualFold(s[i:i+3], "%2e"):
			return false
		}
	}
	return true
}

func (classes *byteClasses) isPlainQuery(query string) bool {
	for _, c := range []byte(query) {
		if !classes[c].inQuery {
			return false
		}
	}
	return true
}
