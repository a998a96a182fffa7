package chunk

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

const page = "https://example.com/manual"

// blocksOf takes a text that starts with # for a heading, with : for a definition,
// and what follows the @ of either for the anchor.
func blocksOf(texts ...string) (parts []document.Part) {
	for i, text := range texts {
		part := document.Part{Markdown: text, Text: text, Nested: strings.HasPrefix(text, "  ")}
		switch text[0] {
		case '#':
			part.Kind, part.Level = document.PartHeading, len(text)-len(strings.TrimLeft(text, "#"))
			part.Markdown, part.Anchor, _ = strings.Cut(text, "@")
			part.Text = part.Markdown[part.Level+1:]
		case ':':
			part.Kind, part.Level = document.PartLabel, 7
			part.Markdown, part.Anchor, _ = strings.Cut(text[1:], "@")
			part.Text = part.Markdown
		case '`':
			part.Kind = document.PartCode
		case '|':
			part.Kind = document.PartTable
		}
		if i < len(texts)-1 {
			part.Markdown += "\n\n"
		}
		parts = append(parts, part)
	}
	return parts
}

const (
	code  = "```go\na()\nb()\nc()\n\nd()\ne()\nf()\n```"
	table = "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |"
)

func TestWhereChunksEnd(t *testing.T) {
	const long = "long enough" // not to be tiny in chunks of 40
	for name, test := range map[string]struct {
		size         int
		blocks, want []string
	}{
		"at headings":       {40, []string{long, "# A", long, "## B", long}, []string{long + "\n\n", "# A\n\n" + long + "\n\n", "## B\n\n" + long}},
		"under a bare one":  {40, []string{"# " + long, "## B", long}, []string{"# " + long + "\n\n## B\n\n" + long}},
		"at definitions":    {40, []string{":f()@f", long, ":g()@g", long}, []string{"f()\n\n" + long + "\n\n", "g()\n\n" + long}},
		"shared definition": {40, []string{":" + long + "@f", ":g()@g", long}, []string{long + "\n\ng()\n\n" + long}},
		"tiny ones joined":  {40, []string{"# A", long, "## B", "b", "# C", long}, []string{"# A\n\n" + long + "\n\n## B\n\nb\n\n", "# C\n\n" + long}},
		"unless too long":   {40, []string{"a", "# B", long + ". " + long + ". Another."}, []string{"a\n\n", "# B\n\n" + long + ". " + long + ". Another."}},
		"between blocks":    {12, []string{"one", "two", "three four"}, []string{"one\n\ntwo\n\n", "three four"}},
		"not in a list":     {14, []string{"one", "- two", "  six"}, []string{"one\n\n", "- two\n\n  six"}},
		"not after a colon": {20, []string{"First.", "Run:", "this command"}, []string{"First.\n\n", "Run:\n\nthis command"}},
		"between sentences": {20, []string{"# A", "One two. Three four."}, []string{"# A\n\nOne two. ", "Three four."}},
		"without spaces":    {5, []string{"一二三。四五六七八九十"}, []string{"一二三。", "四五六七八", "九十"}},
		"code that fits":    {9, []string{"a", "```\nx\n```", "b"}, []string{"a\n\n", "```\nx\n```", "\n\nb"}},
		"at a blank line":   {24, []string{code}, []string{"```go\na()\nb()\nc()\n\n", "d()\ne()\nf()\n```"}},
		"after a caption":   {37, []string{"Sizes", table}, []string{"Sizes\n\n| a | b |\n|---|---|\n| 1 | 2 |\n", "| 3 | 4 |"}},
	} {
		var got []string
		for _, c := range Split(page, blocksOf(test.blocks...), test.size) {
			got = append(got, c.Markdown)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestLaterChunksOfABlockHaveItsStartAsContext(t *testing.T) {
	var got []string
	for _, c := range Split(page, blocksOf(code, table, "Some words after the table."), 30) {
		got = append(got, c.Context)
	}
	if want := []string{"", "```go\n", "", "| a | b |\n|---|---|\n", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCodeThatIsCutHasBothFencesInEachChunk(t *testing.T) {
	for _, fence := range []string{"```", "````"} {
		block := fence + "go\n" + strings.Repeat("call(a, b)\n", 9) + strings.Repeat("word ", 30) + "\n" + fence
		for size := 20; size < 300; size++ {
			for _, c := range Split(page, blocksOf("Before.", block, "After."), size) {
				whole := c.Context + c.Markdown + c.Closing
				if strings.Count(whole, fence+"go\n") != strings.Count(whole+"\n", "\n"+fence+"\n") {
					t.Fatalf("size %d: %q is not balanced", size, whole)
				}
			}
		}
	}
}

func TestChunksNameThePagesOfAPDF(t *testing.T) {
	parts := blocksOf("first page", "second page", "still second", "third")
	for i, number := range []int{1, 2, 2, 3} {
		parts[i].Page = number
	}
	var got []string
	for _, c := range Split(page, parts, 25) {
		got = append(got, fmt.Sprint(*c.Page, c.Fragments))
	}
	if want := []string{"1 [page=1 page=2]", "2 [page=3]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANewTinySectionLeavesDistantChunksAlone(t *testing.T) {
	var blocks []string
	for i := range 300 {
		blocks = append(blocks, fmt.Sprintf("## method%d", i), "Does one small thing, and does it well.")
	}
	known := map[string]bool{}
	for _, c := range Split(page, blocksOf(blocks...), DefaultSize) {
		if known[c.ID] = true; len(c.Markdown) < 200 {
			t.Errorf("%q is tiny", c.Markdown)
		}
	}
	after := Split(page, blocksOf(slices.Insert(blocks, 10, "## added", "Does another thing.")...), DefaultSize)
	if fresh := slices.DeleteFunc(after, func(c Chunk) bool { return known[c.ID] }); len(fresh) > 4 {
		t.Errorf("%d of %d chunks are new", len(fresh), len(known))
	}
}

func TestChunksNameTheirHeadings(t *testing.T) {
	const x = "a text that is not a tiny one"
	var got []string
	for _, c := range Split(page, blocksOf(x, "# A@a", x, "### B@b", x, ":f()@f", x, "## C", x, "# D", "tiny", "## E@e", x), 100) {
		got = append(got, strings.Join(c.Headings, ">")+"#"+c.Anchor)
	}
	if want := []string{"#", "A#a", "A>B#b", "A>B>f()#f", "A>C#a", "D>E#e"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIDsLastAsLongAsURLAndContent(t *testing.T) {
	before := Split(page, blocksOf("# O", "a", "## B", "b"), 9)
	after := Split(page, blocksOf("# N", "a", "## F", "x", "## B", "b", "## Last"), 9)
	if before[1].ID != after[2].ID || before[0].ID == after[0].ID {
		t.Errorf("only the chunk that is the same should keep its id:\n%+v\n%+v", before, after)
	}
	if elsewhere := Split(page+"2", blocksOf("## B", "b"), 9); elsewhere[0].ID == before[1].ID {
		t.Error("two pages share an id")
	}
	if !regexp.MustCompile(`^\w{8}-\w{4}-8\w{3}-[89ab]\w{3}-\w{12}$`).MatchString(before[0].ID) {
		t.Errorf("%s is no UUID", before[0].ID)
	}
}

func TestChunksAddUpToTheDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	parts := []string{"word ", "End. ", "語", "。", "\n", "```\n", "| a |\n", "> ", "    ", "é"}
	for range 3000 {
		var texts []string
		for range random.IntN(8) {
			text := []string{[]string{"x", "x", "# ", "### ", ":x", "```", "|"}[random.IntN(7)]}
			for range random.IntN(20) {
				text = append(text, parts[random.IntN(len(parts))])
			}
			texts = append(texts, strings.Join(text, ""))
		}
		blocks, want := blocksOf(texts...), ""
		for _, block := range blocks {
			want += block.Markdown
		}
		size, joined, ids := 1+random.IntN(60), "", map[string]bool{}
		for _, c := range Split(page, blocks, size) {
			if n := len([]rune(c.Markdown)); n == 0 || n > size || ids[c.ID] || !utf8.ValidString(c.Markdown) {
				t.Fatalf("%+v is empty, over %d characters or repeats an id", c, size)
			}
			joined, ids[c.ID] = joined+c.Markdown, true
		}
		if joined != want {
			t.Fatalf("size %d: got %q, want %q", size, joined, want)
		}
	}
}
