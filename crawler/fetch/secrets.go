package fetch

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// minDistinctSecret is the length from which any secret is unlikely to turn up by chance,
	// and minMixedSecret that for one that is no word or number, such as "s3cr3t".
	minDistinctSecret, minMixedSecret = 8, 6

	// maxEscapedBytes bounds the length of a character's escapes, and maxLabelBytes that of a label.
	maxEscapedBytes, maxLabelBytes = 20, 120

	// secretWords are what any secret may be called where a site repeats it.
	secretWords = `pass(?:wor[dt]|wd|phrase|code|e)?|pwd?|token|secret|key`
	// secretCookie matches the name of a cookie that surely holds a login.
	secretCookie = `sess|sid$|tok|auth$|secret|pass|pwd`
)

// secret is a string that a server was sent, and that must not be stored if it repeats it.
type secret struct {
	value     string
	spellings *regexp.Regexp
	// A secret that is not distinct counts only after its label. To mask a password
	// such as "html" everywhere would destroy every page's type, tags and words.
	isDistinct bool
	label      *regexp.Regexp
	// mayBeName marks one of several cookies that is not named like a login. It may name a workspace or the like.
	mayBeName bool
}

type secrets []secret

// newSecrets takes the name that the values go by: that of their user, header or cookie.
func newSecrets(name string, values ...string) (s secrets) {
	label := labelOf(name)
	for _, value := range slices.Compact(values) {
		if value == "" {
			continue
		}
		s = append(s, secret{value: value, spellings: spellingsOf(value), isDistinct: isDistinct(value), label: label})
		if isDistinct(value) {
			inUTF16 := strings.Join(strings.Split(strings.ToValidUTF8(value, "\uFFFD"), ""), "\x00")
			s = append(s, secret{value: value, spellings: regexp.MustCompile(regexp.QuoteMeta(inUTF16)), isDistinct: true, label: label})
		}
	}
	return s
}

func isDistinct(value string) bool {
	if len(value) >= minDistinctSecret {
		return !regexp.MustCompile(`(?i)^(?:` + secretWords + `)$`).MatchString(value)
	}
	isWordOrNumber := regexp.MustCompile(`^(?:\pL[\p{Ll}' .-]*|[\p{Lu}\p{Lo}]+|[\d.,:/ -]+)$`).MatchString(value)
	return len(value) >= minMixedSecret && !isWordOrNumber
}

// labelOf matches the end of a text that announces a secret: "me:", `"password": "`, "<th>X-Key</th><td>" or "the token is ".
func labelOf(name string) *regexp.Regexp {
	const (
		filler    = `(?:[\s"'\x60\\*\]>]|&#?\w+;|%2[027]|<[^<>]*>|\bvalue\b)*`
		separator = `(?:[:=|\t]|%(?:25)?3[ad]|>| is )`
	)
	names := secretWords
	if name != "" {
		names += "|" + strings.ReplaceAll(regexp.QuoteMeta(name), "-", "[-_]")
	}
	return regexp.MustCompile(`(?i)(?:` + names + `)` + filler + `(?:` + separator + `|</t[dh]>|</dt>)` + filler + `$`)
}

// on returns the secrets of a login to a host. One that is part of the host's name is in all its links.
func (s secrets) on(host string) secrets {
	s = slices.Clone(s)
	for i := range s {
		s[i].isDistinct = s[i].isDistinct && !strings.Contains(strings.ToLower(host), strings.ToLower(s[i].value))
	}
	return s
}

// find returns the start and the end of each place where a text repeats the secret.
func (s secret) find(text []byte) [][]int {
	places := s.spellings.FindAllIndex(text, -1)
	if s.isDistinct {
		return places
	}
	return slices.DeleteFunc(places, func(at []int) bool {
		next, _ := utf8.DecodeRune(text[at[1]:])
		startsLongerWord := unicode.IsLetter(next) || unicode.IsDigit(next)
		return startsLongerWord || !s.label.Match(text[max(at[0]-maxLabelBytes, 0):at[0]])
	})
}

// spellingsOf matches a value with any of its characters escaped, but for ASCII's letters and digits.
// There may be tags beside those characters, where highlighted code and <wbr> split a token.
func spellingsOf(value string) *regexp.Regexp {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	var pattern strings.Builder
	wasPlain := true
	for i, c := range value {
		isPlain := strings.ContainsRune(plain, c)
		isInWord := wasPlain && isPlain
		if i > 0 && !isInWord {
			pattern.WriteString(`(?:</?(?:span|wbr|b|i|em|strong|mark)\b[^<>]*>)*`)
		}
		wasPlain = isPlain
		if isPlain {
			pattern.WriteRune(c)
		} else {
			fmt.Fprintf(&pattern, `(?:(?i:%s)|\\{0,3}%s)`, strings.Join(escapesOf(c), "|"), regexp.QuoteMeta(string(c)))
		}
	}
	return regexp.MustCompile(pattern.String())
}

// escapesOf returns patterns for a character as URLs, HTML, JSON and JavaScript escape it, once or twice.
func escapesOf(c rune) []string {
	var inURL, inJSON string
	for _, b := range []byte(string(c)) {
		inURL += fmt.Sprintf(`%%(?:25)?%02x`, b)
	}
	for _, unit := range utf16.Encode([]rune{c}) {
		inJSON += fmt.Sprintf(`\\{1,2}u%04x`, unit)
	}
	entity := fmt.Sprintf(`#0{0,3}%d|#x0{0,3}%x`, c, c)
	names := map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos", '+': "plus", '/': "sol", '=': "equals"}
	if name, ok := names[c]; ok {
		entity += "|" + name
	}
	escapes := []string{inURL, inJSON, fmt.Sprintf(`\\x%02x`, c), `&(?:amp;)?(?:` + entity + `);`}
	if c == ' ' {
		escapes = append(escapes, `\+`)
	}
	return escapes
}

// headerSecrets returns the parts of a secret header that may come back alone.
func headerSecrets(name, value string) secrets {
	if name != "Cookie" {
		lastWord := value[strings.LastIndexByte(value, ' ')+1:] // as in "Token abc"
		return newSecrets(name, value, lastWord)
	}
	found := newSecrets(name, value)
	pairs := strings.Split(strings.Trim(value, "; "), ";")
	for _, pair := range pairs {
		key, cookie, _ := strings.Cut(strings.TrimSpace(pair), "=")
		cookie = strings.Trim(cookie, ` "`)
		switch {
		case len(cookie) < minDistinctSecret && !isShortSecret(key, cookie):
		case len(pairs) > 1 && isSetting(key, percentDecoded(cookie)):
			found = found.with(newSecrets(name, key+"="+cookie))
		default:
			for _, s := range newSecrets(key, cookie, percentDecoded(cookie)) {
				s.mayBeName = len(pairs) > 1 && !mayNameLogin(key)
				found = append(found, s)
			}
		}
	}
	return found
}

// isSetting reports whether a cookie is one such as theme=automatic or last=/docs/setup.html, which comes along when
// a browser's cookies are copied. To mask its value alone would destroy that word in every page and link.
func isSetting(name, value string) bool {
	const (
		word = `[A-Za-z][a-z]{0,13}`
		part = `(` + word + `\d?|\d{1,5})`
	)
	isPlainAddress := regexp.MustCompile(`^(https?:/)?/` + word + `\d?([/.:_-]` + part + `)*/?$`).MatchString(value)
	isSurelyLogin := regexp.MustCompile(`(?i)` + secretCookie).MatchString(name)
	isPlainWords := regexp.MustCompile(`^` + word + `([ ./]` + word + `){0,2}$`).MatchString(value)
	return (isPlainAddress && !isSurelyLogin) || (isPlainWords && !mayNameLogin(name))
}

func mayNameLogin(cookie string) bool {
	return regexp.MustCompile(`(?i)` + secretCookie + `|id$|auth|jwt|key|login|access|ticket|remember|[cx]srf`).MatchString(cookie)
}

// isShortSecret tells sid=48213 from store_id=1001, lang=en and auth=true, which are in links and texts too.
func isShortSecret(name, value string) bool {
	const minBytes = 4
	isFlag := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	return len(value) >= minBytes && !isFlag && regexp.MustCompile(`(?i)`+secretCookie).MatchString(name)
}

// percentDecoded returns a cookie's value as most frameworks hand it to an application.
func percentDecoded(value string) string {
	decoded, err := url.PathUnescape(value)
	if err != nil || !utf8.ValidString(decoded) || len(decoded) < minDistinctSecret {
		return value
	}
	return decoded
}

func (s secrets) with(more secrets) secrets {
	return append(slices.Clip(s), more...)
}

func readSecret(variable string, lookupEnv func(string) (string, bool)) (string, error) {
	value, ok := lookupEnv(variable)
	if !ok {
		return "", fmt.Errorf("the environment variable %s is not set", variable)
	}
	// A value that was read from a file often keeps its line ending.
	value = strings.TrimRight(value, "\r\n")
	if value == "" {
		return "", fmt.Errorf("the environment variable %s is empty", variable)
	}
	return value, nil
}

func basicCredentials(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}
