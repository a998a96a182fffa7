// Package odt reads OpenDocument text files into the document model.
package odt

import (
	"fmt"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// reader walks an ODT file. It descends into elements that it does not know,
// such as sections and frames, so that no text in them is lost.
type reader struct {
	document.Builder
	styles styles
	notes  int
	inCode bool

	listStyle string
	listDepth int
	// counts holds the last number of the latest list at each depth, for one that continues it.
	counts map[int]int
}

// Read reads an ODT file.
func Read(archive *office.Archive) (*document.Document, error) {
	for range archive.Part("META-INF/manifest.xml").Named("encryption-data") {
		return nil, office.ErrEncrypted
	}
	r := &reader{styles: newStyles(), counts: map[int]int{}}
	r.styles.read(archive.Part("styles.xml"))
	for e := range archive.RequiredPart("content.xml").Content() {
		if e.Name == "body" {
			r.blocks(e)
		} else {
			r.styles.read(e)
		}
	}
	if r.notes > 0 { // they stand within the sentences that refer to them, and are put at the end
		r.notes = 0
		r.writeNotes(archive.Part("content.xml"))
	}
	doc := r.Document()
	for title := range archive.Part("meta.xml").Named("title") {
		doc.Title = title.Text()
	}
	return doc, archive.Err()
}

// isLeftOut accepts tracked deletions, comments, readings above Japanese words, and what describes rather than shows.
func isLeftOut(e office.Element) bool {
	switch e.Name {
	case "tracked-changes", "annotation", "ruby-text", "title", "desc", "binary-data", "forms", "script", "number":
		return true
	}
	return e.Attr("display") == "none" || strings.HasSuffix(e.Name, "-source")
}

func (r *reader) writeNotes(parent office.Element) {
	for e := range parent.Content() {
		if e.Name == "note-body" {
			r.Start(document.Paragraph)
			r.markNote()
			r.Text(" ")
			for paragraph := range e.Content() {
				r.inlines(paragraph, office.Style{})
				r.Text(" ")
			}
			r.End()
		} else if !isLeftOut(e) {
			r.writeNotes(e)
		}
	}
}

func (r *reader) markNote() {
	r.notes++
	r.Text(fmt.Sprintf("[%d]", r.notes))
}

func (r *reader) blocks(parent office.Element) {
	wasInCode := r.inCode
	r.inCode = false
	for e := range parent.Content() {
		if e.Name != "" {
			r.block(e)
		}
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
	style := r.styles.resolve("paragraph", e.Attr("style-name"))
	r.setCode(e.Name == "p" && style.role == codeRole)
	switch {
	case isLeftOut(e):
	case e.Name == "h" || e.Name == "p":
		r.paragraph(e, style)
	case e.Name == "list":
		r.list(e)
	case e.Name == "table":
		r.Start(document.Table)
		r.rows(e)
		r.End()
	default:
		r.blocks(e)
	}
}

func (r *reader) paragraph(e office.Element, style style) {
	switch {
	case e.Name == "h" || style.role == titleRole:
		r.StartHeading(e.Int("outline-level", 1), "")
	case style.role == quoteRole:
		r.Start(document.Quote)
	default:
		r.Start(document.Paragraph)
	}
	r.inlines(e, office.Style{Struck: style.Struck, Hidden: style.Hidden})
	r.End()
}

func (r *reader) inlines(parent office.Element, look office.Style) {
	const maxSpaces = 200
	for e := range parent.Content() {
		switch e.Name {
		case "":
			look.Write(&r.Builder, e.Data)
		case "s":
			r.Text(strings.Repeat(" ", min(max(e.Int("c", 1), 1), maxSpaces)))
		case "tab":
			r.Text("\t")
		case "line-break":
			r.LineBreak()
		case "span":
			r.inlines(e, r.styles.resolve("text", e.Attr("style-name")).within(look))
		case "a":
			r.StartLink(addressOf(e.Attr("href")))
			r.inlines(e, look)
			r.End()
		case "note":
			r.markNote()
		case "p", "h", "list", "table": // in a frame or a shape
			r.block(e)
			r.setCode(false)
		default:
			if !isLeftOut(e) {
				r.inlines(e, look)
			}
		}
	}
}

// addressOf undoes OpenDocument's rule that a relative address starts from inside the file, as if it were a folder.
func addressOf(href string) string {
	if strings.HasPrefix(href, "#") {
		return ""
	}
	return strings.TrimPrefix(href, "../")
}

func (r *reader) list(list office.Element) {
	outerStyle := r.listStyle
	if name := list.Attr("style-name"); name != "" {
		r.listStyle = name
	}
	r.listDepth++
	first, ordered := r.styles.firstNumbers[listLevel{r.listStyle, r.listDepth}]
	if list.Attr("continue-numbering") == "true" || list.Attr("continue-list") != "" {
		first = r.counts[r.listDepth] + 1
	}
	next, started := first, false
	for item := range list.Content() {
		if item.Name == "" {
			continue
		}
		if !started {
			if next, started = item.Int("start-value", first), true; ordered {
				r.StartOrderedList(next)
			} else {
				r.Start(document.List)
			}
		}
		r.item(item)
		next++
	}
	if started {
		r.End()
	}
	if ordered {
		r.counts[r.listDepth] = next - 1
	}
	r.listStyle, r.listDepth = outerStyle, r.listDepth-1
}

// item leaves a heading outside the list, which is only there to number it.
func (r *reader) item(item office.Element) {
	started := false
	for e := range item.Content() {
		if e.Name == "" {
			continue
		}
		if !started && e.Name == "p" {
			r.Start(document.Item)
			started = true
		}
		r.block(e)
	}
	if r.setCode(false); started {
		r.End()
	}
}

func (r *reader) rows(table office.Element) {
	const maxRepeats = 64
	isFirst := true
	for row := range table.Named("table-row") {
		r.Start(document.Row)
		for cell := range row.Content() { // a covered cell holds the place of a merged one
			if cell.Name != "" {
				r.StartCell(document.Cell{Header: isFirst, Columns: min(cell.Int("number-columns-repeated", 1), maxRepeats)})
				r.blocks(cell)
				r.End()
			}
		}
		r.End()
		isFirst = false
	}
}
