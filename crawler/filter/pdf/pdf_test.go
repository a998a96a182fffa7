package pdf

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdfium"
	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdftest"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

type (
	page = pdftest.Page
	text = pdftest.Text
)

func newReader(t *testing.T) *Reader {
	t.Helper()
	r := NewReader()
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func fileOf(pages ...page) []byte { return pdftest.File{Pages: pages}.Bytes() }

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func column(x float64, name string) (lines page, joined string) {
	var texts []string
	for _, word := range []string{"one", "two", "six", "ten", "end"} {
		texts = append(texts, fmt.Sprintf("the %s column goes on and on with line %s", name, word))
	}
	return pdftest.Lines(x, 200, texts...), strings.Join(texts, " ")
}

func withHeads(number int, body ...text) page {
	return slices.Concat(page{{X: 50, Y: 40, Text: "The kettle manual"}, {X: 280, Y: 770, Text: fmt.Sprintf("Page %d of 3", number)}}, body)
}

func TestLayout(t *testing.T) {
	left, leftText := column(50, "left")
	right, rightText := column(320, "next")
	var across page
	for i := range left {
		across = append(across, left[i], right[i])
	}
	title := page{{X: 200, Y: 170, Size: 20, Text: "A title over both"}}
	columns := "# A title over both\n\n" + leftText + " " + rightText

	prices := func(first int) (rows page) {
		for i := range 3 {
			y := 40 + 30*float64(i)
			rows = append(rows, text{X: 50, Y: y, Text: fmt.Sprint("Part ", 7*(first+i))}, text{X: 300, Y: y, Text: fmt.Sprint(3 * (first + i))})
		}
		return rows
	}
	entry := func(y float64, name string, number int) text {
		return text{X: 50, Y: y, Text: fmt.Sprintf("%s %s %d", name, strings.Repeat(". ", 20), number)}
	}
	heading := func(y float64, name string) text { return text{X: 50, Y: y, Size: 16, Text: name} }

	checkMarkdown(t, []markdownCase{
		{"columns", fileOf(slices.Concat(title, left, right)), columns},
		{"columns drawn across the page", fileOf(slices.Concat(title, across)), columns},
		{"columns drawn from the right, and the title last", fileOf(slices.Concat(right, left, title)), columns},
		{
			"hyphens and ligatures",
			fileOf(pdftest.Lines(50, 200, "A well-known \x01lter is used for exam-", "ple in the café, which is very well-", "known to all of the town of Stow-", "Market.")),
			"A well-known filter is used for example in the café, which is very well-known to all of the town of Stow-Market.",
		},
		{
			"running heads, and a word across pages",
			fileOf(withHeads(1, text{X: 50, Y: 700, Text: "Fill it to the mark with fresh, cold wa-"}),
				withHeads(2, text{X: 50, Y: 200, Text: "ter from the tap."}), withHeads(3, text{X: 50, Y: 200, Text: "Switch it on."})),
			"Fill it to the mark with fresh, cold water from the tap.\n\nSwitch it on.",
		},
		{
			"footnotes that are numbered as their pages",
			fileOf(page{{X: 50, Y: 760, Text: "1 See Smith."}}, page{{X: 50, Y: 760, Text: "2 See Jones."}}, page{{X: 50, Y: 300, Text: "End."}, {X: 50, Y: 760, Text: "3 See Brown."}}),
			"1 See Smith.\n\n2 See Jones.\n\nEnd.\n\n3 See Brown.",
		},
		{
			"a numbered list, and a sentence that starts with a number",
			fileOf(pdftest.Lines(50, 200, "Do this:", "1. Fill it.", "2. Switch it on.", "3) Wait.", "7. May is a holiday.")),
			"Do this:\n\n1. Fill it.\n2. Switch it on.\n3. Wait.\n\n7\\. May is a holiday.",
		},
		{"pages with nothing but the same line", fileOf(pdftest.Lines(50, 40, "Fragile."), pdftest.Lines(50, 40, "Fragile.")), "Fragile.\n\nFragile."},
		{
			"a table of figures that starts at the top of each page",
			fileOf(slices.Concat(prices(1)[:2], pdftest.Lines(50, 400, "Net.")), prices(2)[:2], prices(3)[:2]),
			"Part 7 3\n\nNet.\n\nPart 14 6\n\nPart 21 9",
		},
		{
			"a table with a cell of two lines",
			fileOf(page{
				{X: 50, Y: 200, Text: "Part"},
				{X: 150, Y: 200, Text: "Use"},
				{X: 50, Y: 212, Text: "Lid"},
				{X: 150, Y: 212, Text: "Keeps the"},
				{X: 150, Y: 224, Text: "steam in"},
				{X: 50, Y: 236, Text: "Base"},
				{X: 150, Y: 236, Text: "Heats"},
			}),
			"| Part | Use |\n|---|---|\n| Lid | Keeps the steam in |\n| Base | Heats |",
		},
		{
			"contents go, and prices stay",
			fileOf(page{entry(200, "Lids", 2), entry(212, "Bases", 2), entry(224, "Cords", 2), entry(300, "A spare lid", 2)},
				page{heading(200, "Lids"), heading(300, "Bases"), heading(400, "Cords")}),
			"A spare lid … 2\n\n# Lids\n\n# Bases\n\n# Cords",
		},
		{
			"a heading that only the outline shows",
			pdftest.File{Outline: []pdftest.Bookmark{{Title: "Care"}}, Pages: []page{{{X: 50, Y: 200, Text: "2 Care"}, {X: 50, Y: 230, Text: "Care is simple."}}}}.Bytes(),
			"# 2 Care\n\nCare is simple.",
		},
		{
			"a list, a link and code",
			fileOf(page{
				{X: 50, Y: 200, Text: "\x02 Rinse it well before its first use."},
				{X: 50, Y: 212, Text: "\x02 Ask"},
				{X: 77, Y: 212, Text: "the shop", Link: "/shop"},
				{X: 50, Y: 250, Font: pdftest.Monospace, Text: "if hot:"},
				{X: 74, Y: 262, Font: pdftest.Monospace, Text: "stop()"},
			}),
			"- Rinse it well before its first use.\n- Ask [the shop](http://a.test/shop)\n\n```\nif hot:\n    stop()\n```",
		},
		{
			"text that is turned, and scaled by its matrix",
			fileOf(page{{Raw: "BT /F0 1 Tf 0 20 -20 0 100 200 Tm (Sideways) Tj 0 10 -10 0 130 200 Tm (It reads from the bottom up.) Tj ET"}}),
			"# Sideways\n\nIt reads from the bottom up.",
		},
		{
			"a negative size that its matrix turns upright",
			fileOf(page{{Raw: "BT /F0 -10 Tf -1 0 0 -1 50 500 Tm (Fill the kettle to the mark) Tj 0 12 Td (and switch it on.) Tj ET"}}),
			"Fill the kettle to the mark and switch it on.",
		},
		{"an accent that is drawn apart", fileOf(page{{Raw: "BT /F0 10 Tf 50 500 Td [(caf) -110 (\\264) 444 (e noir)] TJ ET"}}), "café noir"},
		{"vertical Japanese", fixture(t, "vertical.pdf"), "やかんに水を入れて、火にかけます。お湯が沸いたら、火を止めてください。\n\n使い終わったら、よく乾かします。"},
	})
}

// The file was saved by LibreOffice, and is encrypted with only an owner's password.
func TestTaggedFileThatOpensWithoutAPassword(t *testing.T) {
	result, err := newReader(t).Read(t.Context(), fixture(t, "tagged.pdf"))
	if err != nil {
		t.Fatal(err)
	}
	got := result.Document.Markdown(document.MarkdownOptions{URL: "http://a.test/"})
	for _, want := range []string{"# First use\n", "10<sup>4</sup> boils", "## Spare parts\n\n| Part | Price |\n|---|---|\n| Lid |", "[the café’s shop](https://example.com/shop)."} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
	if result.Document.Title != "The K1 kettle" || strings.Contains(got, "Page 1") {
		t.Errorf("want the file's title and no page number, got %q and:\n%s", result.Document.Title, got)
	}
}

func TestReasons(t *testing.T) {
	r := newReader(t)
	scan, words := page{{Raw: pdftest.Picture}, {X: 50, Y: 780, Text: "Scanned with a phone"}}, pdftest.Lines(50, 200, "Some words.")
	onPicture := func(line string) page { return page{{Raw: pdftest.Picture}, {X: 50, Y: 100, Text: line}} }
	for _, test := range []struct {
		name          string
		file          []byte
		note, failure string
		wantsItsText  bool
	}{
		{name: "a scan", file: fileOf(onPicture("")), note: "it is a scan"},
		{name: "a poster", file: fileOf(onPicture("Closed on Monday.")), note: "1 of 1", wantsItsText: true},
		{name: "a stamp with page numbers", file: fileOf(onPicture("Scan, page 9"), onPicture("Scan, page 10")), note: "it is a scan"},
		{name: "a stamp on most pages", file: fileOf(scan, scan, onPicture("")), note: "it is a scan"},
		{name: "a line on each picture", file: fileOf(onPicture("Closed on Monday."), onPicture("Entry is free.")), note: "2 of 2", wantsItsText: true},
		{name: "a line on one picture", file: fileOf(onPicture("Closed on Monday."), onPicture("")), note: "2 of 2", wantsItsText: true},
		{name: "an empty page", file: fileOf(nil), note: "has no text"},
		{name: "a password", file: pdftest.File{Pages: []page{words}, Locked: true}.Bytes(), note: "encrypted"},
		{name: "a scan among pages", file: fileOf(words, scan), note: "1 of 2", wantsItsText: true},
		{name: "cut short", file: fileOf(words)[:300], failure: "damaged"},
	} {
		result, err := r.Read(t.Context(), test.file)
		switch {
		case err != nil:
			if test.failure == "" || !strings.Contains(err.Error(), test.failure) {
				t.Errorf("%s: failed with %v", test.name, err)
			}
		case test.failure != "" || !strings.Contains(result.Note, test.note) || (result.Document.Text() != "") != test.wantsItsText:
			t.Errorf("%s: got the note %q and the text %q", test.name, result.Note, result.Document.Text())
		}
	}
}

func TestAFileWithoutTextKeepsItsLinks(t *testing.T) {
	links := []string{"/shop"}
	for name, file := range map[string]pdfium.File{
		"a scan":        {Pages: []pdfium.Page{{Links: links, IsPicture: true}}},
		"an empty page": {Pages: []pdfium.Page{{Links: links}}},
		"unknown fonts": {Pages: []pdfium.Page{{Links: links, Characters: 9, Unmapped: 9}}},
		"an XFA form":   {Pages: []pdfium.Page{{Links: links}}, IsXFA: true},
	} {
		result, err := layOut(&file)
		if err != nil || !slices.Equal(result.Links, links) {
			t.Errorf("%s: got %+v and %v", name, result, err)
		}
	}
}

// FuzzLayout scatters words over a page. Wherever they land, each must be in the text once.
func FuzzLayout(f *testing.F) {
	for seed := range uint64(200) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(values ...float32) float32 { return values[random.IntN(len(values))] }
		var scattered pdfium.Page
		for i := range 1 + random.IntN(80) {
			x, y, size := pick(50, 50, 60, 200, 320, 320), 12*float32(random.IntN(12))+pick(0, 0, 3), pick(10, 10, 10, 6, 18)
			run := pdfium.Run{
				Text:      fmt.Sprintf("%s<%d>%s", []string{"", "a", "•", "水"}[random.IntN(4)], i, []string{"", ".", "b-", "\u00ad", " . . . . . . 1"}[random.IntN(5)]),
				Direction: pdfium.Direction(pick(0, 0, 0, 0, 3)), Baseline: y,
				Box:  pdfium.Box{Left: x, Top: y - size, Right: x + pick(5, 100, 130, 400), Bottom: y},
				Font: pdfium.Font{Size: size, Bold: random.IntN(5) == 0, Monospace: random.IntN(5) == 0},
				Link: []string{"", "", "/a"}[random.IntN(3)], Struck: random.IntN(5) == 0,
			}
			if seed%3 == 0 {
				run.Tag = pdfium.Tag{Block: random.IntN(3), Heading: random.IntN(2), Table: random.IntN(2), Row: random.IntN(3), Column: random.IntN(3)}
			}
			scattered.Runs = append(scattered.Runs, run)
		}
		result, err := layOut(&pdfium.File{Pages: []pdfium.Page{scattered}})
		if err != nil {
			t.Fatal(err)
		}
		for i := range scattered.Runs {
			if count := strings.Count(result.Document.Text(), fmt.Sprintf("<%d>", i)); count != 1 {
				t.Fatalf("word %d is there %d times:\n%s", i, count, result.Document.Text())
			}
		}
	})
}

func TestPagesThatReachALimitAreCounted(t *testing.T) {
	line := text{X: 50, Y: 100, Text: "The kettle is red."}
	lines := text{Raw: strings.Repeat("50 20 m 60 20 l S\n", 10_001)}
	links := slices.Repeat(page{{X: 50, Y: 100, Text: "a", Link: "https://a.test/"}}, 2001)
	result, err := newReader(t).Read(t.Context(), fileOf(page{line}, page{line, lines}, links))
	if err != nil || !strings.Contains(result.Note, "too many objects") || !strings.HasSuffix(result.Note, ": 2 of 3") {
		t.Errorf("got %+v and %v, want a note on two pages", result, err)
	}
}
