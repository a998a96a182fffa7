package diff

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestCompare(t *testing.T) {
	for name, test := range map[string]struct{ before, after, want string }{
		"a phrase is one edit":        {"we saw a big red kite over the hill", "we saw a small brown kite over the hill", "~ we saw a [-big red-]{+small brown+} kite over the hill\n"},
		"unrelated paragraphs":        {"one thing", "quite another", "- one thing\n+ quite another\n"},
		"an insertion before an edit": {"the price is ten", "Hello\nthe price is six", "+ Hello\n~ the price is [-ten-]{+six+}\n"},
		"text without spaces":         {"今日は晴れです", "今日は雨です", "~ 今日は[-晴れ-]{+雨+}です\n"},
		"an address is one word":      {"read the report </files/march.zip>.", "read the report </files/april.zip>.", "~ read the report [-</files/march.zip>-]{+</files/april.zip>+}.\n"},
		"a value in another column":   {"Monday\topen", "Monday\t\topen", "~ Monday\t[-open-]{+⇥open+}\n"},
		"equal paragraphs":            {"a\nb\nc\nd", "a\nb\nc", "@@ 2 equal paragraphs @@\n  c\n- d\n"},
		"from nothing":                {"", "new", "+ new\n"},
		"to nothing":                  {"old", "", "- old\n"},
		"no difference":               {"same", "same", ""},
	} {
		result := Compare(Version{Text: test.before}, Version{Text: test.after})
		if got := result.String(); got != test.want || result.IsEmpty() != (test.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestATitleAloneIsADifference(t *testing.T) {
	result := Compare(Version{Title: "Open", Text: "same"}, Version{Title: "Closed", Text: "same"})
	if got, want := result.String(), "~ Title: [-Open-]{+Closed+}\n"; got != want || result.IsEmpty() {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestManyScatteredEditsStayApart(t *testing.T) {
	var before, after []string
	for i := range 1000 {
		paragraph := testweb.Prose(i, 10)
		if before = append(before, paragraph); i%5 == 0 {
			paragraph += " More"
		}
		after = append(after, paragraph)
	}
	counts := map[Op]int{}
	for _, passage := range passages(strings.Join(before, "\n"), strings.Join(after, "\n")) {
		counts[passage.Op] += max(passage.Paragraphs, 1)
	}
	if edited, equal := counts[Edited], counts[Kept]+counts[Omitted]; edited != 200 || equal != 800 {
		t.Errorf("%d edited and %d equal paragraphs, want 200 and 800", edited, equal)
	}
}

// chinese returns paragraphs of 200 random characters.
func chinese(seed uint64, paragraphs int) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	text := make([]string, paragraphs)
	for i := range text {
		characters := make([]rune, 200)
		for j := range characters {
			characters[j] = 0x4E00 + random.Int32N(2500)
		}
		text[i] = string(characters)
	}
	return text
}

func TestASpentBudgetLosesNoParagraph(t *testing.T) {
	before, after := chinese(1, 50), chinese(2, 50)
	after[49] = before[49] + "。"
	search := &searcher{steps: 20_000}
	counts := map[Op]int{}
	for _, passage := range search.replacement(before, after) {
		counts[passage.Op]++
	}
	if counts[Removed] != 50 || counts[Added] != 50 {
		t.Errorf("got %v, want 50 paragraphs removed and 50 added", counts)
	}
}

func BenchmarkUnrelatedTexts(b *testing.B) {
	for name, separator := range map[string]string{"paragraphs": "\n", "one line": ""} {
		before, after := strings.Join(chinese(1, 16_000), separator), strings.Join(chinese(2, 16_000), separator)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				passages(before, after)
			}
		})
	}
}

func TestSummaryShowsTheEditsAndShortensLongOnes(t *testing.T) {
	long := strings.Repeat("é", 200)
	got := Compare(Version{Title: "A", Text: long + "\nsame\nIt costs 40 euros."}, Version{Title: "B", Text: "same\nIt costs 35 euros."}).Summary()
	if want := "Title: [-A-]{+B+} [-" + long[:240] + "…-] It costs [-40-]{+35+} euros."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
