package document

import (
	"cmp"
	"slices"
)

// A Part is a piece of a document's Markdown that is best kept whole: a heading,
// a paragraph, a code block or a table.
type Part struct {
	// Markdown includes the line breaks that separate the part from the next.
	Markdown string
	// Text is the part's plain text.
	Text string
	Kind PartKind
	// Nested is set if the part continues the list or quotation of the one before.
	Nested bool
	// Page is the page of a PDF on which the part starts, or 0.
	Page int

	// Level is 1 to 6 for a heading, more for a definition, and 0 for a part that
	// starts no section. Anchor is the fragment that leads to the section, if any.
	Level  int
	Anchor string
}

// definitionLevel is the level of a definition that stands in no other.
const definitionLevel = 7

// StartsSection reports whether the part is a heading, or a definition with an anchor.
func (p *Part) StartsSection() bool { return p.Level > 0 }

func (p *Part) isParagraph() bool { return p.Kind == PartText || p.Kind == PartLabel }

// A PartKind says what a Part holds.
type PartKind uint8

// The kinds of Part.
const (
	PartText PartKind = iota
	PartHeading
	PartLabel // a term that is being defined, a caption or the like
	PartCode
	PartTable
)

// describe returns the Part that starts with a block, without its Markdown.
func (d *Document) describe(b *block) Part {
	part := Part{Text: d.textOf(b), Page: int(b.page)}
	switch {
	case d.cellOf(b) != none:
		part.Kind = PartTable
		return part
	case b.kind == codeBlock:
		part.Kind = PartCode
	case b.kind == headingBlock:
		part.Kind = PartHeading
	case b.kind == labelBlock, b.level > 0:
		part.Kind = PartLabel
	}
	if b.level > 0 {
		part.Level, part.Anchor = int(b.level), b.attribute.in(d.attributes)
	}
	return part
}

func (d *Document) textOfBlocks(blocks []block) string {
	if len(blocks) == 0 {
		return ""
	}
	return d.textOfRuns(d.runs[blocks[0].runs.start:blocks[len(blocks)-1].runs.end])
}

// A Trail is the headings and definitions that a place stands under, outermost first.
type Trail []Part

// Enter returns the trail of the section that a part starts. The receiver stays as it is.
func (t Trail) Enter(heading Part) Trail {
	for len(t) > 0 && t[len(t)-1].Level >= heading.Level {
		t = t[:len(t)-1]
	}
	return append(slices.Clip(t), heading)
}

// Anchor returns the fragment of the innermost section that has one, or "".
func (t Trail) Anchor() (anchor string) {
	for i := range t {
		anchor = cmp.Or(t[i].Anchor, anchor)
	}
	return anchor
}

// A Section is a heading or a definition, with the plain text up to the next one.
type Section struct {
	// Anchor is the section's fragment, or else that of the nearest one around it.
	Anchor string
	// Text starts with Heading.
	Heading, Text string
}

// Sections returns the document's sections in order. The first may have no heading.
func (d *Document) Sections() []Section {
	var (
		sections []Section
		trail    Trail
		current  Section
		first    int // of its blocks
	)
	finish := func(end int) {
		if end > first {
			current.Text = d.textOfBlocks(d.blocks[first:end])
			sections = append(sections, current)
		}
	}
	for i := range d.blocks {
		part := d.describe(&d.blocks[i])
		if part.StartsSection() {
			finish(i)
			trail = trail.Enter(part)
			current, first = Section{Anchor: trail.Anchor(), Heading: part.Text}, i
		}
	}
	finish(len(d.blocks))
	return sections
}
