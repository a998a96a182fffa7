// Package pdftest writes small PDFs for tests.
package pdftest

import (
	"bytes"
	"fmt"
	"strings"
)

// A File is a PDF with pages of 600 by 800 points.
type File struct {
	Title   string
	Pages   []Page
	Outline []Bookmark
	Locked  bool // it needs a password
	// Glyphs are what the letters from A on stand for in the font Mapped.
	Glyphs []string
	// Objects are numbered from FirstObject on. Fields refers to those that are fields of a form.
	Objects []string
	Fields  string
}

// FirstObject is the number of the first of a File's Objects.
const FirstObject = 5

// A Bookmark is an entry at the top level of the outline.
type Bookmark struct {
	Title string
	Page  int // from 0
}

// A Page is what is drawn on a page, in that order.
type Page []Text

// Text is a line in Latin-1, or else raw drawing operators.
type Text struct {
	X, Y float64 // from the top left corner
	Text string
	Size float64 // 10 if it is 0
	Font Font
	Link string
	Raw  string
	// Annotation is one's dictionary, or a reference to it.
	Annotation string
}

// A Font is one of those that every viewer has.
type Font int

// The fonts. In Regular, \x01 is the ligature fi and \x02 a bullet.
const (
	Regular Font = iota
	Bold
	Monospace
	Mapped // it is called Symbol
)

// Picture is an image that covers its page.
const Picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"

const pageHeight = 800

// Lines returns lines of text, one under the other.
func Lines(x, y float64, lines ...string) Page {
	page := make(Page, len(lines))
	for i, line := range lines {
		page[i] = Text{X: x, Y: y + 12*float64(i), Text: line}
	}
	return page
}

// Bytes returns the file.
func (f File) Bytes() []byte {
	// The first four objects are the catalog, the page tree, the outline and the title.
	objects := append(make([]string, FirstObject-1), f.Objects...)
	add := func(format string, args ...any) string {
		objects = append(objects, fmt.Sprintf(format, args...))
		return fmt.Sprintf("%d 0 R", len(objects))
	}
	const font = "<</Type/Font/Subtype/Type1/BaseFont/%s/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi/bullet]>>>>"
	fonts := fmt.Sprintf("/F0 %s/F1 %s/F2 %s", add(font, "Helvetica"), add(font, "Helvetica-Bold"), add(font, "Courier"))
	fonts += "/F3 " + add("<</Type/Font/Subtype/Type1/BaseFont/SymbolMT/FirstChar 32/Widths[%s]/ToUnicode %s>>",
		strings.Repeat("500 ", 96), add("%s", Stream("", f.glyphMap())))
	var pages []string
	for _, page := range f.Pages {
		content, links := page.operators()
		pages = append(pages, add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 %d]/Resources<</Font<<%s>>/XObject<</X %d 0 R>>>>/Annots[%s]/Contents %s>>",
			pageHeight, fonts, FirstObject, links, add("%s", Stream("", content))))
	}
	objects[0] = "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>"
	if f.Fields != "" {
		objects[0] = "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[" + f.Fields + "]>>>>"
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), strings.Join(pages, " "))
	objects[2] = fmt.Sprintf("<</First %d 0 R>>", len(objects)+1)
	objects[3] = fmt.Sprintf("<</Title %s>>", literal(f.Title))
	for _, mark := range f.Outline {
		add("<</Title %s/Dest[%s/Fit]/Next %d 0 R>>", literal(mark.Title), pages[mark.Page], len(objects)+2)
	}

	var file, offsets bytes.Buffer
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&offsets, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	lock := ""
	if f.Locked {
		lock = fmt.Sprintf("/ID[(1)(1)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%032d)/U(%032d)>>", 1, 2)
	}
	fmt.Fprintf(&file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R/Info 4 0 R%[3]s>>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, &offsets, lock, file.Len())
	return file.Bytes()
}

// Stream returns an object with content, and with further entries in its dictionary.
// A page draws the first of a File's Objects with "/X Do".
func Stream(entries, content string) string {
	return fmt.Sprintf("<</Length %d%s>>\nstream\n%s\nendstream", len(content), entries, content)
}

func (f File) glyphMap() string {
	var pairs strings.Builder
	for i, glyph := range f.Glyphs {
		fmt.Fprintf(&pairs, "<%02X> <", 'A'+i)
		for _, c := range glyph {
			fmt.Fprintf(&pairs, "%04X", c)
		}
		pairs.WriteString(">\n")
	}
	return fmt.Sprintf("begincmap 1 begincodespacerange <00> <FF> endcodespacerange %d beginbfchar\n%sendbfchar endcmap", len(f.Glyphs), &pairs)
}

func (p Page) operators() (content, links string) {
	var drawn, linked strings.Builder
	for _, t := range p {
		if t.Size == 0 {
			t.Size = 10
		}
		y := pageHeight - t.Y
		drawn.WriteString("\n" + t.Raw + "\n")
		linked.WriteString(t.Annotation + " ")
		if t.Text != "" {
			fmt.Fprintf(&drawn, "BT /F%d %g Tf %g %g Td %s Tj ET", t.Font, t.Size, t.X, y, literal(t.Text))
		}
		if t.Link != "" {
			fmt.Fprintf(&linked, "<</Subtype/Link/Rect[%g %g %g %g]/A<</S/URI/URI %s>>>>",
				t.X, y-t.Size/4, t.X+0.55*t.Size*float64(len(t.Text)), y+t.Size, literal(t.Link))
		}
	}
	return drawn.String(), linked.String()
}

func literal(text string) string {
	escaped := []byte{'('}
	for _, c := range text {
		if c < ' ' || c > '~' || strings.ContainsRune(`()\`, c) {
			escaped = fmt.Appendf(escaped, `\%03o`, byte(c))
		} else {
			escaped = append(escaped, byte(c))
		}
	}
	return string(escaped) + ")"
}
