package seeds

import (
	"net/netip"
	"path"
	"strings"
	"unicode"
)

// The functions here judge whether text was meant as a URL. Whether it is a
// valid one is for package weburl to say.

// clean removes what surrounds a pasted URL: spaces, invisible marks, a bullet, quotes.
func clean(text string) string {
	text = trimBlank(text)
	if text == "" || isASCIILetter(rune(text[0])) {
		return text
	}
	for _, bullet := range [...]string{"- ", "* ", "• "} {
		text = strings.TrimPrefix(text, bullet)
	}
	for _, marks := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"„", "“"}, {"‘", "’"}, {"<", ">"}, {"`", "`"}, {`="`, `"`}} {
		if inner, ok := strings.CutPrefix(text, marks[0]); ok {
			return trimBlank(strings.TrimSuffix(strings.TrimRight(inner, ",;"), marks[1]))
		}
	}
	return trimBlank(text)
}

func trimBlank(text string) string {
	const endOfFile = 0x1a // DOS tools append it
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == endOfFile || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
	})
}

// isAddress reports whether text starts as a URL does, with or without a scheme.
func isAddress(text string) bool {
	return hasScheme(text) || hasCredentials(text) || startsWithHost(text) && !isFileName(text)
}

// hasScheme accepts any scheme, so that a mistyped one is reported and not passed over as a label.
func hasScheme(text string) bool {
	scheme, rest, ok := strings.Cut(text, ":")
	if !ok || scheme == "" || !consistsOf(scheme, isASCIILetter) {
		return false
	}
	return strings.HasPrefix(rest, "//") || strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")
}

// authority returns what stands between the scheme, if any, and the path.
func authority(text string) string {
	if hasScheme(text) {
		_, text, _ = strings.Cut(text, ":")
		text = strings.TrimLeft(text, `/\`)
	}
	text = strings.TrimPrefix(text, "//")
	if end := strings.IndexAny(text, `/\?#`); end >= 0 {
		return text[:end]
	}
	return text
}

// hasCredentials is false for e-mail addresses.
func hasCredentials(text string) bool {
	if !strings.Contains(text, "@") {
		return false
	}
	user, _, ok := strings.Cut(authority(text), "@")
	return ok && (hasScheme(text) || strings.Contains(user, ":") && !strings.HasPrefix(user, "mailto:") && !strings.Contains(user, " "))
}

// startsWithHost is stricter than a browser, which takes "Total" and "12.5" for hosts.
func startsWithHost(text string) bool {
	host := authority(text)
	if strings.HasPrefix(host, "[") {
		address, _, _ := strings.Cut(host[1:], "]")
		return isIP(address)
	}
	host, port, hasPort := strings.Cut(host, ":")
	if hasPort && (port == "" || !consistsOf(port, unicode.IsDigit)) || !consistsOf(host, isHostRune) {
		return false
	}
	host = strings.TrimSuffix(host, ".")
	dot := strings.LastIndexByte(host, '.')
	if last := host[dot+1:]; len(last) < 2 || unicode.IsDigit(rune(last[0])) {
		return isIP(host)
	}
	return dot > 0 || dot < 0 && (hasPort || strings.EqualFold(host, "localhost"))
}

// isFileName knows only endings that are no top-level domain.
func isFileName(text string) bool {
	switch strings.ToLower(path.Ext(text)) {
	case ".txt", ".csv", ".tsv", ".xls", ".xlsx", ".json", ".yaml", ".yml", ".xml", ".html", ".db":
		return authority(text) == text || !startsWithHost(text)
	}
	return false
}

func isIP(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

func isHostRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' || r == '_' || r == '.'
}

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func consistsOf(text string, allowed func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !allowed(r) })
}
