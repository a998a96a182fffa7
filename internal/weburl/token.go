package weburl

import (
	"slices"
	"strings"
)

// Target returns what a link or image points to, in a form that stays the same
// while the page is only served again: without tokens, and from the path on if
// it is on the page's own origin. It returns "" for a jump within the page, a
// script and embedded data. Unlike the result of Resolve, it is not for fetching.
func (b *Base) Target(href string) string {
	u, err := b.Resolve(href)
	if err != nil {
		scheme, _, _ := strings.Cut(href, ":")
		if strings.EqualFold(scheme, "javascript") || strings.EqualFold(scheme, "data") || strings.EqualFold(scheme, "blob") {
			return ""
		}
		return href[:min(len(href), MaxLength)]
	}
	_, fragment, hasFragment := strings.Cut(href, "#")
	if hasFragment && u == b.url {
		return ""
	}
	u = withoutTokens(u)
	if Origin(u) == b.origin {
		u = RequestURI(u)
	}
	if fragment != "" && len(fragment) < MaxLength {
		return u + "#" + fragment
	}
	return u
}

// withoutTokens removes the query parameters that track a visitor, name a
// session, sign a URL, limit its life or get it past a cache.
func withoutTokens(u string) string {
	if Query(u) == "" {
		return u
	}
	isFile := isFileExtension(Extension(u))
	isSigned := false
	for name := range Params(u) {
		isSigned = isSigned || isSignature(strings.ToLower(name))
	}
	return withoutPairs(u, func(name, value string) bool {
		name = strings.ToLower(name)
		bustsCache, signs := isFile && isVersion(name, value), isSigned && isPartOfSignature(name)
		return bustsCache || signs || isToken(name, value)
	})
}

func isSignature(name string) bool {
	return isOneOf(name, "sig sign hmac md5 oh") || strings.Contains(name, "signature")
}

// isPartOfSignature covers the short names that Azure, Facebook and nginx give to a signed URL's terms.
func isPartOfSignature(name string) bool {
	return isOneOf(name, "e se st sp sv sr si spr srt ss skoid sktid skt ske sks skv oe policy")
}

// isToken covers the parameters that are tokens on any URL.
func isToken(name, value string) bool {
	switch {
	case isOneOf(name, "ref_ ref_src trk trackingid tracking_id spm"),
		slices.ContainsFunc([]string{"utm_", "x-amz-", "x-goog-", "x-oss-", "_nc_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return true
	case isWord(value):
		return false
	case isOneOf(name, "sid session tokenid token_id"):
		return !isNumber(value) || len(value) > 8 // a short number may choose a story, or a conference's session
	case isOneOf(name, "t v r s ver version time rev h hash"):
		return isUnixTime(value)
	case value == "" && isUnixTime(name), isSignature(name):
		return true
	}
	return isOneOf(name, "_ _t _ts _v dpl ts timestamp cb bust rand rnd random exp auth auth_key itok hdnts hdnea jwt key-pair-id "+
		"awsaccesskeyid googleaccessid sesskey") ||
		containsOneOf(name, "token nonce csrf xsrf sessid sessionid session_id expire expiry cachebust cache_bust cache-bust nocache")
}

// isWord accepts a symbol such as BTC, or a short word. No machine makes those up, so
// they choose the content whatever their parameter is called, as in sign=aries.
func isWord(value string) bool {
	const capitals, small, hex = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", "abcdefABCDEF"
	if strings.Trim(value, hex) == "" {
		return false
	}
	isSymbol := len(value) <= 6 && strings.Trim(value, capitals) == ""
	hasWordLength := len(value) >= 4 && len(value) <= 10
	isShortWord := hasWordLength && strings.Trim(strings.ToLower(value[:1])+value[1:], small) == ""
	return isSymbol || isShortWord
}

// isVersion covers the parameters that only get a file past a cache. On a page
// they may choose the content, as v does a video and t a forum's topic.
func isVersion(name, value string) bool {
	isBareStamp := value == "" && strings.ContainsAny(name, "0123456789") // as in logo.png?1700000000
	return isBareStamp || isOneOf(name, "v ver version t time rev hash h m mtime cache updated s")
}

func isFileExtension(extension string) bool {
	return isOneOf(extension, "png jpg jpeg gif webp avif svg ico css js pdf zip gz mp3 mp4 webm doc docx xls xlsx ppt pptx csv txt")
}

// isUnixTime accepts the seconds or milliseconds of a time from 2001 to 2033.
func isUnixTime(value string) bool {
	hasLength := len(value) == 10 || len(value) == 13
	return hasLength && value[0] == '1' && isNumber(value)
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isOneOf reports whether a word is in a list that spaces separate.
func isOneOf(word, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if word == listed {
			return true
		}
	}
	return false
}

func containsOneOf(s, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if strings.Contains(s, listed) {
			return true
		}
	}
	return false
}
