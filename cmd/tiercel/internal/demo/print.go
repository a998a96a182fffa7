package demo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// String tells the story in plain words.
func (s Story) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Tiercel crawled %s and found %d different ones.\n", term.Count(s.Pages, "page", "pages"), s.Classes)

	fmt.Fprintf(&out, `
ELECTIONS
Pages with the same text form a class, and the first one fetched is its
canonical. To take over, a copy's PageRank must pass a bar: the canonical's
times %g, and at least %g more.
`, s.margins.Ratio, s.margins.Margin)
	for i, pair := range s.Elections {
		fmt.Fprintf(&out, "\n  %d. %s\n", i+1, pair.verdict())
		fmt.Fprintf(&out, "     first  %-18s PageRank %.2f, so the bar is %.2f\n", pair.First.path(), pair.First.Rank, pair.Threshold)
		fmt.Fprintf(&out, "     copy   %-18s PageRank %.2f\n", pair.Copy.path(), pair.Copy.Rank)
		if pair.OldClass != "" {
			fmt.Fprintf(&out, "     The class takes its code: %s becomes %s.\n", pair.OldClass, pair.Class)
		}
	}

	fmt.Fprintf(&out, `
BETWEEN SITES
%s has taken %s. Its copy names itself as the canonical,
and ranks higher, since that site links only to itself. But between sites,
each PageRank is multiplied by its domain's rank, and others cite only the club.

`, copierHost, s.Sites.First.path())
	fmt.Fprintf(&out, "     club    %s\n     copier  %s\n     %s\n", s.Sites.First.weightedRank(), s.Sites.Copy.weightedRank(), s.Sites.outcome())

	fmt.Fprintf(&out, `
NEAR DUPLICATES
%s reprints %s in another template, with a line added.
Their main text is %s alike, so they share a class too.
Search and exports keep that line as a variant: %q
`, s.Near.Copy.path(), s.Near.First.path(), s.Near.likeness(), s.Near.Variant)

	fmt.Fprintf(&out, `
FILES
PDFs and office files are read like pages. %s is %s alike to
%s, so it joins that class, where a page always comes before a file.
`, s.File.Copy.path(), s.File.likeness(), s.File.First.path())

	out.WriteString(`
LAYERS
A page that ranks high and keeps changing rises to realtime. One that never
changes settles in base. Here the layers' hours and days were shrunk to seconds.

`)
	for _, c := range s.Layers {
		fmt.Fprintf(&out, "  %-11s PageRank %.2f, %s in %s: %s\n", c.path(), c.Rank,
			term.Count(c.Changes, "change", "changes"), term.Count(len(c.Fetches), "fetch", "fetches"), c.route())
	}
	return out.String()
}

func (p Pair) verdict() string {
	switch {
	case p.Canonical == p.Copy.URL:
		return "A copy above the bar becomes the canonical."
	case p.Copy.Rank > p.First.Rank:
		return "A copy that ranks only slightly higher joins, and the canonical stays."
	}
	return "A copy that ranks lower joins the class, and the canonical stays."
}

func (p Pair) outcome() string {
	if p.Canonical == p.First.URL {
		return "The club keeps its page."
	}
	return "The copier takes the page."
}

func (p Page) weightedRank() string {
	return fmt.Sprintf("PageRank %.2f, times its domain's %.2f, is %.2f", p.Rank, p.DomainRank, p.Rank*p.DomainRank)
}

// likeness is a near copy's similarity as the other commands show it.
func (p Pair) likeness() report.Share {
	return report.Page{Duplicate: "near", Similarity: report.Share(p.Similarity)}.Likeness()
}

func (p Page) path() string { return strings.TrimPrefix(p.URL, origin) }

// route names the layers that the page has been in.
func (c LayerHistory) route() string {
	return strings.Join(slices.Compact(append(slices.Clone(c.Fetches), c.Layer)), " -> ")
}
