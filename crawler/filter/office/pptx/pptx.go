// Package pptx reads PowerPoint files into the document model.
package pptx

import (
	"cmp"
	"slices"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// Read reads a PowerPoint file. Each slide gives its title as a heading, its
// other shapes in order, and its notes as a quotation.
func Read(archive *office.Archive) (*document.Document, error) {
	var b document.Builder
	read := func(part string, pass pass) {
		r := slideReader{office.Drawing{Builder: &b, Relations: archive.Relations(part)}, archive, pass}
		r.shapes(archive.RequiredPart(part).Watched())
	}
	main := archive.MainPart()
	slides := archive.Relations(main)
	for entry := range archive.RequiredPart(main).Named("sldId") {
		if entry.RelationID() == "" { // sections list the slides again
			continue
		}
		slide := slides.Part(entry.RelationID())
		// A title may be any of the shapes, so the slide is read twice.
		read(slide, titles)
		read(slide, others)
		notesPart := archive.Relations(slide).OfKind("notesSlide")
		if archive.Has(notesPart) {
			b.Start(document.Quote)
			read(notesPart, notes)
			b.End()
		}
	}
	doc := b.Document()
	doc.Title = archive.Title()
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
	office.Drawing
	archive *office.Archive
	pass    pass
}

func (r *slideReader) shapes(parent office.Element) {
	for e := range parent.Children() {
		switch {
		case e.Name == "sp":
			r.shape(e)
		case e.Name == "AlternateContent":
			office.ReadAlternatives(e, r.Builder, r.shapes)
		case e.Name == "timing": // animations
			e.PassOver()
		case e.Name == "graphicFrame" && r.pass == titles:
			e.PassOver()
		case e.Name == "tbl":
			r.table(e)
		case e.Name == "relIds":
			r.Diagram(e)
		case e.Name == "chart":
			r.Chart(e)
		case e.Name == "oleObj" || e.Name == "control":
			r.archive.NotRead(office.EmbeddedObject)
		default:
			r.shapes(e)
		}
	}
}

// A description is what a shape says of itself.
type description struct {
	placeholder string // the type of the one that it fills, or ""
	link        string // where a click on it leads
	isHidden    bool
}

func (r *slideReader) shape(shape office.Element) {
	var d description
	for e := range shape.Children() {
		switch e.Name {
		case "nvSpPr":
			d = r.describe(e)
		case "txBody":
			r.StartLink(d.link)
			r.shapeText(e, d)
			r.End()
		}
	}
}

func (r *slideReader) describe(properties office.Element) (d description) {
	for group := range properties.Children() {
		d.isHidden = d.isHidden || group.Bool("hidden", false)
		for e := range group.Children() {
			switch e.Name {
			case "ph":
				d.placeholder = cmp.Or(e.Attr("type"), "obj")
			case "hlinkClick":
				d.link = r.Relations.Link(e.RelationID())
			}
		}
	}
	return d
}

func (r *slideReader) shapeText(body office.Element, d description) {
	isOnEverySlide := slices.Contains([]string{"sldNum", "dt", "ftr", "hdr"}, d.placeholder)
	headingLevel := map[string]int{"ctrTitle": 1, "title": 2}[d.placeholder]
	isOfThisPass := (headingLevel != 0) == (r.pass == titles)
	switch {
	case d.isHidden, isOnEverySlide, !isOfThisPass:
		body.PassOver()
	case headingLevel != 0:
		r.StartHeading(headingLevel, "")
		r.Paragraphs(body, false)
		r.End()
	default:
		isMain := d.placeholder == "body" || d.placeholder == "obj" // which layouts give bullets
		r.Paragraphs(body, isMain && r.pass == others)
	}
}

// table takes no notice of merged cells, since each row still has all of its cells.
func (r *slideReader) table(table office.Element) {
	r.Start(document.Table)
	isFirst := true
	for row := range table.Children() {
		if row.Name == "tblPr" { // names its style
			row.PassOver()
		}
		if row.Name != "tr" {
			continue
		}
		r.Start(document.Row)
		for cell := range row.Named("tc") {
			r.StartCell(document.Cell{Header: isFirst})
			r.Paragraphs(cell, false)
			r.End()
		}
		r.End()
		isFirst = false
	}
	r.End()
}
