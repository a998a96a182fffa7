package fetch

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// maskIn returns a text with a mask in place of each secret.
func (s secrets) maskIn(text, mask string) string {
	for _, secret := range s {
		var masked strings.Builder
		done := 0
		for _, at := range secret.find([]byte(text)) {
			masked.WriteString(text[done:at[0]] + mask)
			done = at[1]
		}
		text = masked.String() + text[done:]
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
					values[i] = secrets{secret}.maskIn(value, strings.Repeat("*", len(secret.value)))
				}
				continue
			}
			header[name] = slices.DeleteFunc(values, func(value string) bool {
				return value == secret.value || len(secret.find([]byte(name+": "+value))) > 0
			})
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

// secretsByDomain gathers the secrets under each registrable domain, whose hosts may pass them on to one another.
// Other sites' answers are not searched, or a script there could test guesses by what gets masked.
func (all sites) secretsByDomain() map[string]secrets {
	byDomain := map[string]secrets{}
	for key, s := range all {
		domain := weburl.DomainOfHost(key.host)
		byDomain[domain] = byDomain[domain].with(s.secrets)
	}
	for _, list := range byDomain { // a short secret may be part of a longer one
		slices.SortFunc(list, func(a, b secret) int { return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.value, b.value)) })
	}
	return byDomain
}

// secretsOf returns those that an address's answer may repeat. A name that is a folder of the address is
// none: the user has put it into a seed, and to mask it would break all of that folder's links.
func (f *Fetcher) secretsOf(address string) secrets {
	if len(f.secrets) == 0 {
		return nil
	}
	path, _, _ := strings.Cut(weburl.RequestURI(address), "?")
	folders := strings.Split(path, "/")
	return slices.DeleteFunc(slices.Clone(f.secrets[weburl.Domain(address)]), func(s secret) bool {
		return s.mayBeName && slices.Contains(folders, s.value)
	})
}

// HasSecrets reports whether an address's answer may repeat any.
func (f *Fetcher) HasSecrets(address string) bool { return len(f.secretsOf(address)) > 0 }

// ReplaceSecrets masks the secrets of an address's site in a text that was read from its body.
func (f *Fetcher) ReplaceSecrets(address, text, mask string) string {
	return f.secretsOf(address).maskIn(text, mask)
}

// FindsSecret reports whether a secret of an address's site is in what can be read of a part of its body.
func (f *Fetcher) FindsSecret(address string, part io.Reader) bool {
	m := newMasker(f.secretsOf(address), part)
	_, _ = io.Copy(io.Discard, m)
	return m.hasMasked
}

// mask returns a reader that overwrites the secrets in another with asterisks.
func (s secrets) mask(from io.Reader) io.Reader {
	if len(s) == 0 {
		return from
	}
	return newMasker(s, from)
}

func newMasker(s secrets, from io.Reader) *masker {
	m := &masker{from: from, secrets: s}
	for _, secret := range s {
		m.overlap = max(m.overlap, maxLabelBytes+len(secret.value)*maxEscapedBytes)
	}
	return m
}

// masker holds back the end of what it has read, where a secret may have begun.
type masker struct {
	from    io.Reader
	secrets secrets
	overlap int

	read      []byte
	err       error
	hasMasked bool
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
		for _, at := range secret.find(m.read) {
			if !secret.isDistinct && at[1] == len(m.read) && m.err == nil {
				continue // it may be the start of a longer word, which the next search sees
			}
			copy(m.read[at[0]:], strings.Repeat("*", at[1]-at[0]))
			m.hasMasked = true
		}
	}
}
