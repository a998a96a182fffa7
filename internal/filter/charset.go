package filter

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

const (
	utf8BOM    = "\xef\xbb\xbf"
	utf16LEBOM = "\xff\xfe"
	utf16BEBOM = "\xfe\xff"

	// prescanBytes is how far to look for a meta charset. The standard asks for
	// 1,024 bytes, but browsers also obey one that comes later.
	prescanBytes = 64 << 10
)

// decode returns body as valid UTF-8; that may be body itself.
func decode(body []byte, contentType string, kind format) []byte {
	enc, bomLength := encodingFromBOM(body)
	body = body[bomLength:]
	if enc == nil {
		enc = encodingNamed(parameter(contentType, "charset"))
	}
	if enc == nil && kind != formatText {
		enc = encodingFromMarkup(body[:min(len(body), prescanBytes)])
	}
	if (enc == nil || enc == unicode.UTF8) && utf8.Valid(body) {
		return body
	}
	if enc == nil {
		enc = charmap.Windows1252
	}
	decoded, _ := enc.NewDecoder().Bytes(body) // decoders replace what they cannot read
	return decoded
}

func isUTF16(prefix []byte, contentType string) bool {
	enc, _ := encodingFromBOM(prefix)
	if enc == nil {
		enc = encodingNamed(parameter(contentType, "charset"))
	}
	return strings.HasPrefix(nameOf(enc), "utf-16")
}

func encodingFromBOM(body []byte) (enc encoding.Encoding, length int) {
	switch {
	case bytes.HasPrefix(body, []byte(utf8BOM)):
		return unicode.UTF8, len(utf8BOM)
	case bytes.HasPrefix(body, []byte(utf16LEBOM)):
		return encodingNamed("utf-16le"), len(utf16LEBOM)
	case bytes.HasPrefix(body, []byte(utf16BEBOM)):
		return encodingNamed("utf-16be"), len(utf16BEBOM)
	}
	return nil, 0
}

// encodingFromMarkup reads a meta tag or else the XML declaration.
func encodingFromMarkup(prefix []byte) encoding.Encoding {
	enc := encodingFromMeta(prefix)
	if enc == nil && bytes.HasPrefix(prefix, []byte("<?xml")) {
		declaration, _, _ := bytes.Cut(prefix, []byte(">"))
		enc = encodingNamed(parameter(string(declaration), "encoding"))
	}
	switch nameOf(enc) {
	case "utf-16le", "utf-16be": // untrue, as it was just read as ASCII
		return unicode.UTF8
	case "x-user-defined":
		return charmap.Windows1252
	}
	return enc
}

func encodingFromMeta(prefix []byte) encoding.Encoding {
	var l lex.Lexer
	l.Reset(prefix)
	for kind := l.Next(); kind != lex.EOF; kind = l.Next() {
		if kind != lex.StartTag {
			continue
		}
		switch tag := l.Tag(); {
		case tag == atom.Meta:
			if enc := encodingNamed(metaCharset(&l)); enc != nil {
				return enc
			}
		case tag == atom.Body && l.Offset() > 1024:
			return nil
		case lex.HoldsRawText(tag) && !l.SelfClosing():
			l.RawText(tag)
		}
	}
	return nil
}

func metaCharset(l *lex.Lexer) string {
	if label, found := l.Attr("charset"); found {
		return string(label)
	}
	if equiv, _ := l.Attr("http-equiv"); lex.EqualFold(equiv, "content-type") {
		content, _ := l.Attr("content")
		return parameter(string(content), "charset")
	}
	return ""
}

// parameter returns the value in name=value, however it is quoted and spaced.
func parameter(s, name string) string {
	_, value, _ := strings.Cut(strings.ToLower(s), name)
	value = strings.TrimLeft(value, whiteSpace+`="'`)
	if end := strings.IndexAny(value, whiteSpace+`;,"'`); end >= 0 {
		return value[:end]
	}
	return value
}

// encodingNamed returns nil for a label that the Encoding standard lacks, or
// that it maps to an encoding which would turn the page into one U+FFFD.
func encodingNamed(label string) encoding.Encoding {
	enc, err := htmlindex.Get(label)
	if err != nil || enc == encoding.Replacement {
		return nil
	}
	return enc
}

func nameOf(enc encoding.Encoding) string {
	name, _ := htmlindex.Name(enc) // empty for nil
	return name
}
