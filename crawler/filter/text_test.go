package filter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

func TestMarkdownIsRead(t *testing.T) {
	const source = "---\ntitle: Notes\n---\nField notes\n===\n\n* see [the next][n] &amp; <a href=\"raw.md\">this</a>\n* [x] www.example.com\n\n" +
		"<Note title=\"Hot\">\nMind the steam.\n</Note>\n\n## Code\n\n~~~go\nx := `[no](link)`\n~~~\n\n[n]: next.md"
	content := read(t, "a.md", "\ufeff"+strings.ReplaceAll(source, "\n", "\r\n"))
	if want := "Field notes\nsee the next & this\n[x] www.example.com\nMind the steam.\nCode\nx := `[no](link)`"; content.Text != want {
		t.Errorf("got the text %q, want %q", content.Text, want)
	}
	var links []string
	for _, link := range content.Links {
		links = append(links, link.Href)
	}
	if want := []string{"next.md", "raw.md", "http://www.example.com"}; !slices.Equal(links, want) {
		t.Errorf("got the links %q, want %q", links, want)
	}
	parts := content.Document.Parts(document.MarkdownOptions{})
	if i := slices.IndexFunc(parts, func(p document.Part) bool { return p.Anchor == "code" }); i < 0 || strings.TrimSpace(parts[i].Markdown) != "## Code" {
		t.Errorf("no part is the heading alone: %+v", parts)
	}
}

func TestMarkdownKeepsItsFootnotes(t *testing.T) {
	got := read(t, "a.md", "Boil it.[^1]\n\n[^1]: Twice\n[^old]: https://example.com/\n\n    More.\n\nEnd").Text
	if want := "Boil it.[^1]\n[^1]: Twice\n[^old]: https://example.com/\nMore.\nEnd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Without its guards, the parser takes quadratic time for these.
func TestMarkdownWithEndlessMarksKeepsItsText(t *testing.T) {
	for _, mark := range []string{">", "- ", "*a_ ", "[a](", "<a ", "$a ", "$$a\n", "[^a]: "} {
		if text := read(t, "a.md", strings.Repeat(mark, 10_000)+" the end").Text; !strings.HasSuffix(text, "the end") {
			t.Errorf("after many %q, the text ends with %q", mark, text[max(len(text)-20, 0):])
		}
	}
}

func TestMarkdownThatWouldFillTheMemoryIsRefused(t *testing.T) {
	table := strings.Repeat("|a", 3000) + "\n" + strings.Repeat("|-", 3000) + "\n" + strings.Repeat("a\n", 30_000)
	if _, err := tryRead(t, "a.md", table); err == nil || !strings.Contains(err.Error(), "more elements than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestDataReadsTheSameHoweverItIsWritten(t *testing.T) {
	for _, test := range []struct {
		name, want string
		forms      []string
	}{
		{"a.json", "{\n  \"id\": 12345678901234567890,\n  \"parts\": [\n    \"café <b>\",\n    {}\n  ]\n}", []string{
			`{"parts":["caf\u00e9 \u003cb>",{}],"id":12345678901234567890}`,
			"\ufeff{\r\n\t\"id\": 12345678901234567890,\r\n\t\"parts\": [ \"café <b>\", { } ]\r\n}\r\n",
		}},
		{"a.json", `{"cut": "sho`, []string{`{"cut": "sho`}},
		{"a.xml", "<a:list x=\"1\" y=\"2\">\n  <item>café &amp; tea</item>\n  <item></item>\n</a:list>", []string{
			`<a:list y='2' x="1"><item><![CDATA[café & tea]]></item><item/></a:list>`,
			"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<!-- made at 10:00 -->\n<a:list x=\"1\" y=\"2\">\n\t<item>\n\t\tcaf\xe9 &amp; tea\n\t</item>\n\t<item></item>\n</a:list>\n",
		}},
		{"a.csv", "Prices\nPart\tPrice\nCafé, large\t3,50", []string{
			"Prices\nPart,Price\n\"Café, large\", \"3,50\"\n",
			"sep=;\r\nPrices;;\r\n;;\r\nPart;Price;\r\nCaf\xe9, large;3,50;\r\n",
			"Prices\rPart\tPrice\rCafé, large\t3,50",
		}},
	} {
		for _, form := range test.forms {
			if got := read(t, test.name, form).Text; got != test.want {
				t.Errorf("%q reads as %q, want %q", form, got, test.want)
			}
		}
	}
}

func TestDataWithTheSameCharactersInOtherCellsIsNoCopy(t *testing.T) {
	seen := map[dedup.Fingerprint]string{}
	for _, rows := range []string{"1,23,", "12,3,", ",1,23", "1,,\n23,,"} {
		fingerprint := read(t, "a.csv", "a,b,c\n"+rows).Fingerprint
		if other, isSeen := seen[fingerprint]; isSeen {
			t.Errorf("%q has the fingerprint of %q", rows, other)
		}
		seen[fingerprint] = rows
	}
}

func TestAPrintedListIsLikeItsPage(t *testing.T) {
	var printed document.Builder
	printed.Text("Steps")
	page := []string{"<p>Steps<ol>"}
	for i := range 12 {
		step := fmt.Sprintf("Turn screw%d until part%d sits on rail%d.", i, i, i)
		page = append(page, step)
		printed.BlockBreak()
		printed.Text(fmt.Sprintf("%d. %s", i+1, step))
	}
	if got := dedup.Overlap(dedup.NewSketch(partsOf(printed.Document(), PDF)), read(t, "a.html", strings.Join(page, "<li>")).Sketch); got < 0.95 {
		t.Errorf("the overlap is %.2f", got)
	}
}
