package outage

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/text/writing"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	// signatureWords is how much of a text is compared. A notice says what it has to say early.
	signatureWords = 400
	// Two texts are one notice if each has at most this many pairs of words of its
	// own, and twice as many in common. That leaves room for a few ids and names.
	maxOwnPairs = 10
)

// signature is a sorted set of hashes that stands for a text or a redirect target.
type signature []uint32

// textSignature hashes each pair of neighbouring words. It leaves out what a
// holding page may vary: the words of the page's URL, and words with digits.
func textSignature(text, pageURL string) signature {
	quoted := words(unescape(pageURL))
	var (
		hashes   signature
		previous string
	)
	for _, word := range words(text) {
		if !strings.ContainsFunc(word, unicode.IsDigit) && !slices.Contains(quoted, word) {
			hashes, previous = append(hashes, uint32(xxh3.HashString(previous+" "+word))), word
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// exactSignature stands for a text that resembles no other, not even one with other figures.
func exactSignature(text string) signature { return signature{uint32(xxh3.HashString(text))} }

// words returns the first words of a text in lower case. In scripts without
// spaces, each character counts as one.
func words(text string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) }) {
		start := 0
		for i, r := range word {
			if len(found) >= signatureWords {
				return found
			}
			if writing.IsUnspaced(r) {
				if start < i {
					found = append(found, strings.ToLower(word[start:i]))
				}
				found, start = append(found, string(r)), i+len(string(r))
			}
		}
		if start < len(word) {
			found = append(found, strings.ToLower(word[start:]))
		}
	}
	return found
}

// targetSignature hashes the place that a redirect leads to. A login page is one
// place whatever its URL says of the way back, and so is another site that a
// temporary redirect leads to. Pages that redirect to themselves all lead nowhere.
func targetSignature(from, target string, permanent bool) signature {
	path := weburl.Path(from)
	switch signIn := signInPage(target); {
	case target == from:
		target = ""
	case signIn != "" && signInPage(from) == "":
		target = signIn
	case !permanent && weburl.Site(target) != weburl.Site(from):
		target = weburl.Site(target)
	case !permanent, strings.Contains(unescape(weburl.Query(target)), unescape(path)) && weburl.Path(target) != path:
		target = weburl.Origin(target) + weburl.Path(target)
	}
	return exactSignature(target)
}

// signInPage returns a URL up to the part of its path that names a login, or "" if none does.
func signInPage(u string) string {
	segments := strings.Split(weburl.Path(u), "/")
	for i, segment := range segments {
		switch name, _, _ := strings.Cut(strings.ToLower(segment), "."); name {
		case "login", "log-in", "logon", "signin", "sign-in", "sign_in", "wp-login", "sso", "authorize":
			return weburl.Origin(u) + strings.Join(segments[:i+1], "/")
		}
	}
	return ""
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func (s signature) resembles(other signature) bool {
	common := 0
	for i, j := 0, 0; i < len(s) && j < len(other); {
		switch {
		case s[i] < other[j]:
			i++
		case s[i] > other[j]:
			j++
		default:
			common, i, j = common+1, i+1, j+1
		}
	}
	own := max(len(s), len(other)) - common
	return own <= maxOwnPairs && 2*own <= common
}
