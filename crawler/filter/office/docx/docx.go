// Package docx reads Word files into the document model.
package docx

import (
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// reader walks a Word file. It descends into elements that it does not know,
// such as content controls and shapes, so that no run of text in them is lost.
type reader struct {
	*document.Builder
	archive   *office.Archive
	relations office.Relations // of the part that is being read
	styles    styles
	numbering numbering
	notes     map[note]int    // the numbers of those that were referred to
	fields    []field         // the open ones
	dropCap   strings.Builder // for the next paragraph
}

type note struct{ kind, id string }

// Read reads a Word file.
func Read(archive *office.Archive) (*document.Document, error) {
	var b document.Builder
	write(&b, archive)
	doc := b.Document()
	doc.Title = archive.Title()
	return doc, archive.Err()
}

func write(b *document.Builder, archive *office.Archive) {
	main := archive.MainPart()
	relations := archive.Relations(main)
	r := &reader{
		Builder: b, archive: archive, relations: relations, notes: map[note]int{},
		styles:    readStyles(archive.Part(relations.OfKind("styles"))),
		numbering: readNumbering(archive, relations.OfKind("numbering")),
	}
	r.blocks(archive.RequiredPart(main).Watched())
	r.writeDropCap()
	r.writeNotes("footnote", relations.OfKind("footnotes"))
	r.writeNotes("endnote", relations.OfKind("endnotes"))
}

// isLeftOut accepts the elements whose text is passed over on purpose.
func isLeftOut(e office.Element) bool {
	switch e.Name {
	case "del", "moveFrom", "delText", "delInstrText", // tracked deletions
		"rt",                 // the reading above a Japanese word
		"fldData", "binData", // encoded data
		"positionH", "positionV", "sizeRelH", "sizeRelV": // where a drawing stands
		return true
	}
	return false
}

func (r *reader) writeNotes(kind, part string) {
	r.relations = r.archive.Relations(part)
	for e := range r.archive.Part(part).Watched().Named(kind) {
		number := r.notes[note{kind, e.Attr("id")}]
		if number == 0 { // a separator, or the note of deleted text
			e.PassOver()
			continue
		}
		r.Start(document.Paragraph)
		r.Text(fmt.Sprintf("[%d] ", number))
		for paragraph := range e.Named("p") {
			r.inlines(paragraph, office.Style{})
			r.LineBreak()
		}
		r.End()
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
	for e := range parent.Children() {
		r.block(e, f)
	}
}

func (r *reader) block(e office.Element, f *flow) {
	switch e.Name {
	case "p":
		r.paragraph(e, f)
	case "tbl":
		r.closeFlow(f)
		r.table(e)
	case "altChunk":
		r.closeFlow(f)
		r.chunk(e)
	case "AlternateContent":
		office.ReadAlternatives(e, r.Builder, func(form office.Element) { r.addBlocks(form, f) })
	case "r", "oMath", "oMathPara": // Word also shows these outside a paragraph.
		r.inline(e, office.Style{})
	default:
		if isLeftOut(e) {
			e.PassOver()
		} else {
			r.addBlocks(e, f)
		}
	}
}

func (r *reader) closeFlow(f *flow) {
	f.lists.Close(r.Builder)
	if f.inCode {
		r.End()
		f.inCode = false
	}
}

func (r *reader) paragraph(p office.Element, f *flow) {
	style, started := r.styles.ofParagraph(paragraphStyle{}), false
	for e := range p.Children() {
		if e.Name == "pPr" {
			style = r.styles.ofParagraph(r.styles.readParagraphStyle(e))
			continue
		}
		if style.isDropCap {
			for letter := range e.Named("t") {
				r.dropCap.WriteString(letter.Text())
			}
			continue
		}
		if !started {
			r.startParagraph(style, f)
			r.writeDropCap()
			started = true
		}
		r.inline(e, style.text.OfParagraph())
	}
	if started {
		r.End()
	} else if !style.isDropCap {
		r.nextItem(style) // an empty item takes its number too
	}
}

func (r *reader) writeDropCap() {
	r.Text(r.dropCap.String())
	r.dropCap.Reset()
}

// nextItem counts a paragraph in its list, if it is in one and shows its number.
func (r *reader) nextItem(p paragraphStyle) (item office.Item, isItem bool) {
	if p.mark.Over(p.text).Hidden == office.On {
		return office.Item{}, false
	}
	item, isItem = r.numbering.next(p)
	r.archive.CountText(len(item.Label))
	return item, isItem
}

// startParagraph opens one element for the caller to end, and leaves any others in the flow.
func (r *reader) startParagraph(p paragraphStyle, f *flow) {
	if p.role == codeRole && f.inCode {
		r.Start(document.Paragraph)
		return
	}
	item, isItem := r.nextItem(p)
	if f.inCode || !isItem || p.heading != 0 {
		r.closeFlow(f)
	}
	switch {
	case p.heading != 0:
		r.StartHeading(p.heading, "")
		r.Text(item.Label + " ")
	case isItem:
		f.lists.StartParagraph(r.Builder, item)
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
