// Package docx reads Word files into the document model.
package docx

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// reader walks a Word file. It descends into elements that it does not know,
// such as content controls and shapes, so that no text in them is lost.
type reader struct {
	document.Builder
	archive   *office.Archive
	relations office.Relations // of the part that is being read
	styles    styles
	numbering numbering
	notes     map[note]int // the numbers of those that were referred to
	fields    []field      // the open ones
}

type note struct{ kind, id string }

// Read reads the Word file whose main part has the given name.
func Read(archive *office.Archive, main string) (*document.Document, error) {
	relations := archive.Relations(main)
	r := &reader{
		archive: archive, relations: relations, notes: map[note]int{},
		styles:    readStyles(archive.Part(relations.OfKind("styles"))),
		numbering: readNumbering(archive.Part(relations.OfKind("numbering"))),
	}
	r.blocks(archive.RequiredPart(main))
	r.writeNotes("footnote", relations.OfKind("footnotes"))
	r.writeNotes("endnote", relations.OfKind("endnotes"))
	doc := r.Document()
	doc.Title = archive.Title()
	return doc, archive.Err()
}

func (r *reader) writeNotes(kind, part string) {
	r.relations = r.archive.Relations(part)
	for e := range r.archive.Part(part).Named(kind) {
		if number := r.notes[note{kind, e.Attr("id")}]; number != 0 {
			r.Start(document.Paragraph)
			r.Text(fmt.Sprintf("[%d] ", number))
			for paragraph := range e.Named("p") {
				r.inlines(paragraph, office.Style{})
				r.LineBreak()
			}
			r.End()
		}
	}
}

// A flow is a sequence of paragraphs, with the lists or code that they have left open.
type flow struct {
	lists  office.Lists
	inCode bool
}

func (r *reader) blocks(parent office.Element) {
	var f flow
	r.addBlocks(parent, &f)
	r.closeFlow(&f)
}

func (r *reader) addBlocks(parent office.Element, f *flow) {
	for e := range parent.Content() {
		r.block(e, f)
	}
}

func (r *reader) block(e office.Element, f *flow) {
	switch {
	case e.Name == "p":
		r.paragraph(e, f)
	case e.Name == "tbl":
		r.closeFlow(f)
		r.table(e)
	case !isLeftOut(e):
		r.addBlocks(e, f)
	}
}

// isLeftOut accepts tracked deletions, the second form of a drawing, and the readings above Japanese words.
func isLeftOut(e office.Element) bool {
	return e.Name == "del" || e.Name == "moveFrom" || e.Name == "Fallback" || e.Name == "rt"
}

func (r *reader) closeFlow(f *flow) {
	if f.lists.Close(&r.Builder); f.inCode {
		r.End()
		f.inCode = false
	}
}

func (r *reader) paragraph(p office.Element, f *flow) {
	var properties paragraphStyle
	started := false
	for e := range p.Content() {
		switch e.Name {
		case "":
		case "pPr":
			properties = r.styles.resolve(readParagraphStyle(e))
		default:
			if !started {
				r.startParagraph(properties, f)
				started = true
			}
			r.inline(e, office.Style{})
		}
	}
	if started {
		r.End()
	}
}

// startParagraph opens one element for the caller to end, and leaves any others in the flow.
func (r *reader) startParagraph(p paragraphStyle, f *flow) {
	if p.role == codeRole && f.inCode {
		r.Start(document.Paragraph)
		return
	}
	item, isItem := r.numbering.next(p.list, p.level)
	if f.inCode || !isItem || p.heading != 0 {
		r.closeFlow(f)
	}
	switch {
	case p.heading != 0:
		r.StartHeading(p.heading, "")
	case isItem:
		f.lists.Start(&r.Builder, item)
		r.Start(document.Paragraph)
	case p.role == codeRole:
		r.StartCodeBlock("")
		r.Start(document.Paragraph)
		f.inCode = true
	case p.role == quoteRole:
		r.Start(document.Quote)
	default:
		r.Start(document.Paragraph)
	}
}

func (r *reader) table(table office.Element) {
	r.Start(document.Table)
	isFirst := true
	for row := range table.Named("tr") {
		r.Start(document.Row)
		for cell := range row.Named("tc") {
			r.cell(cell, isFirst)
		}
		r.End()
		isFirst = false
	}
	r.End()
}

// cell takes no notice of merged rows, since each row still has a cell there.
func (r *reader) cell(cell office.Element, isHeader bool) {
	var f flow
	properties, started := document.Cell{Header: isHeader}, false
	for e := range cell.Content() {
		switch e.Name {
		case "":
		case "tcPr":
			for span := range e.Named("gridSpan") {
				properties.Columns = span.Int("val", 1)
			}
		default:
			if !started {
				r.StartCell(properties)
				started = true
			}
			r.block(e, &f)
		}
	}
	if r.closeFlow(&f); started {
		r.End()
	}
}
