// Package charset turns seed lists, config files and sitemaps into UTF-8.
// Web pages follow the HTML standard's rules instead, in package html.
package charset

import (
	"unicode/utf8"

	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/lookup"
	"github.com/wlynxg/chardet/probe"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoder returns the decoder of a file that starts with head. It recognises a
// byte order mark, and UTF-16 and UTF-32 without one. Any other file is taken to
// be in the given encoding.
func Decoder(head []byte, otherwise encoding.Encoding) transform.Transformer {
	// The library's full detector also guesses among legacy encodings, and a few
	// accents are too little evidence for that: a wrong guess would alter a URL.
	detector := probe.NewUTF1632Probe()
	detector.ExpectedRatio = 0.5 // the share of Latin characters, which labels in other scripts lower
	if detector.Feed(head) == consts.FoundItProbingState {
		wide, _ := lookup.LookupEncoding(detector.CharSetName())
		if wide != nil {
			return transform.Chain(wide.NewDecoder(), unicode.UTF8BOM.NewDecoder())
		}
	}
	return unicode.BOMOverride(otherwise.NewDecoder())
}

// String returns text that is in UTF-8 or else in Windows-1252, as Excel saves it.
//
// No library's detector does this for a list of URLs. That of x/net reads only the first
// 1,024 bytes, and those of Mozilla and ICU may take one accent for another alphabet.
func String(text []byte) string {
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // every byte has a meaning
	}
	return string(text)
}
