package weburl

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// hiddenEmailPath is where Cloudflare points the e-mail links that it hides from
// programs. A script restores them from the fragment, and the path itself is no page.
const hiddenEmailPath = "/cdn-cgi/l/email-protection"

// CutHiddenEmail reports whether a link, as written, is an e-mail address that
// Cloudflare has hidden. It returns the address too, if the link holds it.
func CutHiddenEmail(href string) (address string, found bool) {
	target, encoded, _ := strings.Cut(href, "#")
	if !strings.HasSuffix(target, hiddenEmailPath) {
		return "", false
	}
	address, _ = HiddenEmail(encoded)
	return address, true
}

// HiddenEmail decodes an address as Cloudflare hides it: in hex, each byte XORed with the first.
func HiddenEmail(encoded string) (address string, ok bool) {
	data, err := hex.DecodeString(encoded)
	if err != nil || len(data) < 2 {
		return "", false
	}
	for i := 1; i < len(data); i++ {
		data[i] ^= data[0]
	}
	if !utf8.Valid(data[1:]) {
		return "", false
	}
	return string(data[1:]), true
}
