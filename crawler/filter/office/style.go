package office

import (
	"cmp"

	"github.com/tiercel-crawler/tiercel/crawler/filter/symbolfont"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// MaxAncestors ends the walk from a named style to those that it is based on, which may form a cycle.
const MaxAncestors = 16

// A Toggle is a property that a style switches on or off, or says nothing about.
type Toggle uint8

// The states of a Toggle.
const (
	Inherited Toggle = iota
	Off
	On
)

// OnIf returns On or Off.
func OnIf(on bool) Toggle {
	if on {
		return On
	}
	return Off
}

// A Style is the look of a piece of text. The zero value inherits everything.
type Style struct {
	Bold, Italic, Struck, Raised, Lowered, Code, Hidden Toggle
	Font                                                string
}

// Over returns the style with what it inherits from base.
func (s Style) Over(base Style) Style {
	return Style{
		Bold: cmp.Or(s.Bold, base.Bold), Italic: cmp.Or(s.Italic, base.Italic), Struck: cmp.Or(s.Struck, base.Struck),
		Raised: cmp.Or(s.Raised, base.Raised), Lowered: cmp.Or(s.Lowered, base.Lowered),
		Code: cmp.Or(s.Code, base.Code), Hidden: cmp.Or(s.Hidden, base.Hidden), Font: cmp.Or(s.Font, base.Font),
	}
}

// OfParagraph returns what a paragraph's text takes from the paragraph's style:
// that which changes its meaning. A heading is not also marked as bold.
func (s Style) OfParagraph() Style { return Style{Struck: s.Struck, Hidden: s.Hidden, Font: s.Font} }

// Write adds text in this style.
func (s Style) Write(b *document.Builder, text string) {
	if s.Hidden == On {
		return
	}
	for _, part := range [...]struct {
		state   Toggle
		element document.Element
	}{
		{s.Bold, document.Strong},
		{s.Italic, document.Emphasis},
		{s.Struck, document.Strike},
		{s.Raised, document.Superscript},
		{s.Lowered, document.Subscript},
		{s.Code, document.Code},
	} {
		if part.state == On {
			b.Start(part.element)
			defer b.End()
		}
	}
	b.Text(symbolfont.Decode(s.Font, text))
}

// Checkbox returns the sign for a box in a form.
func Checkbox(ticked bool) string {
	if ticked {
		return "☒"
	}
	return "☐"
}

// ReadAlternatives reads mc:AlternateContent, which gives the same content in
// several forms, newest first. The first form that adds text to b is the only one read.
func ReadAlternatives(alternatives Element, b *document.Builder, read func(form Element)) {
	start := b.Len()
	for form := range alternatives.Children() {
		if b.Len() == start {
			read(form)
		} else {
			form.PassOver()
		}
	}
}
