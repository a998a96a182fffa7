package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// A result compares the words that were chosen from a page with those of its main text.
type result struct {
	kind                  string
	precision, recall, f1 float64
}

func measure(p *page, text string) result {
	got, want := wordsOf(text), wordsOf(p.Text)
	if len(got)+len(want) == 0 {
		return result{p.Type, 1, 1, 1}
	}
	left, shared := map[uint64]int{}, 0.0
	for _, word := range want {
		left[word]++
	}
	for _, word := range got {
		left[word]--
		if left[word] >= 0 {
			shared++
		}
	}
	r := result{p.Type, shared / float64(max(len(got), 1)), 1, 2 * shared / float64(len(got)+len(want))}
	if len(want) > 0 {
		r.recall = shared / float64(len(want))
	}
	return r
}

// report prints the means over the pages of each type, and over all.
func report(w io.Writer, results []result) {
	byKind := map[string][]result{"all": results}
	for _, r := range results {
		byKind[r.kind] = append(byKind[r.kind], r)
	}
	fmt.Fprintf(w, "%-14s %5s %9s %6s %6s %9s\n", "type", "pages", "precision", "recall", "F1", "lose half")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		var precision, recall, f1, halved float64
		for _, r := range byKind[kind] {
			precision, recall, f1 = precision+r.precision, recall+r.recall, f1+r.f1
			if r.recall < 0.5 {
				halved++
			}
		}
		n := float64(len(byKind[kind]))
		fmt.Fprintf(w, "%-14s %5.0f %9.3f %6.3f %6.4f %8.1f%%\n", kind, n, precision/n, recall/n, f1/n, 100*halved/n)
	}
}

// annotated lists a page's blocks, each with the share of it that is wanted and a + if it was kept.
func annotated(p *page, kept []bool, r result) []byte {
	out := fmt.Appendf(nil, "%.3f %.3f %.3f %s %s\n", r.f1, r.precision, r.recall, p.Type, p.Site)
	for i, isKept := range kept {
		sign := "-"
		if isKept {
			sign = "+"
		}
		out = fmt.Appendf(out, "%s %.1f %s %q\n", sign, p.wanted[i], p.layout.Nodes[p.layout.Blocks[i].Node].Tag, p.layout.BlockText(int32(i)))
	}
	return out
}
