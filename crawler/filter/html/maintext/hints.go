package maintext

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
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
	kindPost // one thread or question, rather than any page of a forum
)

// kindsByMeaning gives the words by which the lexicon's table of frameworks names the kinds.
func kindsByMeaning() map[string]pageKind {
	return map[string]pageKind{
		"article": kindArticle, "product": kindProduct, "collection": kindCollection, "discussion": kindDiscussion,
		"manual": kindManual, "post": kindPost,
	}
}

// hints are what a page's metadata says about its content.
type hints struct {
	title        []byte // in lower case
	descriptions []byte
	kind         pageKind
	// names has the page's declared types, the classes of its body and the path of its address.
	names []byte
}

func (h *hints) readHints(tree *dom.Tree, title string, words *Words) {
	*h = hints{title: append(h.title[:0], strings.ToLower(title)...), descriptions: h.descriptions[:0], names: h.names[:0]}
	if words.forumTitle.FoundIn(h.title) {
		h.kind = kindDiscussion
	}
	for e := range tree.Find(atom.Meta, atom.Script, atom.A, atom.Link, atom.Body) {
		switch e.Tag() {
		case atom.Meta:
			h.readMeta(e, words)
		case atom.Script:
			if string(e.Raw("type")) == "application/ld+json" && e.Size() == 1 {
				h.readLinkedData(e.FirstChild().Source(), words)
			}
		case atom.A:
			if dom.IsHeading(e.Parent().Tag()) && string(e.Raw("class")) == "headerlink" { // Sphinx and MkDocs do not always name themselves.
				h.kind |= kindManual
			}
		case atom.Link:
			if string(e.Raw("rel")) == "canonical" {
				h.addPath(e.Raw("href"))
			}
		case atom.Body:
			h.addNames(e.Raw("class"))
			var buf [16]byte
			for word := range layout.Words(e.Raw("class"), buf[:]) {
				h.kind |= words.bodyWords[string(word)]
			}
		default:
		}
	}
}

func (h *hints) readMeta(meta dom.Node, words *Words) {
	name := meta.Raw("name")
	if name == nil {
		name = meta.Raw("property")
	}
	switch string(name) {
	case "description", "og:description":
		h.addDescription(meta.Raw("content"))
	case "og:url":
		h.addPath(meta.Raw("content"))
	case "og:type":
		h.addNames(meta.Raw("content"))
		word, _, _ := bytes.Cut(meta.Raw("content"), []byte(":"))
		h.kind |= words.bodyWords[string(word)]
	case "generator", "GENERATOR", "Generator":
		var buf [16]byte
		for word := range layout.Words(bytes.ToLower(meta.Raw("content")), buf[:]) {
			h.kind |= words.generators[string(word)]
		}
	}
}

// readLinkedData picks types and descriptions out of JSON-LD, which is often too broken to parse.
func (h *hints) readLinkedData(data []byte, words *Words) {
	for value := range stringsAt(data, `"@type"`) {
		h.addNames(value)
		h.kind |= words.linkedTypes[string(value)]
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
			quoted, isString := bytes.CutPrefix(data, []byte(`"`))
			if isString {
				value, _, _ := bytes.Cut(quoted, []byte(`"`))
				if !yield(value) {
					return
				}
			}
		}
	}
}

func (h *hints) addDescription(text []byte) {
	room := maxDescriptionBytes - len(h.descriptions)
	if room > 0 {
		h.descriptions = lex.AppendValue(h.descriptions, text[:min(len(text), room)])
	}
}

func (h *hints) addNames(names []byte) {
	const maxBytes, maxBytesEach = 1024, 200
	if len(h.names) < maxBytes {
		h.names = append(append(h.names, names[:min(len(names), maxBytesEach)]...), ' ')
	}
}

// addPath adds the folders of an address, as "/products/" says more than a product's name does.
func (h *hints) addPath(address []byte) {
	const firstFolder = 3 // It follows the scheme, an empty part and the host.
	parts := bytes.SplitN(bytes.TrimSuffix(address, []byte("/")), []byte("/"), 8)
	if len(parts) <= firstFolder {
		h.addNames([]byte("path-root"))
	}
	for i := firstFolder; i < len(parts); i++ {
		if i+1 < len(parts) || len(parts[i]) < 16 {
			h.addNames(append([]byte("path-"), parts[i]...))
		}
	}
}
