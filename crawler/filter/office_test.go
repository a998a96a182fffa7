package filter

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func TestFilesSavedByLibreOffice(t *testing.T) {
	// The manual also has a tracked deletion, a comment and a footer.
	const manual = "# First use\n\nThe kettle holds two litres of water.\\[1\\] It lasts 10<sup>4</sup> boils.\n\n" +
		"1. Rinse it.\n   - Use **cold** water.\n2. Boil it twice.\n\n## Spare parts\n\n| Part | Price |\n|---|---|\n| Lid | ~~6~~ 4 |\n\n" +
		"Order them in [the café’s shop](https://example.com/shop).\n\n```\nif boiling:\n    stop()\n```\n\nKeep the base dry.\n\n\\[1\\] Up to the mark."
	for _, test := range []struct{ name, title, markdown string }{
		{"manual.docx", "The K1 kettle", manual},
		{"manual.odt", "The K1 kettle", manual},
		{"talk.pptx", "Why the K1", "## Why the K1\n\n- Boils quickly\n  - See [our tests](https://example.com/tests)\n- Stays quiet\n\n" +
			"> Show the lid here.\n\n## Prices\n\n| Model | Price |\n|---|---|\n| K1 | 24 |"},
		{"prices.xlsx", "prices.xlsx", "## Kettles\n\nWinter prices\n\n| Model | Price | Discount | From | Litres |\n|---|---|---|---|---|\n" +
			"| [K1](https://example.com/k1) | £1,234.50 | 15% | 9 March 2026 | 0.3 |\n| K2 | | | | 2 |\n\n> C4: For fifty."},
	} {
		t.Run(test.name, func(t *testing.T) {
			content := read(t, test.name, fixture(t, test.name))
			if wantMarkdown(t, content, test.markdown); content.Title != test.title || len(content.Links) != 1 {
				t.Errorf("got the title %q and the links %v", content.Title, content.Links)
			}
		})
	}
}

// relations lists targets, each as its id, which is also its kind, and its name.
func relations(pairs ...string) string {
	var list strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&list, `<Relationship Id=%q Type="http://a.test/%[1]s" Target=%q/>`, pairs[i], pairs[i+1])
	}
	return "<Relationships>" + list.String() + "</Relationships>"
}

func wordFile(body string) string {
	return zipOf(map[string]string{
		"_rels/.rels":                  relations("officeDocument", "/word/document.xml"),
		"word/document.xml":            "<w:document><w:body>" + body + "</w:body></w:document>",
		"word/_rels/document.xml.rels": relations("styles", "styles.xml"),
		"word/styles.xml": `<styles><style styleId="berschrift2"><name val="heading 2"/></style>
			<style styleId="Own"><basedOn val="berschrift2"/></style><style styleId="Loop"><basedOn val="Loop"/></style></styles>`,
	})
}

func TestWhatWordWrites(t *testing.T) {
	for _, test := range []struct{ name, body, want string }{
		{"an inherited heading in a German edition", `<p><pPr><pStyle val="Own"/></pPr><r><t>Pflege</t></r></p>`, "## Pflege"},
		{"a style that is based on itself", `<p><pPr><pStyle val="Loop"/></pPr><r><t>Text</t></r></p>`, "Text"},
		{
			"moved and hidden text",
			`<p><moveFrom><r><t>old</t></r></moveFrom><moveTo><r><t>new</t></r></moveTo><r><rPr><vanish/></rPr><t>hidden</t></r></p>`, "new",
		},
		{
			"text raised by its position",
			`<p><r><rPr><position val="1"/></rPr><t>10</t></r><r><rPr><position val="8"/></rPr><t>4</t></r></p>`, "10<sup>4</sup>",
		},
		{"a changed style", `<p><pPr><pPrChange><pPr><pStyle val="Own"/></pPr></pPrChange></pPr><r><t>Text</t></r></p>`, "Text"},
		{
			"a link as a field",
			`<p><r><fldChar fldCharType="begin"/></r><r><instrText> HYPERLINK "https://exam</instrText></r><r><instrText>ple.com/" \o "Tip"</instrText></r>
			<r><fldChar fldCharType="separate"/></r><r><t>Shop</t></r><r><fldChar fldCharType="end"/></r><r><t>.</t></r></p>`,
			"[Shop](https://example.com/).",
		},
		{
			"a content control, and a merged cell",
			`<sdt><sdtContent><tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr><p><r><t>A</t></r></p></tc><tc><p><r><t>B</t></r></p></tc></tr>
			<tr>` + strings.Repeat("<tc><p><r><t>1</t></r></p></tc>", 3) + `</tr></tbl></sdtContent></sdt>`,
			"| A | | B |\n|---|---|---|\n| 1 | 1 | 1 |",
		},
		{"ruby", `<p><r><ruby><rt><r><t>みず</t></r></rt><rubyBase><r><t>水</t></r></rubyBase></ruby></r></p>`, "水"},
	} {
		t.Run(test.name, func(t *testing.T) { wantMarkdown(t, read(t, "a.docx", wordFile(test.body)), test.want) })
	}
}

func TestSlidesComeInThePresentationsOrder(t *testing.T) {
	slide := func(text string) string {
		return "<sld><sp><txBody><p><r><t>" + text + "</t></r></p></txBody></sp></sld>"
	}
	wantMarkdown(t, read(t, "a.pptx", zipOf(map[string]string{
		"_rels/.rels":                     relations("officeDocument", "ppt/presentation.xml"),
		"ppt/presentation.xml":            `<presentation><sldId id="256" r:id="b"/><sldId id="257" r:id="a"/></presentation>`,
		"ppt/_rels/presentation.xml.rels": relations("a", "slides/slide1.xml", "b", "slides/slide2.xml"),
		"ppt/slides/slide1.xml":           slide("Last"),
		"ppt/slides/slide2.xml":           slide("First"),
	})), "First\n\nLast")
}

func workbook(properties, shared, cells string) string {
	return zipOf(map[string]string{
		"_rels/.rels":                relations("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml":            `<workbook>` + properties + `<sheets><sheet name="S" r:id="sheet"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": relations("sheet", "sheet.xml", "styles", "styles.xml", "sharedStrings", "strings.xml"),
		"xl/styles.xml":              `<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="4"/><xf numFmtId="20"/></cellXfs></styleSheet>`,
		"xl/strings.xml":             "<sst><si>" + shared + "</si></sst>",
		"xl/sheet.xml":               "<worksheet><sheetData><row>" + cells + "</row></sheetData></worksheet>",
	})
}

func TestCellsReadAsExcelShowsThem(t *testing.T) {
	for _, test := range []struct{ properties, cell, want string }{
		{"", `<c s="1"><v>46090</v></c>`, "2026-03-09"},
		{`<workbookPr date1904="1"/>`, `<c s="1"><v>44628</v></c>`, "2026-03-09"},
		{"", `<c s="2"><v>1234.567</v></c>`, "1,234.57"},
		{"", `<c s="3"><v>0.75</v></c>`, "18:00"},
		{"", `<c><v>0.30000000000000004</v></c>`, "0.3"},
		{"", `<c><v>4006381333931</v></c>`, "4006381333931"},
		{"", `<c t="b"><v>1</v></c>`, "TRUE"},
		{"", `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "#DIV/0!"},
		{"", `<c r="XFD1" t="s"><v>0</v></c>`, "水 line"},
	} {
		file := workbook(test.properties, "<r><t>水_x000D_</t></r><r><t>line</t></r><rPh><t>ミズ</t></rPh>", test.cell)
		if got := read(t, "a.xlsx", file).Text; got != "S\n"+test.want {
			t.Errorf("%s shows %q, want %q", test.cell, got, test.want)
		}
	}
}

// claiming returns a Word file whose main part claims a size that it does not have.
func claiming(size uint64) string {
	const content = "<document><p><r><t>Text</t></r></p></document>"
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	part, _ := archive.Create("_rels/.rels") // writing to memory cannot fail
	_, _ = part.Write([]byte(relations("officeDocument", "word/document.xml")))
	part, _ = archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", CompressedSize64: uint64(len(content)), UncompressedSize64: size})
	_, _ = part.Write([]byte(content))
	_ = archive.Close()
	return packed.String()
}

func TestBadOfficeFilesFailWithAReason(t *testing.T) {
	for _, test := range []struct{ name, file, want string }{
		{"cut short", fixture(t, "manual.docx")[:3000], "damaged or cut short"},
		{"XML that is cut short", wordFile("<p><r><t>Half"), `word/document.xml" cannot be read`},
		{"a huge part", claiming(900 << 20), "unpacks to more than the limit of 128 MiB"},
		{"a part that is larger than it claims", claiming(10), "damaged"},
		{"a string in very many cells", workbook("", "<t>"+strings.Repeat("a", 1<<20)+"</t>", strings.Repeat(`<c t="s"><v>0</v></c>`, 200)), "unpacks to more"},
		{"an endless tag", wordFile("<p " + strings.Repeat(" ", 3<<20) + "/>"), "longer than the limit of 2 MiB"},
		{"deep nesting", wordFile(strings.Repeat("<tbl><tr><tc>", 1000)), "deeper than the limit"},
	} {
		if _, err := tryRead(t, "a.docx", test.file); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
}

func TestSoundFilesWithoutTextHaveANote(t *testing.T) {
	for _, test := range []struct{ file, want string }{
		{wordFile("<p/>"), "no text"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"), "encrypted"},
		{zipOf(map[string]string{"content.xml": "\x8a\x01", "META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>"}), "encrypted"},
	} {
		if content := read(t, "a.docx", test.file); !strings.Contains(content.Note, test.want) || content.Fingerprint != 0 || content.Sketch != nil {
			t.Errorf("got %+v with the note %q, want nothing but %q", content.Page, content.Note, test.want)
		}
	}
}
