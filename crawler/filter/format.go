package filter

import (
	"bytes"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

// A Format is a kind of body, and decides which reader gets it.
type Format uint8

// The formats.
const (
	Unsupported Format = iota
	Page               // HTML or plain text
	PDF
	Office // DOCX, PPTX, XLSX or ODT
	Markdown
	JSON
	XML
	CSV
)

// PrefixBytes is how much of a body decides its format.
const PrefixBytes = 4 << 10

// A Response is a body with what is known of it.
type Response struct {
	URL    string
	Header http.Header
	// Body must be whole for Read. For all else, its first PrefixBytes are enough.
	Body []byte
}

func (r Response) contentType() string { return r.Header.Get("Content-Type") }

func (r Response) prefix() []byte { return r.Body[:min(len(r.Body), PrefixBytes)] }

func (r Response) mediaType() string { return httpheader.MediaType(r.contentType()) }

// Name returns the name under which a browser would save the body.
func (r Response) Name() string {
	if disposition := r.Header.Get("Content-Disposition"); disposition != "" {
		if _, params, _ := mime.ParseMediaType(disposition); params["filename"] != "" {
			return path.Base(params["filename"])
		}
	}
	address, _, _ := strings.Cut(r.URL, "?")
	name := path.Base(address)
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}

// Format decides by the content where that leaves no doubt, else by the
// Content-Type, and by the name where the type is vague.
func (r Response) Format() Format {
	prefix, media := r.prefix(), r.mediaType()
	declared, isVague := formatOfType(media), isVagueType(media)
	if isVague {
		declared = formatOfName(r.Name())
	}
	switch {
	case isPDF(prefix, declared):
		return PDF
	case isOffice(prefix, declared):
		return Office
	case declared == PDF || declared == Office:
		return r.formatOfImpostor(declared)
	case declared == Unsupported || !html.IsDocument(r.asText(), prefix):
	case r.isHTML(): // such as a site's page for every address that it lacks
		return Page
	default:
		return declared
	}
	switch {
	case html.IsDocument(r.contentType(), prefix):
		return Page
	case isVague:
		return r.sniffData()
	}
	return Unsupported
}

// formatOfImpostor handles what is called a PDF or an office file and does not start like one.
func (r Response) formatOfImpostor(declared Format) Format {
	if r.isHTML() || r.mediaType() == "text/plain" && html.IsDocument(r.contentType(), r.prefix()) {
		return Page
	}
	if sniffed := http.DetectContentType(r.prefix()); strings.HasPrefix(sniffed, "image/") {
		return Unsupported
	}
	return declared // its reader says that it is damaged
}

// asText returns the Content-Type as if it said plain text.
func (r Response) asText() string {
	_, params, _ := strings.Cut(r.contentType(), ";")
	return "text/plain;" + params
}

func (r Response) textPrefix() []byte {
	return bytes.ToLower(bytes.TrimSpace(html.DecodeText(r.prefix(), r.asText())))
}

// isHTML accepts only whole pages, since Markdown may start with a tag too.
func (r Response) isHTML() bool {
	text := r.textPrefix()
	return bytes.HasPrefix(text, []byte("<!doctype html")) || bytes.HasPrefix(text, []byte("<html"))
}

func (r Response) sniffData() Format {
	switch text := r.textPrefix(); {
	case !html.IsDocument(r.asText(), r.prefix()):
	case bytes.HasPrefix(text, []byte("{")), bytes.HasPrefix(text, []byte("[")):
		return JSON
	case bytes.HasPrefix(text, []byte("<?xml")):
		return XML
	}
	return Unsupported
}

// IsOnlyForSeeds reports whether the body is data, which is a document only if
// the user asked for it. What is served as plain text is one in any case.
func (r Response) IsOnlyForSeeds() bool {
	format := r.Format()
	return (format == JSON || format == XML || format == CSV) && !html.IsDocument(r.contentType(), r.prefix())
}

// IsLLMsTxt reports whether the body is a site's list of pages for language models.
func (r Response) IsLLMsTxt() bool {
	return strings.EqualFold(r.Name(), "llms.txt") && r.Format() == Markdown
}

func isVagueType(media string) bool {
	switch media {
	case "", "text/plain", "*/*", "unknown/unknown", "application/unknown", "application/octet-stream", "binary/octet-stream",
		"application/binary", "application/download", "application/x-download", "application/force-download",
		"application/zip", "application/x-zip-compressed",
		"application/msword", "application/vnd.ms-powerpoint", "application/vnd.ms-excel": // also given to their successors, and to CSV
		return true
	}
	return false
}

func formatOfType(media string) Format {
	const officeOpenXML = "application/vnd.openxmlformats-officedocument."
	switch media {
	case "application/pdf", "application/x-pdf":
		return PDF
	case officeOpenXML + "wordprocessingml.document", officeOpenXML + "presentationml.presentation",
		officeOpenXML + "spreadsheetml.sheet", odtType:
		return Office
	case "text/markdown", "text/x-markdown", "text/x-web-markdown":
		return Markdown
	case "application/json", "text/json", "application/x-ndjson", "application/jsonl":
		return JSON
	case "application/xml", "text/xml":
		return XML
	case "text/csv", "application/csv", "text/x-csv", "text/comma-separated-values", "text/tab-separated-values":
		return CSV
	}
	switch {
	case strings.HasSuffix(media, "+json"):
		return JSON
	case strings.HasSuffix(media, "+xml") && strings.HasPrefix(media, "application/") && media != "application/xhtml+xml":
		return XML
	}
	return Unsupported
}

func formatOfName(name string) Format {
	name = strings.ToLower(name)
	switch path.Ext(name) {
	case ".pdf":
		return PDF
	case ".docx", ".pptx", ".xlsx", ".odt":
		return Office
	case ".md", ".markdown", ".mdx":
		return Markdown
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".xml":
		return XML
	case ".csv", ".tsv":
		return CSV
	}
	if name == "llms.txt" || name == "llms-full.txt" {
		return Markdown
	}
	return Unsupported
}

// isPDF lets a file that is called a PDF start late, as viewers do. A page may mention the signature.
func isPDF(prefix []byte, declared Format) bool {
	const signature, latestStart = "%PDF-", 1024
	start := prefix[:min(len(prefix), latestStart)]
	return bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte(signature)) ||
		declared == PDF && bytes.Contains(start, []byte(signature))
}

// isOffice looks at the name of a ZIP archive's first entry, so that other archives are not downloaded.
func isOffice(prefix []byte, declared Format) bool {
	const nameOffset = 30
	if !bytes.HasPrefix(prefix, []byte("PK\x03\x04")) || len(prefix) < nameOffset {
		return false
	}
	for _, name := range []string{"[Content_Types].xml", "_rels/", "docProps/", "customXml/", "word/", "ppt/", "xl/"} {
		if bytes.HasPrefix(prefix[nameOffset:], []byte(name)) {
			return true
		}
	}
	return declared == Office || bytes.HasPrefix(prefix[nameOffset:], []byte("mimetype")) && bytes.Contains(prefix, []byte(odtType))
}

const odtType = "application/vnd.oasis.opendocument.text"
