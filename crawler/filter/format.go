package filter

import (
	"path"
	"slices"
	"strings"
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

func (f Format) isData() bool { return f == JSON || f == XML || f == CSV }

const (
	htmlType  = "text/html"
	xhtmlType = "application/xhtml+xml"
	plainType = "text/plain"
	odtType   = "application/vnd.oasis.opendocument.text"
)

// Format decides by the content where that leaves no doubt, else by the
// Content-Type, and by the name where the type is vague.
func (r Response) Format() Format {
	declared, isVague := formatOfType(r.mediaType()), isVagueType(r.mediaType())
	if isVague {
		declared = formatOfName(r.Name())
	}
	switch {
	case isPDF(r.prefix(), declared):
		return PDF
	case isOffice(r.prefix(), declared):
		return Office
	case declared == PDF || declared == Office:
		return r.formatOfImpostor(declared)
	case !r.isText():
		return Unsupported
	case declared != Unsupported && r.isWholePage(): // such as a site's page for every address that it lacks
		return Page
	case declared != Unsupported:
		return declared
	case r.pageType() != "":
		return Page
	case isVague:
		return r.sniffData()
	}
	return Unsupported
}

// formatOfImpostor handles what is called a PDF or an office file and does not start like one.
func (r Response) formatOfImpostor(declared Format) Format {
	isPlainText := r.mediaType() == plainType && r.isText()
	switch {
	case isPlainText || r.isWholePage():
		return Page
	case r.isImage():
		return Unsupported
	}
	return declared // its reader says that it is damaged
}

// pageType returns the type of page that the response calls itself, or that it looks like if it does not say; else "".
func (r Response) pageType() string {
	media := r.mediaType()
	switch {
	case media == htmlType, media == xhtmlType, media == plainType:
		return media
	case isMissingType(media):
		return r.sniffPage()
	}
	return ""
}

func isMissingType(media string) bool {
	return slices.Contains([]string{"", "*/*", "unknown/unknown", "application/unknown"}, media)
}

func isVagueType(media string) bool {
	switch media {
	case plainType, "application/octet-stream", "binary/octet-stream",
		"application/binary", "application/download", "application/x-download", "application/force-download",
		"application/zip", "application/x-zip-compressed",
		"application/msword", "application/vnd.ms-powerpoint", "application/vnd.ms-excel": // also given to their successors, and to CSV
		return true
	}
	return isMissingType(media)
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
	case strings.HasSuffix(media, "+xml") && strings.HasPrefix(media, "application/") && media != xhtmlType:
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
