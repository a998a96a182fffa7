// Package xlsx reads Excel workbooks into the document model.
//
// It streams the sheets itself, and leaves only number formats to excelize,
// whose own reader has no bound on memory and ends a damaged sheet in silence.
package xlsx

import (
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// workbook holds what a file's sheets share.
type workbook struct {
	archive *office.Archive
	strings []string
	formats *formats
}

// Read reads the workbook whose main part has the given name. Each sheet that
// is not hidden gives a heading, a table, and the notes on its cells.
func Read(archive *office.Archive, main string) (*document.Document, error) {
	relations := archive.Relations(main)
	book := workbook{archive: archive, formats: readFormats(archive.Part(relations.OfKind("styles")))}
	defer book.formats.close()
	for item := range archive.Part(relations.OfKind("sharedStrings")).Named("si") {
		book.strings = append(book.strings, richText(item))
	}

	var b document.Builder
	for e := range archive.RequiredPart(main).Content() {
		if e.Name == "workbookPr" {
			from1904, _ := strconv.ParseBool(e.Attr("date1904"))
			archive.Fail(book.formats.countDaysFrom1904(from1904))
		}
		for entry := range e.Named("sheet") {
			if state := entry.Attr("state"); state != "hidden" && state != "veryHidden" {
				book.readSheet(relations.Part(entry.RelationID())).write(&b, entry.Attr("name"))
			}
		}
	}
	doc := b.Document()
	doc.Title = archive.Title()
	return doc, archive.Err()
}

// richText joins the runs of a string, without the readings that Japanese text may have.
func richText(parent office.Element) string {
	var text strings.Builder
	for e := range parent.Content() {
		switch e.Name {
		case "t":
			text.WriteString(unescape(e.Text()))
		case "r":
			text.WriteString(richText(e))
		}
	}
	return text.String()
}

// unescape resolves what Excel writes for characters that XML lacks, such as _x000D_.
func unescape(text string) string {
	const length = len("_x000D_")
	var plain strings.Builder
	for {
		at := strings.Index(text, "_x")
		if at < 0 || len(text) < at+length {
			return plain.String() + text
		}
		if code, err := strconv.ParseUint(text[at+2:at+length-1], 16, 16); err == nil && text[at+length-1] == '_' {
			plain.WriteString(text[:at] + string(rune(code)))
			text = text[at+length:]
		} else {
			plain.WriteString(text[:at+2])
			text = text[at+2:]
		}
	}
}
