package document

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// MarkdownOptions say how a Document is written as Markdown.
type MarkdownOptions struct {
	// URL is the document's own, by which its addresses are made absolute.
	URL string
	// OmitLinks leaves only the text of links, and OmitImages nothing of images.
	OmitLinks, OmitImages bool
}

// Markdown returns the content in GitHub's Markdown, in which its text is never
// taken for markup.
func (d *Document) Markdown(options MarkdownOptions) string {
	markdown, _ := d.markdown(options)
	return markdown
}

// Parts returns the Markdown in pieces. Joined, they are what Markdown returns.
func (d *Document) Parts(options MarkdownOptions) []Part {
	markdown, cuts := d.markdown(options)
	parts := make([]Part, len(cuts))
	for i, c := range slices.Backward(cuts) {
		if i == 0 {
			c.offset = 0
		}
		parts[i], parts[i].Markdown, markdown = c.Part, markdown[c.offset:], markdown[:c.offset]
	}
	return parts
}

// A cut is a Part that has only its start in the Markdown so far.
type cut struct {
	Part
	offset int
}

func (d *Document) markdown(options MarkdownOptions) (string, []cut) {
	w := markdownWriter{inline: inlineWriter{Document: d, options: options, resolver: newResolver(options.URL, d)}, Document: d}
	for blocks := d.blocks; len(blocks) > 0; {
		blocks = blocks[w.writeNext(blocks):]
	}
	return string(w.out), w.cuts
}

// A markdownWriter writes blocks, with the markers of the quotations and list items that they are in.
type markdownWriter struct {
	*Document
	inline inlineWriter
	out    []byte
	cuts   []cut

	path, lastPath []int32 // the quotations and items around this part and the last, from the outermost
	plainUntil     int32   // the blocks whose runs start before this are in a table that is not written as one
}

// writeNext writes the first of the blocks, or the table that starts with it,
// and returns how many blocks that took.
func (w *markdownWriter) writeNext(blocks []block) int {
	b := &blocks[0]
	part := w.describe(b)
	if part.Kind == PartTable && b.runs.start >= w.plainUntil {
		cells := blocks[:w.tableLength(blocks)]
		table, ok := w.table(cells)
		if ok {
			part.Text = w.textOfBlocks(cells)
			w.writePart(part, w.containers[w.cellOf(b)].parent, table)
			return len(cells)
		}
		w.plainUntil = cells[len(cells)-1].runs.end
	}
	if part.Kind == PartTable {
		part.Kind = PartText
	}
	w.writePart(part, b.container, w.content(b))
	return 1
}

// content returns a block's Markdown as it would be outside any container.
func (w *markdownWriter) content(b *block) []byte {
	switch b.kind {
	case ruleBlock:
		return []byte("***") // dashes would merge with an item's marker
	case codeBlock:
		fence := backticksAround(w.textOf(b), 3)
		return []byte(fence + languageName(b.attribute.in(w.attributes)) + "\n" + w.textOf(b) + "\n" + fence)
	case formulaBlock:
		return []byte("$$" + inertTeX(w.textOf(b)) + "$$")
	case headingBlock:
		text := w.inline.write(b, " ")
		if len(text) == 0 {
			return nil
		}
		if bytes.HasSuffix(text, []byte("#")) { // which would be taken for the end of the heading's markup
			text = append(text[:len(text)-1], `\#`...)
		}
		return append([]byte("###### "[6-b.level:]), text...)
	default:
		return w.inline.write(b, paragraphLineBreak)
	}
}

// languageName returns as much of a language's name as can follow a code fence.
func languageName(language string) string {
	end := strings.IndexFunc(language, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+#._-", r)
	})
	if end < 0 {
		return language
	}
	return language[:end]
}

// writePart writes content within a container.
func (w *markdownWriter) writePart(part Part, within int32, content []byte) {
	if len(content) == 0 {
		return
	}
	w.path, w.lastPath = w.pathTo(within, w.lastPath[:0]), w.path
	shared := 0
	for shared < min(len(w.path), len(w.lastPath)) && w.path[shared] == w.lastPath[shared] {
		shared++
	}
	var indent []byte
	for _, c := range w.path[:shared] {
		indent = w.containers[c].appendIndent(indent)
	}
	isTight := w.continuesList(shared)
	if len(w.out) > 0 {
		w.out = append(w.out, '\n')
		if !isTight {
			w.out = append(append(w.out, bytes.TrimRight(indent, " ")...), '\n')
		}
	}
	part.Nested = shared > 0 || isTight
	w.cuts = append(w.cuts, cut{part, len(w.out)})

	w.out = append(w.out, indent...)
	for _, c := range w.path[shared:] {
		w.out = append(append(w.out, w.containers[c].marker()...), w.containers[c].task.checkbox()...)
		indent = w.containers[c].appendIndent(indent)
	}
	if len(w.path) > shared && w.containers[w.path[len(w.path)-1]].task != noTask && !part.isParagraph() {
		w.out = append(append(w.out, '\n'), indent...) // only a paragraph can follow a checkbox
	}
	w.writeIndented(content, indent)
}

// writeIndented writes indent before each line but the first.
func (w *markdownWriter) writeIndented(content, indent []byte) {
	isFirst := true
	for line := range bytes.Lines(content) {
		switch {
		case isFirst:
		case line[0] == '\n':
			w.out = append(w.out, bytes.TrimRight(indent, " ")...)
		default:
			w.out = append(w.out, indent...)
		}
		w.out, isFirst = append(w.out, line...), false
	}
}

// pathTo appends the quotations and items from the outermost down to a container.
func (w *markdownWriter) pathTo(c int32, path []int32) []int32 {
	for ; c != none; c = w.containers[c].parent {
		kind := w.containers[c].kind
		if kind == quoteContainer || kind == itemContainer {
			path = append(path, c)
		}
	}
	slices.Reverse(path)
	return path
}

// continuesList reports whether the part starts an item that needs no blank line
// before it, given how many containers it shares with the last part.
func (w *markdownWriter) continuesList(shared int) bool {
	if shared == len(w.path) || w.containers[w.path[shared]].kind != itemContainer {
		return false
	}
	item := &w.containers[w.path[shared]]
	if shared < len(w.lastPath) {
		last := &w.containers[w.lastPath[shared]]
		return last.kind == itemContainer && last.list == item.list
	}
	// Only a list that starts with a bullet or a 1 can interrupt a paragraph.
	canInterrupt := item.number == bullet || item.number == 1
	return canInterrupt && shared > 0 && w.containers[w.path[shared-1]].kind == itemContainer
}

// marker returns what starts the first line of a quotation or an item.
func (c *container) marker() string {
	switch {
	case c.kind == quoteContainer:
		return "> "
	case c.number == bullet:
		return "- "
	}
	return strconv.Itoa(int(c.number)) + ". "
}

// appendIndent appends what starts its further lines.
func (c *container) appendIndent(indent []byte) []byte {
	if c.kind == quoteContainer {
		return append(indent, c.marker()...)
	}
	return append(indent, strings.Repeat(" ", len(c.marker()))...)
}
