// Package diff compares two versions of a document, or two documents, by
// paragraph and then by word.
package diff

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// A Version is a document as it was at one time.
type Version struct {
	Title, Text string
	Marks       document.Marks
}

// A Result is what separates two versions.
type Result struct {
	// Title is set if the titles differ.
	Title *TitleChange `json:"title,omitzero"`
	// Passages is empty if the content is the same. It shows addresses and what is
	// struck out as document.Snapshot.Annotated does.
	Passages []Passage `json:"passages"`
}

// A TitleChange is a pair of titles that differ.
type TitleChange struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Compare sets two versions against each other.
func Compare(before, after Version) Result {
	result := Result{Passages: passages(before.annotated(), after.annotated())}
	if before.Title != after.Title {
		result.Title = &TitleChange{before.Title, after.Title}
	}
	return result
}

func (v Version) annotated() string {
	return document.Snapshot{Text: v.Text, Marks: v.Marks}.Annotated()
}

// IsEmpty reports whether the versions are equal.
func (r Result) IsEmpty() bool { return r.Title == nil && len(r.Passages) == 0 }

// A Line is a passage as plain text.
type Line struct {
	// Sign is "- " for a removed paragraph, "+ " for an added one, "~ " for an
	// edited one, two spaces for an equal one, and "" for a remark.
	Sign, Text string
}

// Lines writes the result as git's word diff does: [-these words-] became {+those+}.
func (r Result) Lines() []Line {
	var lines []Line
	if r.Title != nil {
		lines = append(lines, Line{"~ ", r.Title.line()})
	}
	for _, passage := range r.Passages {
		switch passage.Op {
		case Omitted:
			lines = append(lines, Line{"", "@@ " + term.Count(passage.Paragraphs, "equal paragraph", "equal paragraphs") + " @@"})
		case Kept:
			lines = append(lines, Line{"  ", markEdits(passage.Spans)})
		case Removed:
			lines = append(lines, Line{"- ", passage.Spans[0].Text})
		case Added:
			lines = append(lines, Line{"+ ", passage.Spans[0].Text})
		case Edited:
			lines = append(lines, Line{"~ ", markEdits(passage.Spans)})
		}
	}
	return lines
}

// String returns the Lines, each with a line break.
func (r Result) String() string {
	var text strings.Builder
	for _, line := range r.Lines() {
		text.WriteString(line.Sign + line.Text + "\n")
	}
	return text.String()
}

// Summary returns the edits in one line, without the equal paragraphs. It shortens
// each long edit, so that the start of the line shows several.
func (r Result) Summary() string {
	const maxSpanLength = 120 // characters
	var edits []string
	if r.Title != nil {
		edits = append(edits, r.Title.line())
	}
	for _, passage := range r.Passages {
		if passage.Op == Kept || passage.Op == Omitted {
			continue
		}
		spans := slices.Clone(passage.Spans)
		for i, span := range spans {
			if passage.Op != Edited {
				spans[i].Op = passage.Op
			}
			if span.Op != Kept && utf8.RuneCountInString(span.Text) > maxSpanLength {
				spans[i].Text = fmt.Sprintf("%.*s…", maxSpanLength, span.Text)
			}
		}
		edits = append(edits, markEdits(spans))
	}
	return strings.Join(edits, " ")
}

func (t *TitleChange) line() string {
	return "Title: " + markEdits([]Span{{Removed, t.Old}, {Added, t.New}})
}

func markEdits(spans []Span) string {
	var text strings.Builder
	for _, span := range spans {
		switch {
		case span.Text == "":
		case span.Op == Removed:
			text.WriteString("[-" + showTabs(span.Text) + "-]")
		case span.Op == Added:
			text.WriteString("{+" + showTabs(span.Text) + "+}")
		default:
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

func showTabs(text string) string { return strings.ReplaceAll(text, "\t", "⇥") }
