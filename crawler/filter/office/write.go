package office

import (
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// A Style is the look of a piece of text.
type Style struct {
	Bold, Italic, Struck, Raised, Lowered, Code, Hidden bool
}

// Write adds text in this style.
func (s Style) Write(b *document.Builder, text string) {
	if s.Hidden {
		return
	}
	for _, part := range [...]struct {
		on      bool
		element document.Element
	}{
		{s.Bold, document.Strong},
		{s.Italic, document.Emphasis},
		{s.Struck, document.Strike},
		{s.Raised, document.Superscript},
		{s.Lowered, document.Subscript},
		{s.Code, document.Code},
	} {
		if part.on {
			b.Start(part.element)
			defer b.End()
		}
	}
	b.Text(text)
}

// An Item describes a paragraph that is an item of a list.
type Item struct {
	Level   int // from 0
	Ordered bool
	Number  int
}

// Lists nests the items of Word and PowerPoint, which only give each paragraph a level.
type Lists struct {
	open []Item // each stands for a list and its last item
}

// Start opens an item, which lasts until the next one of its level or Close.
func (l *Lists) Start(b *document.Builder, item Item) {
	for len(l.open) > 0 {
		last := &l.open[len(l.open)-1]
		if last.Level < item.Level {
			break
		}
		b.End()
		if last.Level == item.Level && last.Ordered == item.Ordered && (!item.Ordered || item.Number == last.Number+1) {
			*last = item
			b.Start(document.Item)
			return
		}
		b.End()
		l.open = l.open[:len(l.open)-1]
	}
	if l.open = append(l.open, item); item.Ordered {
		b.StartOrderedList(item.Number)
	} else {
		b.Start(document.List)
	}
	b.Start(document.Item)
}

// Close ends all open items and lists.
func (l *Lists) Close(b *document.Builder) {
	for range 2 * len(l.open) {
		b.End()
	}
	l.open = l.open[:0]
}

// WriteDiagram adds the text of the SmartArt graphic that an element refers to, as a list.
func (r Relations) WriteDiagram(b *document.Builder, reference Element) {
	b.Start(document.List)
	for paragraph := range r.archive.Part(r.Part(reference.Attr("dm"))).Named("p") {
		b.Start(document.Item)
		for text := range paragraph.Named("t") {
			b.Text(text.Text())
		}
		b.End()
	}
	b.End()
}
