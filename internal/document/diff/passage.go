package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Op is what a difference does to a stretch of text.
type Op string

// The operations. Omitted stands for equal text that is not shown.
const (
	Kept    Op = "kept"
	Omitted Op = "omitted"
	Removed Op = "removed"
	Added   Op = "added"
	Edited  Op = "edited"
)

// Passage is a paragraph, or several, and what became of it.
type Passage struct {
	Op Op `json:"op"`
	// Paragraphs counts those that an Omitted passage stands for.
	Paragraphs int    `json:"paragraphs,omitzero"`
	Spans      []Span `json:"spans,omitzero"`
}

// Span is a stretch of a passage. It is never Edited.
type Span struct {
	Op   Op     `json:"op"`
	Text string `json:"text"`
}

const (
	// contextTokens are kept on each side of a change. Words and spaces each count.
	contextTokens = 20
	// minKept is the share of its bytes that a paragraph must keep to count as
	// edited. Below it, what is left are chance words.
	minKept = 0.4
	// lookAhead is how many new paragraphs are tried as the edit of an old one.
	lookAhead = 4
)

// passages compares texts by paragraph, and then by word within the paragraphs that differ.
func passages(oldText, newText string) []Passage {
	result := []Passage{}
	if oldText == newText {
		return result
	}
	before, after := paragraphs(oldText), paragraphs(newText)
	done, search := 0, &searcher{steps: maxSteps}
	for _, d := range search.differences(before, after) {
		result = append(result, surroundings(before[done:d.Start], done > 0 || len(result) > 0, true)...)
		result = append(result, search.replacement(before[d.Start:d.End], after[d.ReplStart:d.ReplEnd])...)
		done = d.End
	}
	return append(result, surroundings(before[done:], true, false)...)
}

func paragraphs(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// surroundings shows equal paragraphs only where they touch a change.
func surroundings(equal []string, afterChange, beforeChange bool) []Passage {
	if len(equal) == 1 {
		return []Passage{{Op: Kept, Spans: shorten(tokens(equal[0]), afterChange, beforeChange)}}
	}
	var first, last []Passage
	if afterChange && len(equal) > 0 {
		first, equal = surroundings(equal[:1], true, false), equal[1:]
	}
	if beforeChange && len(equal) > 0 {
		last, equal = surroundings(equal[len(equal)-1:], false, true), equal[:len(equal)-1]
	}
	if len(equal) > 0 {
		first = append(first, Passage{Op: Omitted, Paragraphs: len(equal)})
	}
	return append(first, last...)
}

// replacement pairs old paragraphs with the new ones that are edits of them.
func (s *searcher) replacement(before, after []string) []Passage {
	before, after = s.rejoin(before, after), s.rejoin(after, before)
	var result, removed []Passage
	for _, old := range before {
		spans, at := s.firstEdit(old, after[:min(len(after), lookAhead)])
		if spans == nil {
			removed = append(removed, whole(Removed, old)...)
			continue
		}
		result = append(append(result, removed...), whole(Added, after[:at]...)...)
		result = append(result, Passage{Op: Edited, Spans: spans})
		removed, after = nil, after[at+1:]
	}
	return append(append(result, removed...), whole(Added, after...)...)
}

func whole(op Op, paragraphs ...string) (result []Passage) {
	for _, text := range paragraphs {
		result = append(result, Passage{Op: op, Spans: []Span{{op, text}}})
	}
	return result
}

// firstEdit returns the edits that turn a paragraph into the first candidate
// that is like it, and that one's index; or nil.
func (s *searcher) firstEdit(old string, candidates []string) ([]Span, int) {
	if len(candidates) == 0 || s.steps <= 0 {
		return nil, 0
	}
	before := tokens(old)
	for i, candidate := range candidates {
		if float64(2*min(len(old), len(candidate))) < minKept*float64(len(old)+len(candidate)) {
			continue
		}
		spans, kept := s.edits(before, tokens(candidate))
		if float64(2*kept) >= minKept*float64(len(old)+len(candidate)) {
			return spans, i
		}
	}
	return nil, 0
}

// edits also returns the bytes that are kept.
func (s *searcher) edits(before, after []string) (spans []Span, kept int) {
	done := 0
	keep := func(end int, beforeChange bool) {
		for _, token := range before[done:end] {
			kept += len(token)
		}
		spans = append(spans, shorten(before[done:end], len(spans) > 0, beforeChange)...)
	}
	for _, d := range joinAcrossSpaces(withMovedWords(s.differences(before, after), before, after), before) {
		keep(d.Start, true)
		spans = appendSpan(appendSpan(spans, Removed, before[d.Start:d.End]), Added, after[d.ReplStart:d.ReplEnd])
		done = d.End
	}
	keep(len(before), false)
	return spans, kept
}

// withMovedWords widens each difference that has only tabs to the word after them,
// which they moved to another column. Alone they would not be seen.
func withMovedWords(diffs []lcs.Diff, before, after []string) []lcs.Diff {
	isText := func(token string) bool { return token != "\t" }
	for i := range diffs {
		d, limit := &diffs[i], len(before)
		if i+1 < len(diffs) {
			limit = diffs[i+1].Start
		}
		if !slices.ContainsFunc(before[d.Start:d.End], isText) && !slices.ContainsFunc(after[d.ReplStart:d.ReplEnd], isText) {
			more := slices.IndexFunc(before[d.End:limit], isText) + 1
			d.End, d.ReplEnd = d.End+more, d.ReplEnd+more
		}
	}
	return diffs
}

// joinAcrossSpaces makes a changed phrase one difference rather than one a word.
func joinAcrossSpaces(diffs []lcs.Diff, before []string) (joined []lcs.Diff) {
	for _, d := range diffs {
		last := len(joined) - 1
		if last >= 0 && d.Start-joined[last].End == 1 && before[d.Start-1] == " " {
			joined[last].End, joined[last].ReplEnd = d.End, d.ReplEnd
		} else {
			joined = append(joined, d)
		}
	}
	return joined
}

// shorten keeps the ends of equal text that touch a change.
func shorten(equal []string, afterChange, beforeChange bool) []Span {
	head, tail := 0, 0
	if afterChange {
		head = contextTokens
	}
	if beforeChange {
		tail = contextTokens
	}
	if len(equal) <= head+tail+contextTokens/2 {
		return appendSpan(nil, Kept, equal)
	}
	return appendSpan(append(appendSpan(nil, Kept, equal[:head]), Span{Omitted, "…"}), Kept, equal[len(equal)-tail:])
}

func appendSpan(spans []Span, op Op, tokens []string) []Span {
	if len(tokens) == 0 {
		return spans
	}
	return append(spans, Span{op, strings.Join(tokens, "")})
}
