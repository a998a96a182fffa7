// Package pptx reads PowerPoint files into the document model.
package pptx

import (
	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// Read reads the PowerPoint file whose main part has the given name. Each slide
// gives its title as a heading, its other shapes in order, and its notes as a quotation.
func Read(archive *office.Archive, main string) (*document.Document, error) {
	var b document.Builder
	slides := archive.Relations(main)
	for entry := range archive.RequiredPart(main).Named("sldId") {
		if entry.RelationID() == "" { // sections list the slides again
			continue
		}
		part := slides.Part(entry.RelationID())
		relations := archive.Relations(part)
		// A title may be any of the shapes, so the slide is read twice.
		(&slideReader{&b, relations, titles}).shapes(archive.RequiredPart(part))
		(&slideReader{&b, relations, others}).shapes(archive.RequiredPart(part))
		if notesPart := relations.OfKind("notesSlide"); notesPart != "" {
			b.Start(document.Quote)
			(&slideReader{&b, archive.Relations(notesPart), notes}).shapes(archive.Part(notesPart))
			b.End()
		}
	}
	doc := b.Document()
	if title := archive.Title(); title != "PowerPoint Presentation" {
		doc.Title = title
	}
	return doc, archive.Err()
}

// A pass says which shapes are read.
type pass uint8

const (
	titles pass = iota
	others
	notes
)

type slideReader struct {
	*document.Builder
	relations office.Relations
	pass      pass
}

func (r *slideReader) shapes(parent office.Element) {
	for e := range parent.Content() {
		switch {
		case e.Name == "sp":
			r.shape(e)
		case e.Name == "tbl" && r.pass != titles:
			r.table(e)
		case e.Name == "relIds" && r.pass != titles:
			r.relations.WriteDiagram(r.Builder, e)
		case e.Name != "Fallback": // the second form of a shape
			r.shapes(e)
		}
	}
}

func (r *slideReader) shape(shape office.Element) {
	placeholder, link := "none", ""
	for e := range shape.Content() {
		switch e.Name {
		case "nvSpPr":
			placeholder, link = r.describe(e)
		case "txBody":
			r.StartLink(link)
			r.shapeText(e, placeholder)
			r.End()
		}
	}
}

// describe returns the type of placeholder that a shape fills, or "none", and where a click on it leads.
func (r *slideReader) describe(properties office.Element) (placeholder, link string) {
	placeholder = "none"
	for group := range properties.Content() {
		for e := range group.Content() {
			switch e.Name {
			case "ph":
				placeholder = e.Attr("type")
			case "hlinkClick":
				link = r.relations.Link(e.RelationID())
			}
		}
	}
	return placeholder, link
}

func (r *slideReader) shapeText(body office.Element, placeholder string) {
	switch placeholder {
	case "sldNum", "dt", "ftr", "hdr": // these repeat on every slide
	case "title", "ctrTitle":
		if r.pass == titles {
			r.StartHeading(map[string]int{"ctrTitle": 1, "title": 2}[placeholder], "")
			r.paragraphs(body, false)
			r.End()
		}
	default:
		if r.pass != titles {
			// Layouts give bullets to a slide's main placeholder.
			r.paragraphs(body, r.pass == others && (placeholder == "" || placeholder == "body" || placeholder == "obj"))
		}
	}
}

// table takes no notice of merged cells, since each row still has all of its cells.
func (r *slideReader) table(table office.Element) {
	r.Start(document.Table)
	isFirst := true
	for row := range table.Named("tr") {
		r.Start(document.Row)
		for cell := range row.Named("tc") {
			r.StartCell(document.Cell{Header: isFirst})
			r.paragraphs(cell, false)
			r.End()
		}
		r.End()
		isFirst = false
	}
	r.End()
}
