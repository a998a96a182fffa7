package document

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSections(t *testing.T) {
	var b Builder
	paragraph := func(text string) {
		b.Start(Paragraph)
		b.Text(text)
		b.End()
	}
	heading := func(level int, text, anchor string) {
		b.StartHeading(level, anchor)
		b.Text(text)
		b.End()
	}
	paragraph("Intro")
	heading(1, "API", "api")
	b.Define("f", 0)
	paragraph("f()")
	paragraph("Does it.")
	heading(2, "Notes", "")
	heading(1, "Index", "")

	want := []Section{
		{Text: "Intro"},
		{Anchor: "api", Heading: "API", Text: "API"},
		{Anchor: "f", Heading: "f()", Text: "f()\nDoes it."},
		{Anchor: "api", Heading: "Notes", Text: "Notes"},
		{Heading: "Index", Text: "Index"},
	}
	if diff := cmp.Diff(want, b.Document().Sections()); diff != "" {
		t.Error(diff)
	}
}
