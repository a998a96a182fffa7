package html

import (
	"bytes"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

// This file finds the addresses that are in no href: those of embedded files,
// of files behind a viewer, and of pages that a click's script goes to.

// embedsDocument tells an embed or object element that shows a PDF, an office file or a page from one that plays or draws something.
func embedsDocument(declaredType, address string) bool {
	media := httpheader.MediaType(declaredType)
	mayBeAnything := media == "" && extensionOf(address) == ""
	isDeclared := media == "application/pdf" || media == "text/html"
	return isDeclared || namesDocument(address) || mayBeAnything
}

func namesDocument(address string) bool {
	return slices.Contains([]string{".pdf", ".docx", ".xlsx", ".pptx", ".odt", ".txt", ".html", ".htm"}, extensionOf(address))
}

// extensionOf takes that of a server's script for none, as it does not say what is served.
func extensionOf(address string) string {
	end := strings.IndexAny(address+"?", "?#")
	extension := strings.ToLower(path.Ext(address[:end]))
	if slices.Contains([]string{".php", ".asp", ".aspx", ".ashx", ".jsp", ".do", ".cgi"}, extension) {
		return ""
	}
	return extension
}

// viewedFile returns the file that a viewer's address names, relative to the same base
// as that, or "". isPDFJS is set for pdf.js, whose page is nothing but buttons.
func viewedFile(viewer string) (file string, isPDFJS bool) {
	start := strings.IndexByte(viewer, '?')
	if start < 0 {
		return "", false
	}
	location, query := viewer[:start], viewer[start+1:]
	if !strings.Contains(location, "view") && !strings.Contains(location, "pdfjs") {
		return "", false
	}
	query, _, _ = strings.Cut(query, "#")
	values, _ := url.ParseQuery(query) // It returns the pairs that are well formed.
	isPDFJS = values.Get("file") != "" && (strings.Contains(location, "web/viewer.") || strings.Contains(location, "pdfjs"))
	for _, key := range []string{"file", "url", "src"} {
		file = values.Get(key)
		if isPDFJS || (namesDocument(file) && !strings.Contains(extensionOf(file), "htm")) {
			return besideViewer(location, file), isPDFJS
		}
	}
	return "", false
}

// withViewedFiles adds the files that links show in a viewer.
func withViewedFiles(links []Link) []Link {
	for i, link := range links {
		file, isPDFJS := viewedFile(link.Href)
		switch {
		case isPDFJS:
			links[i].Href = file
		case file != "" && len(links) < MaxLinks:
			link.Href = file
			links = append(links, link)
		}
	}
	return links
}

// besideViewer resolves an address against that of a viewer, which may itself be relative.
func besideViewer(viewer, address string) string {
	base, baseErr := url.Parse(viewer)
	reference, err := url.Parse(address)
	switch {
	case baseErr != nil, err != nil, reference.IsAbs():
		return address
	case base.Host != "":
		return base.ResolveReference(reference).String()
	case strings.HasPrefix(address, "/"):
		return address
	default:
		return viewer[:strings.LastIndexByte(viewer, '/')+1] + address
	}
}

// navigation finds a script's jump to an address that is one whole string, and not the start of a sum.
var navigation = regexp.MustCompile(`\b(?:location(?:\.href)?\s*=|(?:location\.(?:assign|replace)|window\.open)\()\s*` +
	"(?:'([^']+)'|\"([^\"]+)\"|`([^`$]+)`)" + `\s*(?:[;,)}\n]|$)`)

// addressInScript returns the address that a click's script goes to, or "".
func addressInScript(script []byte) string {
	navigates := bytes.Contains(script, []byte("location")) || bytes.Contains(script, []byte("window.open"))
	if !navigates || bytes.Contains(script, []byte("confirm(")) { // What asks first does something, such as deleting.
		return ""
	}
	groups := navigation.FindSubmatch(script)
	if groups == nil {
		return ""
	}
	address := strings.ReplaceAll(string(slices.Concat(groups[1:]...)), `\/`, "/")
	if strings.Contains(address, `\`) {
		return "" // Only a parser of JavaScript could tell what it says.
	}
	return address
}

// addEmbedded adds the file that an embed or object element shows.
func (l *linkList) addEmbedded(e dom.Node, attribute string) {
	address := e.Attr(attribute)
	file, _ := viewedFile(address)
	if address != "" && (file != "" || embedsDocument(e.Attr("type"), address)) {
		l.addLabelled(e, attribute, "title")
	}
}

// addScripted adds the link that a script of an element makes of it.
func (l *linkList) addScripted(e dom.Node, script []byte) {
	address := addressInScript(script)
	if address != "" && address != e.Attr("href") && l.start(e, escaped(address), false) {
		l.addAttribute(e.Raw("value"))
		l.addContent(e)
		l.end()
	}
}

// escaped writes an address as an attribute would.
func escaped(address string) []byte { return []byte(strings.ReplaceAll(address, "&", "&amp;")) }
