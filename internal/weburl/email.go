package weburl

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// HiddenEmailPath is where Cloudflare points the e-mail links that it hides from
// programs. A script restores them from the fragment, and the path itself is no page.
const HiddenEmailPath = "/cdn-cgi/l/email-protection"

// CutHiddenEmail reports whether a link, as written, is an e-mail address that
// Cloudflare has hidden. It returns the address too, if the link holds it.
func CutHiddenEmail(href string) (address string, found bool) {
	target, encoded, _ := strings.Cut(href, "#")
	if !strings.HasSuffix(target, HiddenEmailPath) {
		return "", false
	}
	return decodeEmail(encoded), true
}

// decodeEmail reads an address in hex, with each byte XORed with the first. It returns "" for anything else.
func decodeEmail(encoded string) string {
	data, err := hex.DecodeString(encoded)
	if err != nil || len(data) < 2 {
		return ""
	}
	for i := 1; i < len(data); i++ {
		data[i] ^= data[0]
	}
	if !utf8.Valid(data[1:]) {
		return ""
	}
	return string(data[1:])
}
