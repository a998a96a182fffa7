package xlsx

import (
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office/officetest"
)

// book returns a workbook whose sheet S has the given content.
func book(properties, sheet string) officetest.Parts {
	return officetest.Package("xl/workbook.xml",
		`<workbook>`+properties+`<sheets><sheet name="S" r:id="sheet"/></sheets></workbook>`,
		officetest.Parts{
			"sheet.xml": "<worksheet>" + sheet + "</worksheet>",
			"styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='"Yes";"Yes";"No";"Mr "@'/></numFmts>
				<fonts><font/><font><name val="Wingdings"/></font><font><strike/></font></fonts>
				<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="7"/><xf numFmtId="164"/><xf fontId="1"/><xf fontId="2"/></cellXfs></styleSheet>`,
			"sharedStrings.xml": `<sst><si><r><t>水_x000D_</t></r><r><t>line</t></r><rPh><t>ミズ</t></rPh></si><si><t>ü</t></si>
				<si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r></si></sst>`,
			"_rels/sheet.xml.rels": officetest.Relations("link", "https://example.com/", "drawing", "drawing.xml"),
			"drawing.xml":          "<wsDr><twoCellAnchor><from><col>1</col></from><sp><txBody><p><r><t>Prices are net.</t></r></p></txBody></sp></twoCellAnchor></wsDr>",
		})
}

func row(cells string) string { return "<sheetData><row>" + cells + "</row></sheetData>" }

func TestCellsReadAsExcelShowsThem(t *testing.T) {
	var cases []officetest.Case
	for _, test := range []struct{ name, properties, cell, want string }{
		{"a date", "", `<c s="1"><v>46090</v></c>`, "2026-03-09"},
		{"a date from a Mac", `<workbookPr date1904="1"/>`, `<c s="1"><v>44628</v></c>`, "2026-03-09"},
		{"a built-in currency", "", `<c s="2"><v>-1234.567</v></c>`, "($1,234.57)"},
		{"a section for zero", "", `<c s="3"><v>0</v></c>`, "No"},
		{"a section for text", "", `<c s="3" t="inlineStr"><is><t>Li</t></is></c>`, "Mr Li"},
		{"a style that is missing", "", `<c s="99"><v>0.30000000000000004</v></c>`, "0.3"},
		{"a truth value", "", `<c t="b"><v>1</v></c>`, "TRUE"},
		{"an error", "", `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "#DIV/0!"},
		{"runs without their reading", "", `<c r="XFD1" t="s"><v>0</v></c>`, "水 line"},
		{"a tick in Wingdings", "", `<c s="4" t="s"><v>1</v></c>`, "✓"},
		{"a power", "", `<c t="s"><v>2</v></c>`, "10<sup>3</sup>"},
		{"a price that is struck out", "", `<c s="5"><v>6</v></c>`, "~~6~~"},
		{"a link as a formula", "", `<c t="str"><f>HYPERLINK("https://example.com/","Shop")</f><v>Shop</v></c>`, "[Shop](https://example.com/)"},
	} {
		cases = append(cases, officetest.Case{
			Name: test.name, File: book(test.properties, row("<c><v>1</v></c>"+test.cell)), Markdown: "## S\n\n| 1 | " + test.want + " |\n|---|---|",
		})
	}
	officetest.Check(t, Read, cases)
}

func TestSheets(t *testing.T) {
	officetest.Check(t, Read, []officetest.Case{
		{
			Name: "empty columns go, and the others keep their places",
			File: book("", `<sheetData><row><c r="B1"><v>1</v></c><c r="F1"><v>2</v></c></row><row><c r="F2"><v>3</v></c></row></sheetData>
<hyperlinks><hyperlink ref="F2" r:id="link"/></hyperlinks>`),
			Markdown: "## S\n\n| 1 | 2 |\n|---|---|\n| | [3](https://example.com/) |",
		},
		{
			Name:     "a text box",
			File:     book("", `<drawing r:id="drawing"/>`),
			Markdown: "## S\n\nPrices are net.",
		},
		{
			Name:     "what is printed or checked",
			File:     book("", "<headerFooter><oddHeader>Page</oddHeader></headerFooter><dataValidations><formula1>1</formula1></dataValidations>"),
			Markdown: "",
		},
		{
			Name:     "a formula without its result",
			File:     book("", row("<c><f>1+1</f><v/></c>")),
			Markdown: "",
			Unread:   `without its result`,
		},
		{
			Name:     "a formula whose result is empty",
			File:     book("", row(`<c t="str"><f>""</f><v/></c>`)),
			Markdown: "",
		},
		{
			Name:     "a string that is missing",
			File:     book("", row(`<c t="s"><v>9</v></c>`)),
			Markdown: "",
			Unread:   `missing`,
		},
		{
			Name:     "text in an unknown element",
			File:     book("", row("<c><x:rich>Unknown</x:rich></c>")),
			Markdown: "",
			Unread:   `"x:rich"`,
		},
	})
}

func TestAHiddenSheetIsNamedAndNotRead(t *testing.T) {
	file := book("", `<drawing r:id="drawing"/>`)
	file["xl/workbook.xml"] = strings.Replace(file["xl/workbook.xml"], "</sheets>", `<sheet name="Costs" state="hidden" r:id="sheet"/></sheets>`, 1)
	officetest.Check(t, Read, []officetest.Case{{File: file, Markdown: "## S\n\nPrices are net.", Unread: `hidden sheet "Costs"`}})
}

func TestAChartGivesItsWordsButRepeatsNoCells(t *testing.T) {
	file := book("", `<drawing r:id="drawing"/>`)
	file["xl/drawing.xml"] = `<wsDr><graphicFrame><chart r:id="chart"/></graphicFrame></wsDr>`
	file["xl/_rels/drawing.xml.rels"] = officetest.Relations("chart", "chart.xml")
	file["xl/chart.xml"] = `<chartSpace><title><rich><p><r><t>Sales</t></r></p></rich></title>
		<ser><tx><v>North</v></tx><val><numRef><f>S!A1</f><numCache><pt idx="0"><v>7</v></pt></numCache></numRef></val></ser></chartSpace>`
	officetest.Check(t, Read, []officetest.Case{{File: file, Markdown: "## S\n\nSales\n\nNorth"}})
}
