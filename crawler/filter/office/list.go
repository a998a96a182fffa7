package office

import (
	"strconv"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// ListLevels is how deep the lists of office files nest.
const ListLevels = 10

// ClampLevel returns the nearest level, from 0, that a list can have.
func ClampLevel(level int) int { return min(max(level, 0), ListLevels-1) }

// An Item describes a paragraph that is an item of a list.
type Item struct {
	Level  int // from 0
	Number int
	// Label is the number as it is shown, such as "3.", "(c)" or "2.3". A bullet has none.
	Label string
}

// isOrdered reports whether Markdown can number the item as the file does.
func (item Item) isOrdered() bool {
	number := strconv.Itoa(item.Number)
	return item.Label == number+"." || item.Label == number+")"
}

// follows reports whether the item can be the next in the list of the last one.
func (item Item) follows(last Item) bool {
	if item.Level != last.Level || item.isOrdered() != last.isOrdered() {
		return false
	}
	return !item.isOrdered() || item.Number == last.Number+1
}

// Lists nests items, given the level of each.
type Lists struct {
	open []Item // each stands for a list and its last item
}

// StartParagraph opens an item, which lasts until the next one of its level or
// Close, and in it a paragraph, which the caller ends. A label that Markdown
// lacks starts the paragraph's text, since other text refers to "(c)".
func (l *Lists) StartParagraph(b *document.Builder, item Item) {
	l.CloseFrom(b, item.Level+1)
	last := len(l.open) - 1
	if last >= 0 && item.follows(l.open[last]) {
		b.End()
		l.open[last] = item
	} else {
		l.CloseFrom(b, item.Level)
		l.open = append(l.open, item)
		if item.isOrdered() {
			b.StartOrderedList(item.Number)
		} else {
			b.Start(document.List)
		}
	}
	b.Start(document.Item)
	b.Start(document.Paragraph)
	if !item.isOrdered() {
		b.Text(item.Label + " ")
	}
}

// CloseFrom ends the open items and lists of a level and of all deeper ones.
func (l *Lists) CloseFrom(b *document.Builder, level int) {
	for len(l.open) > 0 && l.open[len(l.open)-1].Level >= level {
		b.End() // the item
		b.End() // its list
		l.open = l.open[:len(l.open)-1]
	}
}

// Close ends all open items and lists.
func (l *Lists) Close(b *document.Builder) { l.CloseFrom(b, 0) }
