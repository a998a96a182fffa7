package xlsx

import (
	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/numberformat"
)

// A cellStyle is what a cell's style says of how its value reads.
type cellStyle struct {
	format numberformat.Format
	font   office.Style
}

// readStyles returns a workbook's cell styles, which cells refer to by their index.
func readStyles(archive *office.Archive, part string) []cellStyle {
	const bytesPerEntry = 32
	var (
		styles  []cellStyle
		fonts   []office.Style
		formats = map[int]numberformat.Format{}
	)
	for e := range archive.Part(part).Children() {
		for entry := range e.Children() {
			archive.CountText(bytesPerEntry)
			id := entry.Int("numFmtId", 0)
			switch e.Name {
			case "numFmts":
				formats[id] = archive.NumberFormat(entry.Attr("formatCode"))
			case "fonts":
				fonts = append(fonts, readFont(entry))
			case "cellXfs":
				_, isKnown := formats[id]
				if !isKnown {
					formats[id] = numberformat.Parse(numberformat.BuiltIn(id))
				}
				styles = append(styles, cellStyle{formats[id], at(fonts, entry.Int("fontId", 0))})
			}
		}
	}
	return styles
}

// readFont reads what changes the meaning of text. A header's bold type does not.
func readFont(font office.Element) office.Style {
	style := office.Style{Struck: office.Off, Raised: office.Off, Lowered: office.Off}
	for e := range font.Children() {
		switch e.Name {
		case "name", "rFont":
			style.Font = e.Attr("val")
		case "strike":
			style.Struck = office.OnIf(e.Bool("val", true))
		case "vertAlign":
			style.Raised, style.Lowered = office.OnIf(e.Attr("val") == "superscript"), office.OnIf(e.Attr("val") == "subscript")
		}
	}
	return style
}

// at returns the element with an index that a file gives, or the zero value.
func at[T any](list []T, index int) (element T) {
	if 0 <= index && index < len(list) {
		return list[index]
	}
	return element
}
