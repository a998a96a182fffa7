package pdf

import (
	"strconv"
	"strings"
)

// findNumberedItems makes list items of the paragraphs whose numbers count up, and takes the
// numbers out of their text. A number alone may start a sentence, as in "3. Oktober".
func findNumberedItems(blocks []block) {
	const reach = 4 // An item may go on with a few paragraphs, or a list of its own.
	last := -1      // the last block with a number
	for i := range blocks {
		b := &blocks[i]
		b.number = b.leadingNumber()
		if b.number == 0 {
			continue
		}
		if last >= 0 && i-last <= reach && b.number == blocks[last].number+1 {
			blocks[last].makeNumberedItem()
			b.makeNumberedItem()
		}
		last = i
	}
}

// leadingNumber returns the 3 of a paragraph that starts with "3. " or "3) ", or else 0.
func (b *block) leadingNumber() int {
	if b.kind != paragraph || b.heading != 0 {
		return 0
	}
	first := strings.TrimSpace(b.lines[0].runs[0].Text)
	end := strings.IndexAny(first[:min(len(first), len("999."))], ".)")
	if end < 1 || first[0] < '1' || !strings.HasPrefix(strings.TrimSpace(b.lines[0].text()), first[:end+1]+" ") {
		return 0
	}
	number, _ := strconv.Atoi(first[:end]) // It is 0 for a word.
	return number
}

func (b *block) makeNumberedItem() {
	if b.kind != numberedItem {
		first := &b.lines[0].runs[0]
		b.kind, first.Text = numberedItem, first.Text[strings.IndexAny(first.Text, ".)")+1:]
	}
}
