package office

import (
	"net/url"
	"path"
	"strings"
)

// Relations are what a part of a DOCX, PPTX or XLSX file refers to.
type Relations struct {
	archive *Archive
	byID    map[string]relation
	byKind  map[string]string // the first target of each kind
}

type relation struct {
	target   string // a part's name, or an address if it is external
	external bool
}

// Relations returns a part's relations; those of "" are the file's.
func (a *Archive) Relations(part string) Relations {
	dir, name := path.Split(part)
	relations := Relations{a, map[string]relation{}, map[string]string{}}
	for e := range a.Part(dir + "_rels/" + name + ".rels").Named("Relationship") {
		r := relation{e.Attr("Target"), e.Attr("TargetMode") == "External"}
		if !r.external {
			r.target = a.partAt(dir, r.target)
		}
		relations.byID[e.Attr("Id")] = r
		kind := path.Base(e.Attr("Type"))
		if relations.byKind[kind] == "" {
			relations.byKind[kind] = r.target
		}
	}
	return relations
}

// partAt returns the name of the part that an address leads to from a folder.
func (a *Archive) partAt(dir, address string) string {
	if !strings.HasPrefix(address, "/") {
		address = path.Join(dir, address)
	}
	if unescaped, err := url.PathUnescape(address); err == nil && !a.Has(address) {
		return unescaped
	}
	return address
}

// MainPart returns the name of the document, presentation or workbook, or "".
func (a *Archive) MainPart() string { return a.Relations("").OfKind("officeDocument") }

// OfKind returns the first target of a kind, such as "styles", or "".
func (r Relations) OfKind(kind string) string { return r.byKind[kind] }

// Part returns the name of the part with the given id, or "".
func (r Relations) Part(id string) string { return r.byID[id].target }

// Link returns the address with the given id. It is "" for a place within the file.
func (r Relations) Link(id string) string {
	link := r.byID[id]
	if !link.external || !r.archive.CountText(len(link.target)) {
		return ""
	}
	return link.target
}

// Title returns the title among the properties of a DOCX, PPTX or XLSX file, or "".
func (a *Archive) Title() string {
	for title := range a.Part(a.Relations("").OfKind("core-properties")).Named("title") {
		return title.Text()
	}
	return ""
}
