package seeds

import (
	"net/netip"
	"path"
	"slices"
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

// trimListMarks removes the commas and semicolons that are left after a URL when a list is cut into lines.
func trimListMarks(text string) string { return strings.TrimRight(trimBlank(text), ",; \t") }

func trimBlank(text string) string {
	const endOfFile = 0x1a // DOS tools append it
	return strings.TrimFunc(text, func(r rune) bool {
		isInvisible := r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
		return unicode.IsSpace(r) || r == endOfFile || isInvisible
	})
}

// isAddress reports whether text starts as a URL does, with or without a scheme.
func isAddress(text string) bool {
	if hasScheme(text) || hasCredentials(text) {
		return true
	}
	return startsWithHost(text) && !isFileName(text)
}

// mentionsAddress reports whether a word of some text is an address, or a mistyped one such as htp:/example.com.
func mentionsAddress(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return isAddress(clean(word)) || strings.Contains(word, ":/") || strings.Contains(word, "//")
	})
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
	end := strings.IndexAny(text, `/\?#`)
	if end >= 0 {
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
	hasPassword := strings.Contains(user, ":") && !strings.HasPrefix(user, "mailto:") && !strings.Contains(user, " ")
	return ok && (hasScheme(text) || hasPassword)
}

// startsWithHost is stricter than a browser, which takes "Total" and "12.5" for hosts.
func startsWithHost(text string) bool {
	host := authority(text)
	if strings.HasPrefix(host, "[") {
		address, _, _ := strings.Cut(host[1:], "]")
		return isIP(address)
	}
	host, port, hasPort := strings.Cut(host, ":")
	badPort := hasPort && (port == "" || !consistsOf(port, unicode.IsDigit))
	if badPort || !consistsOf(host, isHostRune) {
		return false
	}
	host = strings.TrimSuffix(host, ".")
	dot := strings.LastIndexByte(host, '.')
	last := host[dot+1:]
	if len(last) < 2 || unicode.IsDigit(rune(last[0])) {
		return isIP(host)
	}
	if dot < 0 {
		return hasPort || strings.EqualFold(host, "localhost")
	}
	return dot > 0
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
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune("-_.", r)
}

func isASCIILetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }

func consistsOf(text string, allowed func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !allowed(r) })
}
