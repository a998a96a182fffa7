package xlsx

import (
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

// formats shows numbers as a workbook's styles say. excelize formats only the
// cells of a workbook, so each number passes through one in a scratch workbook.
type formats struct {
	ofStyle []int          // the id of each cell style's format
	custom  map[int]string // the codes of those that are not built in

	scratch       *excelize.File
	scratchStyles map[int]int // by the format's id
}

const scratchSheet, scratchCell = "Sheet1", "A1"

func readFormats(styles office.Element) *formats {
	const maxCodeBytes = 1024
	f := &formats{
		custom: map[int]string{}, scratchStyles: map[int]int{},
		// Excel shows its short date as the viewer's country writes it.
		scratch: excelize.NewFile(excelize.Options{ShortDatePattern: "yyyy-mm-dd"}),
	}
	for e := range styles.Content() {
		switch e.Name {
		case "numFmts":
			for format := range e.Named("numFmt") {
				if code := format.Attr("formatCode"); len(code) <= maxCodeBytes {
					f.custom[format.Int("numFmtId", 0)] = code
				}
			}
		case "cellXfs":
			for style := range e.Named("xf") {
				f.ofStyle = append(f.ofStyle, style.Int("numFmtId", 0))
			}
		}
	}
	return f
}

func (f *formats) close() { _ = f.scratch.Close() } // it has no temporary files to remove

func (f *formats) countDaysFrom1904(on bool) error {
	return f.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &on})
}

// apply returns a number as a cell of the given style shows it, or as it is if the format is not understood.
func (f *formats) apply(value string, style int) string {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return value
	}
	const excelDigits = 15
	general := strconv.FormatFloat(number, 'G', excelDigits, 64)
	if style < 0 || style >= len(f.ofStyle) {
		return general
	}
	scratchStyle := f.scratchStyle(f.ofStyle[style])
	if scratchStyle == 0 || f.scratch.SetCellFloat(scratchSheet, scratchCell, number, -1, 64) != nil ||
		f.scratch.SetCellStyle(scratchSheet, scratchCell, scratchCell, scratchStyle) != nil {
		return general
	}
	shown, err := f.scratch.GetCellValue(scratchSheet, scratchCell)
	if err != nil {
		return general
	}
	return shown
}

// scratchStyle returns 0 for the general format.
func (f *formats) scratchStyle(id int) int {
	style, known := f.scratchStyles[id]
	if known {
		return style
	}
	const shortDate = 14
	definition := excelize.Style{NumFmt: id}
	switch code := f.custom[id]; {
	case code == "General" || code == "" && id == 0:
		return 0
	case code != "":
		definition = excelize.Style{CustomNumFmt: &code}
	case 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58: // dates of East Asian editions
		definition.NumFmt = shortDate
	}
	f.scratchStyles[id], _ = f.scratch.NewStyle(&definition)
	return f.scratchStyles[id]
}
