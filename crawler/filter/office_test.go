package filter

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office/officetest"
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
			wantMarkdown(t, content, test.markdown)
			notes := map[string]string{"prices.xlsx": `a part of the file was not read: its hidden sheet "Margins"`}
			if content.Note != notes[test.name] {
				t.Errorf("got the note %q", content.Note)
			}
			if content.Title != test.title || len(content.Links) != 1 {
				t.Errorf("got the title %q and the links %v", content.Title, content.Links)
			}
		})
	}
}

func wordFile(body string) string { return officetest.Word(body, nil).Zip() }

func workbook(shared, cells string) string {
	return officetest.Package("xl/workbook.xml", `<workbook><sheets><sheet name="S" r:id="sheet"/></sheets></workbook>`, officetest.Parts{
		"sharedStrings.xml": "<sst><si>" + shared + "</si></sst>",
		"sheet.xml":         "<worksheet><sheetData><row>" + cells + "</row></sheetData></worksheet>",
	}).Zip()
}

// claiming returns a Word file whose main part claims a size that it does not have.
func claiming(size uint64) string {
	const content = "<document><p><r><t>Text</t></r></p></document>"
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	part, _ := archive.Create("_rels/.rels") // writing to memory cannot fail
	_, _ = part.Write([]byte(officetest.Relations("officeDocument", "word/document.xml")))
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
		{"a string in very many cells", workbook("<t>"+strings.Repeat("a", 1<<20)+"</t>", strings.Repeat(`<c t="s"><v>0</v></c>`, 200)), "unpacks to more"},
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
			t.Errorf("got %+v with the note %q, want nothing but %q", content, content.Note, test.want)
		}
	}
}

func TestPlaceholderTitleGivesWayToTheHeading(t *testing.T) {
	file := officetest.Word(`<p><pPr><outlineLvl val="0"/></pPr><r><t>Survey</t></r></p>`, nil)
	file["_rels/.rels"] = officetest.Relations("officeDocument", "word/document.xml", "core-properties", "core.xml")
	file["core.xml"] = "<properties><title>Word Document</title></properties>"
	if got := read(t, "a.docx", file.Zip()).Title; got != "Survey" {
		t.Errorf("got the title %q", got)
	}
}

func TestFileWithUnreadTextKeepsTheRestAndHasANote(t *testing.T) {
	content := read(t, "a.docx", wordFile("<p><r><t>Known</t><x:new>Unknown</x:new></r></p>"))
	if content.Text != "Known" || content.Fingerprint == 0 || !strings.Contains(content.Note, "x:new") {
		t.Errorf("got the text %q and the note %q", content.Text, content.Note)
	}
}
