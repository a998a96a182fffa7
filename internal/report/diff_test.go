package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testweb"
)

// changes writes each passage that differs as a line, with its edits in brackets.
func changes(all []Passage) (lines []string) {
	marks := map[Op]string{Kept: "%s", Omitted: "%s", Removed: "[-%s]", Added: "[+%s]"}
	for _, passage := range all {
		var line strings.Builder
		for _, span := range passage.Spans {
			fmt.Fprintf(&line, marks[span.Op], span.Text)
		}
		if passage.Op != Kept && passage.Op != Omitted {
			lines = append(lines, line.String())
		}
	}
	return lines
}

func (shared sample) testDiffOfCrawledPages(t *testing.T) {
	c := shared.crawl
	id := func(path string) int64 { return find(t, c, path).ID }

	near, err := Compare(t.Context(), c.DB, id("/story"), id("/reprint"))
	must(t, err)
	equal(t, "a near copy", changes(near.Passages), []string{"[+Reprinted with permission.]"})
	exact, err := Compare(t.Context(), c.DB, id("/best"), id("/first"))
	must(t, err)
	changed, err := LastChange(t.Context(), c.DB, id("/news"))
	must(t, err)
	equal(t, "a change", changes(changed.Passages), []string{"A falcon costs [-ten][+twelve] crowns today."})
	steady, err := LastChange(t.Context(), c.DB, id("/story"))
	must(t, err)
	equal(t, "same", []bool{near.Same, exact.Same, changed.Same, steady.Same}, []bool{false, true, false, true})
	equal(t, "undated", []bool{changed.ChangedAt.IsZero(), steady.ChangedAt.IsZero()}, []bool{false, true})

	_, err = Compare(t.Context(), c.DB, id("/story"), id("/hop-1"))
	if _, ok := errors.AsType[*NoTextError](err); !ok {
		t.Errorf("comparing with a redirect gave %v", err)
	}
}

func TestPassages(t *testing.T) {
	for _, test := range []struct {
		name, before, after string
		want                []string
	}{
		{"a phrase is one edit", "we saw a big red kite over the hill", "we saw a small brown kite over the hill", []string{"we saw a [-big red][+small brown] kite over the hill"}},
		{"unrelated paragraphs", "one thing", "quite another", []string{"[-one thing]", "[+quite another]"}},
		{"an insertion before an edit", "the price is ten", "Hello\nthe price is six", []string{"[+Hello]", "the price is [-ten][+six]"}},
		{"text without spaces", "今日は晴れです", "今日は雨です", []string{"今日は[-晴れ][+雨]です"}},
		{"from nothing", "", "new", []string{"[+new]"}},
		{"to nothing", "old", "", []string{"[-old]"}},
	} {
		equal(t, test.name, changes(passages(test.before, test.after)), test.want)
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
	equal(t, "edited and equal paragraphs", []int{counts[Edited], counts[Kept] + counts[Omitted]}, []int{200, 800})
}
