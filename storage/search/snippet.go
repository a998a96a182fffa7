package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The sizes of a snippet, in bytes.
const (
	snippetSize = 220
	snippetLead = 50 // before the first match
	wordSlack   = 20 // how far an edge moves to avoid cutting a word
)

// hit is a place where a text has a term.
type hit struct{ term, start, end int }

// snippet returns, as one line, the passage of a text that has the most of the
// terms, and the places of those in it.
func snippet(text string, terms []term) (passage string, marks [][2]int) {
	hits := bestPassage(findHits(text, terms))
	from := 0
	if len(hits) > 0 {
		from = passageStart(text, hits[0].start)
	}
	to := passageEnd(text, from+snippetSize)
	if len(hits) > 0 {
		to = max(to, hits[0].end)
	}

	var out strings.Builder
	if from > 0 && text[from-1] != '\n' {
		out.WriteString("…")
	}
	for _, h := range hits {
		if h.end > to || h.end <= from {
			continue
		}
		writeOneLine(&out, text[from:max(from, h.start)])
		start := out.Len()
		writeOneLine(&out, text[max(from, h.start):h.end])
		if last := len(marks) - 1; last >= 0 && marks[last][1] == start {
			marks[last][1] = out.Len()
		} else {
			marks = append(marks, [2]int{start, out.Len()})
		}
		from = h.end
	}
	writeOneLine(&out, text[from:to])
	passage = strings.TrimRight(out.String(), " ")
	if to < len(text) {
		passage += "…"
	}
	return passage, marks
}

// findHits returns the first hits in a text, in order.
func findHits(text string, terms []term) []hit {
	const enough = 500
	var (
		hits []hit
		seen []word
	)
	for w := range words(text) {
		if len(seen) == 2*maxQueryWords {
			seen = slices.Delete(seen, 0, maxQueryWords)
		}
		seen = append(seen, w)
		for i, t := range terms {
			if t.ends(seen) {
				hits = append(hits, hit{i, seen[len(seen)-len(t.words)].start, w.end})
			}
		}
		if len(hits) >= enough {
			break
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	return hits
}

// bestPassage drops the hits before the first passage with the most different terms.
func bestPassage(hits []hit) []hit {
	best, most := 0, 0
	for i, first := range hits {
		different := map[int]bool{}
		for _, h := range hits[i:] {
			if h.end > first.start+snippetSize-snippetLead-wordSlack {
				break
			}
			different[h.term] = true
		}
		if len(different) > most {
			best, most = i, len(different)
		}
	}
	return hits[best:]
}

// passageStart returns a place a little before a match, at a line or a word if it can.
func passageStart(text string, match int) int {
	from := max(match-snippetLead, 0)
	if i := strings.LastIndexByte(text[from:match], '\n'); i >= 0 {
		return from + i + 1
	}
	if from == 0 {
		return 0
	}
	if i := strings.IndexByte(text[from:from+wordSlack], ' '); i >= 0 {
		return from + i + 1
	}
	return runeStart(text, from)
}

func passageEnd(text string, to int) int {
	if to >= len(text) {
		return len(text)
	}
	if i := strings.LastIndexAny(text[to-wordSlack:to], " \n"); i >= 0 {
		return to - wordSlack + i
	}
	return runeStart(text, to)
}

func runeStart(text string, i int) int {
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

// writeOneLine writes a single space for each run of white space, and none at the start.
func writeOneLine(out *strings.Builder, text string) {
	for _, r := range text {
		if r != ' ' && r != '\n' && r != '\t' {
			out.WriteRune(r)
		} else if out.Len() > 0 && !strings.HasSuffix(out.String(), " ") {
			out.WriteByte(' ')
		}
	}
}
