// Package odt reads OpenDocument text files into the document model.
package odt

import (
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// reader walks an ODT file. It descends into elements that it does not know,
// such as sections and frames, so that no paragraph in them is lost.
type reader struct {
	document.Builder
	archive  *office.Archive
	styles   styles
	controls map[string]string // what each control of a form shows, by its id
	notes    map[int]int       // the number of each marked one, by its position
	inCode   bool
	inChart  bool

	headings office.Counters
	// Lists go on from the one with an id, or from the last one in their style.
	listsByID, listsByStyle map[string]*office.Counters
}

// Read reads an ODT file.
func Read(archive *office.Archive) (*document.Document, error) {
	for range archive.Part("META-INF/manifest.xml").Named("encryption-data") {
		return nil, office.ErrEncrypted
	}
	r := &reader{
		archive: archive, styles: newStyles(archive), controls: map[string]string{}, notes: map[int]int{},
		listsByID: map[string]*office.Counters{}, listsByStyle: map[string]*office.Counters{},
	}
	r.styles.read(archive.Part("styles.xml"))
	for e := range archive.RequiredPart("content.xml").Watched().Children() {
		if e.Name == "body" {
			r.blocks(e)
		} else {
			e.PassOver()
			r.styles.read(e)
		}
	}
	if len(r.notes) > 0 { // They stand within the sentences that refer to them, and are put at the end.
		r.writeNotes(archive.Part("content.xml"))
	}
	doc := r.Document()
	for title := range archive.Part("meta.xml").Named("title") {
		doc.Title = title.Text()
	}
	return doc, archive.Err()
}

// isLeftOut accepts the elements whose text is passed over on purpose.
func isLeftOut(e office.Element) bool {
	switch e.Name {
	case "tracked-changes", "annotation", "ruby-text", "binary-data", "script":
		return true
	case "number": // of a heading or an item, which the reader counts itself
		return true
	case "title", "desc": // SVG's describe a picture, but a title may also be a field in the text
		return strings.Contains(e.Namespace(), "svg")
	}
	isTemplateOfIndex := strings.HasSuffix(e.Name, "-source")
	return isTemplateOfIndex || e.Attr("display") == "none" || e.Bool("is-hidden", false)
}

// writeNotes goes through the body again for the notes that were marked in its text.
func (r *reader) writeNotes(parent office.Element) {
	for e := range parent.Children() {
		number := r.notes[e.Position()]
		if number == 0 {
			r.writeNotes(e)
			continue
		}
		r.Start(document.Paragraph)
		r.Text(fmt.Sprintf("[%d] ", number))
		for body := range e.Children() {
			for paragraph := range body.Children() {
				r.inlines(paragraph, office.Style{})
				r.Text(" ")
			}
		}
		r.End()
	}
}

func (r *reader) blocks(parent office.Element) {
	wasInCode := r.inCode
	r.inCode = false
	for e := range parent.Children() {
		r.block(e)
	}
	r.setCode(false)
	r.inCode = wasInCode
}

// setCode opens or ends the code block that paragraphs of code share.
func (r *reader) setCode(on bool) {
	if on && !r.inCode {
		r.StartCodeBlock("")
	} else if !on && r.inCode {
		r.End()
	}
	r.inCode = on
}

func (r *reader) block(e office.Element) {
	style := r.styles.ofParagraph(e)
	r.setCode(e.Name == "p" && style.role == codeRole)
	switch {
	case isLeftOut(e):
		e.PassOver()
	case e.Name == "h":
		r.heading(e, r.outlineLabel(e, style))
	case e.Name == "p":
		r.paragraph(e, style)
	case e.Name == "list":
		r.list(e)
	case e.Name == "table":
		r.table(e)
	case e.Name == "forms":
		e.PassOver()
		r.readControls(e)
	case isObject(e):
		r.object(e)
	default:
		r.blocks(e)
	}
}

// outlineLabel returns the number of a heading that is in no list.
func (r *reader) outlineLabel(heading office.Element, style style) string {
	if heading.Bool("is-list-header", false) || style.list == noList {
		return ""
	}
	level := office.ClampLevel(heading.Int("outline-level", 1) - 1)
	if heading.Bool("restart-numbering", false) {
		r.headings.Restart(level, heading.Int("start-value", 1))
	}
	return r.headings.Next(level, r.styles.outline).Label
}

func (r *reader) heading(e office.Element, label string) {
	r.StartHeading(e.Int("outline-level", 1), "")
	look := r.styles.ofParagraph(e).OfParagraph()
	if look.Hidden != office.On && r.archive.CountText(len(label)) {
		r.Text(label + " ")
	}
	r.inlines(e, look)
	r.End()
}

func (r *reader) paragraph(e office.Element, style style) {
	switch style.role {
	case titleRole:
		r.StartHeading(1, "")
	case quoteRole:
		r.Start(document.Quote)
	default:
		r.Start(document.Paragraph)
	}
	r.inlines(e, style.OfParagraph())
	r.End()
}

func (r *reader) table(table office.Element) {
	r.Start(document.Table)
	r.rows(table, true)
	r.End()
}

// rows reads the rows within a table or a group of rows, and reports whether the first is still to come.
func (r *reader) rows(parent office.Element, isFirst bool) bool {
	for e := range parent.Children() {
		switch e.Name {
		case "table-row":
			r.row(e, isFirst)
			isFirst = false
		case "title", "desc":
			e.PassOver()
		default:
			isFirst = r.rows(e, isFirst)
		}
	}
	return isFirst
}

func (r *reader) row(row office.Element, isHeader bool) {
	const maxColumns = 64
	r.Start(document.Row)
	for cell := range row.Children() { // a covered cell holds the place of a merged one
		start, columns := r.Len(), cell.Int("number-columns-repeated", 1)
		r.StartCell(document.Cell{Header: isHeader, Columns: min(columns, maxColumns)})
		r.blocks(cell)
		r.End()
		isRepeated := columns > 1 || row.Int("number-rows-repeated", 1) > 1
		if isRepeated && r.Len() > start {
			r.archive.NotRead("the repeats of a table's cell")
		}
	}
	r.End()
}
