package fetch

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// minDistinctSecret is the length from which a secret is unlikely to turn up by
	// chance. Masking a password such as "html" would destroy every page's type and tags.
	minDistinctSecret = 8

	// maxEscapedBytes bounds the length of a character's escapes.
	maxEscapedBytes = 20
)

// secret is a string that a server was sent, and that must not be stored if it repeats it.
type secret struct {
	length    int
	spellings *regexp.Regexp
}

type secrets []secret

func newSecrets(values ...string) (s secrets) {
	for _, value := range slices.Compact(values) {
		if value != "" {
			inUTF16 := strings.Join(strings.Split(strings.ToValidUTF8(value, "\uFFFD"), ""), "\x00")
			s = append(s, secret{len(value), spellingsOf(value)}, secret{len(value), regexp.MustCompile(regexp.QuoteMeta(inUTF16))})
		}
	}
	return s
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
			pattern.WriteString(`(?:</?(?:span|wbr)[^<>]*>)*`)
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
	parts := []string{value}
	if name != "Cookie" {
		lastWord := value[strings.LastIndexByte(value, ' ')+1:] // as in "Token abc"
		return newSecrets(value, lastWord)
	}
	pairs := strings.Split(strings.Trim(value, "; "), ";")
	for _, pair := range pairs {
		key, cookie, _ := strings.Cut(strings.TrimSpace(pair), "=")
		cookie = strings.Trim(cookie, ` "`)
		switch {
		case len(cookie) < minDistinctSecret: // such as the 1 of consent=1, which is in most headers by chance
		case len(pairs) > 1 && isSetting(key, percentDecoded(cookie)):
			parts = append(parts, key+"="+cookie)
		default:
			parts = append(parts, cookie, percentDecoded(cookie))
		}
	}
	return newSecrets(parts...)
}

// isSetting reports whether a cookie is one such as theme=automatic or site=example.com, which comes along when
// a browser's cookies are copied. To mask its value alone would destroy that word in every page and link.
func isSetting(name, value string) bool {
	const word = `[A-Za-z][a-z]{0,13}`
	isPlainWords := regexp.MustCompile(`^` + word + `([ ./]` + word + `){0,2}$`).MatchString(value)
	namesLogin := regexp.MustCompile(`(?i)sess|id$|tok|auth|key|secret|pass|pwd|login|access|ticket|remember|[cx]srf`).MatchString(name)
	return isPlainWords && !namesLogin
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

// maskIn returns a text with a mask in place of each secret that is long enough to be told from chance.
func (s secrets) maskIn(text, mask string) string {
	for _, secret := range s {
		if secret.length >= minDistinctSecret {
			text = secret.spellings.ReplaceAllLiteralString(text, mask)
		}
	}
	return text
}

// dropFrom removes the header values that hold a secret. Those that steer the crawl are
// masked like a body, or a redirect that repeats the session's id would lead nowhere.
func (s secrets) dropFrom(header http.Header) {
	for _, secret := range s {
		for name, values := range header {
			if steersCrawl(name) {
				for i, value := range values {
					values[i] = secrets{secret}.maskIn(value, strings.Repeat("*", secret.length))
				}
				continue
			}
			header[name] = slices.DeleteFunc(values, secret.spellings.MatchString)
			if len(header[name]) == 0 {
				delete(header, name)
			}
		}
	}
}

func steersCrawl(header string) bool {
	switch header {
	case "Content-Type", "Location", "Retry-After", "Date", "Last-Modified", "X-Robots-Tag", "Link", "Refresh":
		return true
	}
	return false
}

// ReplaceSecrets masks the secrets of an address's site in a text that was read from its body.
func (f *Fetcher) ReplaceSecrets(address, text, mask string) string {
	u, err := url.Parse(address)
	if err != nil {
		return text
	}
	return f.sites.find(u).secrets.maskIn(text, mask)
}

// mask returns a reader that overwrites the secrets in another with asterisks.
func (s secrets) mask(from io.Reader) io.Reader {
	if len(s) == 0 {
		return from
	}
	m := &masker{from: from}
	for _, secret := range s {
		if secret.length >= minDistinctSecret {
			m.secrets = append(m.secrets, secret)
			m.overlap = max(m.overlap, secret.length*maxEscapedBytes)
		}
	}
	return m
}

// masker holds back the end of what it has read, where a secret may have begun.
type masker struct {
	from    io.Reader
	secrets secrets
	overlap int

	read []byte
	err  error
}

func (m *masker) Read(p []byte) (int, error) {
	if m.err == nil && len(m.read) <= m.overlap {
		m.fill()
	}
	ready := m.read
	if m.err == nil {
		ready = m.read[:len(m.read)-m.overlap]
	} else if len(ready) == 0 {
		return 0, m.err
	}
	n := copy(p, ready)
	m.read = m.read[n:]
	return n, nil
}

// fill reads well beyond the overlap, so that few bytes are searched twice.
func (m *masker) fill() {
	buffer := make([]byte, 4*m.overlap+bufferSize)
	filled := copy(buffer, m.read)
	for filled < len(buffer) && m.err == nil {
		var n int
		n, m.err = m.from.Read(buffer[filled:])
		filled += n
	}
	m.read = buffer[:filled]
	for _, secret := range m.secrets {
		for _, at := range secret.spellings.FindAllIndex(m.read, -1) {
			copy(m.read[at[0]:], strings.Repeat("*", at[1]-at[0]))
		}
	}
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
