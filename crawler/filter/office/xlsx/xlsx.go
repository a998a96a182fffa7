// Package xlsx reads Excel workbooks into the document model.
//
// It streams the sheets itself, as excelize's reader has no bound on memory and ends a damaged sheet in silence.
package xlsx

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/numberformat"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// workbook holds what a file's sheets share.
type workbook struct {
	archive  *office.Archive
	strings  []richText
	styles   []cellStyle
	calendar numberformat.Calendar
}

// Read reads a workbook. Each sheet that is not hidden gives a heading, a
// table, the text of its shapes, and the notes on its cells.
func Read(archive *office.Archive) (*document.Document, error) {
	main := archive.MainPart()
	relations := archive.Relations(main)
	book := workbook{archive: archive, styles: readStyles(archive, relations.OfKind("styles"))}
	for item := range archive.Part(relations.OfKind("sharedStrings")).Watched().Named("si") {
		book.strings = append(book.strings, readRichText(item))
	}

	var b document.Builder
	var hidden []string
	for e := range archive.RequiredPart(main).Children() {
		if e.Name == "workbookPr" {
			book.calendar.From1904 = e.Bool("date1904", false)
		}
		for entry := range e.Named("sheet") {
			state := entry.Attr("state")
			if state == "hidden" || state == "veryHidden" {
				hidden = append(hidden, entry.Attr("name"))
			} else {
				book.readSheet(relations.Part(entry.RelationID())).write(&b, entry.Attr("name"))
			}
		}
	}
	if len(hidden) > 0 { // last, since only the first reason is told
		archive.NotRead(fmt.Sprintf("its hidden sheet %.60q", hidden[0]))
	}
	doc := b.Document()
	doc.Title = archive.Title()
	return doc, archive.Err()
}
