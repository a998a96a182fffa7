package maintext

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// maxDescriptionBytes is how much of a page's descriptions of itself is compared with its blocks.
const maxDescriptionBytes = 4096

// A pageKind is a set of things that a page declares itself to be.
type pageKind uint8

const (
	kindArticle pageKind = 1 << iota
	kindProduct
	kindCollection
	kindDiscussion
	kindManual
)

// hints are what a page's metadata says about its content.
type hints struct {
	title        []byte // in lower case
	descriptions []byte
	kind         pageKind
}

func (h *hints) read(tree *dom.Tree, title string) {
	*h = hints{title: append(h.title[:0], strings.ToLower(title)...), descriptions: h.descriptions[:0]}
	for e := range tree.Elements() {
		switch e.Tag() {
		case atom.Meta:
			h.readMeta(e)
		case atom.Script:
			if string(e.Raw("type")) == "application/ld+json" && e.Size() == 1 {
				h.readLinkedData(tree.At(e.Index() + 1).Source())
			} else if bytes.Contains(e.Raw("src"), []byte("documentation_options.js")) { // Sphinx names itself nowhere else.
				h.kind |= kindManual
			}
		case atom.Body:
			var buf [16]byte
			for word := range layout.Words(e.Raw("class"), buf[:]) {
				h.kind |= kindOfWord(word)
			}
		default:
		}
	}
}

func (h *hints) readMeta(meta dom.Node) {
	name := meta.Raw("name")
	if name == nil {
		name = meta.Raw("property")
	}
	switch string(name) {
	case "description", "og:description":
		h.addDescription(meta.Raw("content"))
	case "og:type":
		word, _, _ := bytes.Cut(meta.Raw("content"), []byte(":"))
		h.kind |= kindOfWord(word)
	case "generator", "GENERATOR", "Generator":
		var buf [16]byte
		for word := range layout.Words(bytes.ToLower(meta.Raw("content")), buf[:]) {
			h.kind |= kindOfGenerator(word)
		}
	}
}

// readLinkedData picks types and descriptions out of JSON-LD, which is often too broken to parse.
func (h *hints) readLinkedData(data []byte) {
	for value := range stringsAt(data, `"@type"`) {
		switch string(value) {
		case "Article", "NewsArticle", "BlogPosting":
			h.kind |= kindArticle
		case "Product", "ProductGroup":
			h.kind |= kindProduct
		case "CollectionPage", "ItemList":
			h.kind |= kindCollection
		case "DiscussionForumPosting", "QAPage":
			h.kind |= kindDiscussion
		}
	}
	for value := range stringsAt(data, `"description"`) {
		h.addDescription(value)
	}
}

// stringsAt yields the strings that follow a quoted key in JSON, each up to its first quotation mark.
func stringsAt(data []byte, key string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for {
			_, rest, found := bytes.Cut(data, []byte(key))
			if !found {
				return
			}
			data = bytes.TrimLeft(rest, ": \t\r\n[")
			if quoted, isString := bytes.CutPrefix(data, []byte(`"`)); isString {
				if value, _, _ := bytes.Cut(quoted, []byte(`"`)); !yield(value) {
					return
				}
			}
		}
	}
}

func (h *hints) addDescription(text []byte) {
	if room := maxDescriptionBytes - len(h.descriptions); room > 0 {
		h.descriptions = lex.AppendValue(h.descriptions, text[:min(len(text), room)])
	}
}

func kindOfWord(word []byte) pageKind {
	switch string(word) {
	case "article", "single":
		return kindArticle
	case "product", "pdp":
		return kindProduct
	case "collection", "archive", "plp":
		return kindCollection
	case "forum", "topic", "thread", "viewtopic", "question":
		return kindDiscussion
	default:
		return 0
	}
}

func kindOfGenerator(word []byte) pageKind {
	switch string(word) {
	case "docutils", "sphinx", "rustdoc", "javadoc", "docbook", "publican", "doxygen", "mkdocs", "asciidoctor", "antora",
		"vitepress", "starlight", "docusaurus", "makeinfo", "texi", "exdoc", "docfx", "pdoc":
		return kindManual
	case "discourse", "vbulletin", "phpbb", "xenforo", "nodebb", "flarum":
		return kindDiscussion
	default:
		return 0
	}
}
