package numberformat

import (
	"errors"

	"github.com/xuri/excelize/v2"
)

// A Calendar shows the numbers of one workbook as dates and times. excelize formats
// only the cells of a workbook, so each number passes through one in a scratch workbook.
type Calendar struct {
	From1904 bool // days count from 1904, as on old Macs, and not from 1900

	scratch *excelize.File // nil until the first date; it holds only memory
	styles  map[string]int // by code
}

func (c *Calendar) show(value float64, code string) string {
	const sheet, cell = "Sheet1", "A1"
	style := c.styleOf(code)
	err := errors.Join(c.scratch.SetCellFloat(sheet, cell, value, -1, 64), c.scratch.SetCellStyle(sheet, cell, cell, style))
	shown, readErr := c.scratch.GetCellValue(sheet, cell)
	if err != nil || readErr != nil {
		return general(value)
	}
	return shown
}

func (c *Calendar) styleOf(code string) int {
	if c.scratch == nil {
		c.scratch, c.styles = excelize.NewFile(), map[string]int{}
		_ = c.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &c.From1904}) // a new workbook is sound
	}
	style, known := c.styles[code]
	if !known {
		style, _ = c.scratch.NewStyle(&excelize.Style{CustomNumFmt: &code}) // 0, the general format, if it is refused
		c.styles[code] = style
	}
	return style
}
