package filter

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

// sniffBytes is how much of a body tells text from binary data, as in browsers.
const sniffBytes = 512

const pdfSignature = "%PDF-"

// isPDF lets a file that is called a PDF start late, as viewers do. A page may mention the signature.
func isPDF(prefix []byte, declared Format) bool {
	const latestStart = 1024
	start := prefix[:min(len(prefix), latestStart)]
	if declared == PDF {
		return bytes.Contains(start, []byte(pdfSignature))
	}
	return hasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), pdfSignature)
}

// isOffice looks at the name of a ZIP archive's first entry, so that other archives are not downloaded.
func isOffice(prefix []byte, declared Format) bool {
	const nameOffset = 30
	if !hasPrefix(prefix, "PK\x03\x04") || len(prefix) < nameOffset {
		return false
	}
	name := prefix[nameOffset:]
	isMicrosofts := hasPrefix(name, "[Content_Types].xml", "_rels/", "docProps/", "customXml/", "word/", "ppt/", "xl/")
	isODT := hasPrefix(name, "mimetype") && bytes.Contains(prefix, []byte(odtType))
	return declared == Office || isMicrosofts || isODT
}

// isText tolerates the stray control characters that real pages have.
func (r Response) isText() bool {
	const ofText = "\t\n\f\r\x1b\b" // Logs and manual pages have escapes and backspaces.
	start := r.Body[:min(len(r.Body), sniffBytes)]
	controls := 0
	for _, c := range start {
		if c < ' ' && strings.IndexByte(ofText, c) < 0 {
			controls++
		}
	}
	if controls <= max(2, len(start)/32) {
		return true
	}
	_, name, certain := charset.DetermineEncoding(start, r.contentType())
	return certain && strings.HasPrefix(name, "utf-16")
}

// textStart returns the start of a text in lower case, from its first visible character.
func (r Response) textStart() []byte {
	return bytes.ToLower(bytes.TrimSpace(html.DecodeText(r.prefix(), r.typedAs(plainType))))
}

// isWholePage does not accept just any tag, since Markdown may start with one too.
func (r Response) isWholePage() bool { return hasPrefix(r.textStart(), "<!doctype html", "<html") }

func (r Response) isImage() bool {
	return strings.HasPrefix(http.DetectContentType(r.prefix()), "image/")
}

// sniffPage returns the type of page that a body without a type is, or "".
func (r Response) sniffPage() string {
	start := r.textStart()
	switch httpheader.MediaType(http.DetectContentType(r.prefix())) {
	case htmlType:
		return htmlType
	case plainType, "text/xml":
	default:
		return ""
	}
	isTag := len(start) > 1 && start[0] == '<' && unicode.IsLetter(rune(start[1])) // net/http knows only a few
	switch {
	case isTag, hasPrefix(start, "<!doctype html", "<!--"):
		return htmlType
	case !hasPrefix(start, "<?xml"):
		return plainType
	case bytes.Contains(start[:min(len(start), sniffBytes)], []byte("<html")), bytes.Contains(start, []byte("<!doctype html")):
		return xhtmlType
	}
	return ""
}

func (r Response) sniffData() Format {
	start := r.textStart()
	switch {
	case hasPrefix(start, "{", "["):
		return JSON
	case hasPrefix(start, "<?xml"):
		return XML
	}
	return Unsupported
}

func hasPrefix(text []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
}
