package html

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// A format is a kind of body, as far as the filter cares.
type format uint8

const (
	formatOther format = iota
	formatHTML
	formatXHTML
	formatText
)

// sniffBytes is how much of a body decides its format.
const sniffBytes = 512

// IsDocument reports whether a body is HTML, XHTML or plain text, given its
// Content-Type and at least its first 512 bytes, if it has as many. A missing
// or malformed type is sniffed, and binary data is no document under any type.
func IsDocument(contentType string, prefix []byte) bool {
	return formatOf(contentType, prefix) != formatOther
}

func formatOf(contentType string, body []byte) format {
	prefix := body[:min(len(body), sniffBytes)]
	var declared format
	switch mediaType(contentType) {
	case "text/html":
		declared = formatHTML
	case "application/xhtml+xml":
		declared = formatXHTML
	case "text/plain":
		declared = formatText
	case "", "unknown/unknown", "application/unknown", "*/*":
		return sniffFormat(prefix)
	default:
		return formatOther
	}
	if isBinary(prefix) && !isUTF16(prefix, contentType) {
		return formatOther
	}
	return declared
}

// mediaType returns the lower-case type without parameters, or "" if it is
// malformed. mime.ParseMediaType refuses too much of what servers send.
func mediaType(contentType string) string {
	media := strings.TrimSpace(contentType)
	end := strings.IndexAny(media, ";, \t")
	if end >= 0 {
		media = media[:end]
	}
	kind, subtype, _ := strings.Cut(media, "/")
	if kind == "" || subtype == "" {
		return ""
	}
	return strings.ToLower(media)
}

func sniffFormat(prefix []byte) format {
	if isUTF16(prefix, "") {
		prefix = DecodeText(prefix, "")
	}
	prefix = bytes.TrimLeft(bytes.TrimPrefix(prefix, []byte(utf8BOM)), whiteSpace)
	switch mediaType(http.DetectContentType(prefix)) {
	case "text/html":
		return formatHTML
	case "text/xml":
		if bytes.Contains(prefix, []byte("<html")) || bytes.Contains(prefix, []byte("<!DOCTYPE html")) {
			return formatXHTML
		}
	case "text/plain":
		if len(prefix) > 1 && prefix[0] == '<' && lex.IsLetter(prefix[1]) { // net/http knows only a few tags
			return formatHTML
		}
		return formatText
	}
	return formatOther
}

// isBinary tolerates the stray control characters that real pages have.
func isBinary(prefix []byte) bool {
	if bytes.HasPrefix(prefix, []byte("%PDF-")) {
		return true
	}
	controls := 0
	for _, c := range prefix {
		const escape, backspace = '\x1b', '\b' // Logs and manual pages have them.
		isOfText := lex.IsSpace(c) || c == escape || c == backspace
		if c < ' ' && !isOfText {
			controls++
		}
	}
	return controls > 2 && controls > len(prefix)/32
}

const whiteSpace = " \t\n\f\r"
