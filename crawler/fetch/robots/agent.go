package robots

import "strings"

const (
	tokenLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
	digits       = "0123456789"
)

// Token returns the product token by which robots.txt addresses a user agent:
// "mybot" for both "mybot/1.0" and "Mozilla/5.0 (compatible; mybot/1.0)".
func Token(userAgent string) string {
	first := leading(strings.TrimSpace(userAgent), tokenLetters+digits)
	if !strings.EqualFold(first, "Mozilla") {
		return first
	}
	if _, rest, ok := strings.Cut(userAgent, "compatible;"); ok {
		token := leading(strings.TrimSpace(rest), tokenLetters+digits)
		if token != "" && token != "MSIE" {
			return token
		}
	}
	// A crawler may also add its name to all that a browser says.
	for word := range strings.FieldsFuncSeq(userAgent, func(r rune) bool { return strings.ContainsRune(" ;()", r) }) {
		token := leading(word, tokenLetters+digits)
		if token != "" && strings.HasPrefix(word[len(token):], "/") && !isBrowser(token) {
			return token
		}
	}
	return first
}

func isBrowser(token string) bool {
	switch strings.ToLower(token) {
	case "mozilla", "applewebkit", "gecko", "trident", "chrome", "chromium", "safari", "firefox", "edg", "opr", "version", "mobile", "build":
		return true
	}
	return false
}

// names reports whether the value of a User-agent line names the token. RFC 9309
// ends a token at a digit, but crawlers with digits in their names exist.
func names(value, token string) bool {
	return token != "" &&
		(strings.EqualFold(leading(value, tokenLetters), token) || strings.EqualFold(leading(value, tokenLetters+digits), token))
}

func namesEveryone(value string) bool {
	return value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t")
}

// leading returns the start of s that consists of the given characters.
func leading(s, characters string) string {
	return s[:len(s)-len(strings.TrimLeft(s, characters))]
}
