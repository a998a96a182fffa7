package sitemap

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/tiercel-crawler/tiercel/internal/text/charset"
)

// declaredEncoding trusts the XML declaration over the header. For Latin-1 in the header, see decodeLatin1.
func declaredEncoding(start []byte, contentType string) encoding.Encoding {
	start = bytes.TrimSpace(start[len(leadingWarnings.Find(start)):])
	if bytes.HasPrefix(start, []byte("<?xml")) {
		declaration, _, _ := bytes.Cut(start, []byte(">"))
		if declared, ok := encodingNamed(parameter(string(declaration), "encoding")); ok {
			return declared
		}
	}
	served, ok := encodingNamed(parameter(contentType, "charset"))
	if !ok || isServedAsLatin1(contentType) {
		return encoding.Nop
	}
	return served
}

func isServedAsLatin1(contentType string) bool {
	served, _ := encodingNamed(parameter(contentType, "charset"))
	return served == charmap.Windows1252
}

// decodeLatin1 decodes the URLs that are not valid UTF-8. The header alone does not tell:
// Latin-1 is what servers say by default, also of the UTF-8 that the protocol requires.
func decodeLatin1(entries []Entry) {
	for i := range entries {
		entry := &entries[i]
		entry.URL = charset.String([]byte(entry.URL))
		for j, alternate := range entry.Alternates {
			entry.Alternates[j].URL = charset.String([]byte(alternate.URL))
		}
	}
}

func encodingNamed(label string) (named encoding.Encoding, ok bool) {
	named, err := htmlindex.Get(label)
	if err != nil {
		return nil, false
	}
	name, _ := htmlindex.Name(named)
	switch name {
	case "utf-8":
		return encoding.Nop, true // a decoder would replace the stray bytes in a URL
	case "utf-16le", "utf-16be", "replacement":
		return nil, false // Text that really is UTF-16 is recognised by its bytes, so this label is wrong.
	default:
		return named, true
	}
}

// parameter returns the value that follows name= in text, with or without quotes.
func parameter(text, name string) string {
	_, value, _ := strings.Cut(strings.ToLower(text), name)
	value = strings.TrimLeft(value, "= \t\"'")
	end := strings.IndexAny(value, " \t\"';?")
	if end >= 0 {
		return value[:end]
	}
	return value
}
