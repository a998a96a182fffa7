package chunk

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

const page = "https://example.com/manual"

// blocksOf takes a text that starts with # for a heading, and what follows its @ for the anchor.
func blocksOf(texts ...string) (parts []document.Part) {
	for i, text := range texts {
		part := document.Part{Markdown: text, Nested: strings.HasPrefix(text, "  ")}
		if words := strings.TrimLeft(text, "#"); words != text {
			part.Kind, part.Level = document.PartHeading, len(text)-len(words)
			part.Markdown, part.Anchor, _ = strings.Cut(text, "@")
			part.Heading = part.Markdown[part.Level+1:]
		}
		if i < len(texts)-1 {
			part.Markdown += "\n\n"
		}
		parts = append(parts, part)
	}
	return parts
}

func TestWhereChunksEnd(t *testing.T) {
	const (
		code  = "  ```go\n  a()\n\n  # b\n  ```\n"
		table = "> | a | b |\n> |---|---|\n> | 1 | 2 |"
	)
	for name, test := range map[string]struct {
		size         int
		blocks, want []string
	}{
		"at headings":       {100, []string{"Intro", "# A", "a", "## B", "b"}, []string{"Intro\n\n", "# A\n\na\n\n", "## B\n\nb"}},
		"under a bare one":  {100, []string{"# A", "## B", "b", "## C", "## D"}, []string{"# A\n\n## B\n\nb\n\n", "## C\n\n", "## D"}},
		"between blocks":    {12, []string{"one", "two", "three four"}, []string{"one\n\ntwo\n\n", "three four"}},
		"not in a list":     {14, []string{"one", "- two", "  six"}, []string{"one\n\n", "- two\n\n  six"}},
		"between sentences": {20, []string{"# A", "One two. Three four five."}, []string{"# A\n\nOne two. ", "Three four five."}},
		"without spaces":    {5, []string{"一二三。四五六七八九十"}, []string{"一二三。四", "五六七八九", "十"}},
		"code that fits":    {9, []string{"a", "```\nx\n```", "b"}, []string{"a\n\n", "```\nx\n```", "\n\nb"}},
		"code in a list":    {30, []string{"- first step\n" + code + "- second step"}, []string{"- first step\n", code, "- second step"}},
		"table in a quote":  {40, []string{"> The sizes are:\n" + table}, []string{"> The sizes are:\n", table}},
		"between rows":      {25, []string{"Sizes", table}, []string{"Sizes\n\n", "> | a | b |\n> |---|---|\n", "> | 1 | 2 |"}},
		"after a caption":   {32, []string{"Sizes", table}, []string{"Sizes\n\n> | a | b |\n> |---|---|\n", "> | 1 | 2 |"}},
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

func TestChunksNameTheirHeadings(t *testing.T) {
	var got []string
	for _, c := range Split(page, blocksOf("x", "# A@a", "x", "### B@b", "x", "## C", "x", "# D", "x"), 100) {
		got = append(got, strings.Join(c.Headings, ">")+"#"+c.Anchor)
	}
	if want := []string{"#", "A#a", "A>B#b", "A>C#a", "D#"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIDsLastAsLongAsURLAndContent(t *testing.T) {
	before := Split(page, blocksOf("# Old", "a", "## B", "b"), 100)
	after := Split(page, blocksOf("# New", "a", "## First", "x", "## B", "b", "## Last"), 100)
	if before[1].ID != after[2].ID || before[0].ID == after[0].ID {
		t.Errorf("only the chunk that is the same should keep its id:\n%+v\n%+v", before, after)
	}
	if elsewhere := Split(page+"2", blocksOf("## B", "b"), 100); elsewhere[0].ID == before[1].ID {
		t.Error("two pages share an id")
	}
	if !regexp.MustCompile(`^\w{8}-\w{4}-8\w{3}-[89ab]\w{3}-\w{12}$`).MatchString(before[0].ID) {
		t.Errorf("%s is no UUID", before[0].ID)
	}
}

func TestChunksAddUpToTheDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	parts := []string{"word ", "End. ", "語", "。", "\n", "```\n", "| a |\n", "> ", "    ", "é"}
	for range 500 {
		var texts []string
		for range random.IntN(8) {
			text := []string{[]string{"x", "x", "# ", "### "}[random.IntN(4)]}
			for range random.IntN(20) {
				text = append(text, parts[random.IntN(len(parts))])
			}
			texts = append(texts, strings.Join(text, ""))
		}
		size, joined, ids := 1+random.IntN(60), "", map[string]bool{}
		for _, c := range Split(page, blocksOf(texts...), size) {
			if n := len([]rune(c.Markdown)); n == 0 || n > size || ids[c.ID] {
				t.Fatalf("%+v is empty, over %d characters or repeats an id", c, size)
			}
			joined, ids[c.ID] = joined+c.Markdown, true
		}
		if want := strings.Join(texts, "\n\n"); joined != want {
			t.Fatalf("size %d: got %q, want %q", size, joined, want)
		}
	}
}
