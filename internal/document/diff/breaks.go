package diff

import "strings"

const (
	// breakMark stands for a paragraph break that only one side has.
	breakMark = " ¶ "
	// breakContext is the bytes on each side of a break by which it is looked for in the other text.
	breakContext = 12
	// bytesPerStep is how much text can be searched at the cost of one step.
	bytesPerStep = 20
)

// rejoin joins the paragraphs between which the other side has no break. A paragraph
// that was only split then shows as an edit of one mark, and not as other text.
func (s *searcher) rejoin(paragraphs, other []string) (joined []string) {
	otherText := strings.Join(other, "\n")
	start := 0 // of the paragraphs that belong together
	for i, paragraph := range paragraphs {
		isLast := i == len(paragraphs)-1
		if isLast || !s.runsOn(otherText, paragraph, paragraphs[i+1]) {
			joined = append(joined, strings.Join(paragraphs[start:i+1], breakMark))
			start = i + 1
		}
	}
	return joined
}

// runsOn reports whether a text has the end of one paragraph and the start of the next on one line.
func (s *searcher) runsOn(text, paragraph, next string) bool {
	end, start := paragraph[max(len(paragraph)-breakContext, 0):], next[:min(len(next), breakContext)]
	if len(end)+len(start) < breakContext || s.steps <= 0 {
		return false
	}
	s.steps -= len(text) / bytesPerStep
	return strings.Contains(text, end+" "+start) || strings.Contains(text, end+start) // Chinese has no space there
}
