package layout

import (
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
)

// A step is one call to a document's builder. The walk records them for the
// whole page, as it cannot yet know which blocks will be kept.
type step struct {
	op    op
	style document.Element
	block int32 // the block that it is part of, or else the next
	ref   int32 // a Node for opOpen and opClose; an element of the tree for opLink, opTime and opImage
	text  Span
}

type op uint8

const (
	opText op = iota
	opSpace
	opLineBreak
	opRule
	opOpen
	opClose
	opStyle
	opLink
	opTime
	opEnd // ends a style, a link or a time
	opImage
	opFormula
	opDisplayFormula
)

// A writer replays the steps of the blocks that are kept.
type writer struct {
	*Page
	builder    document.Builder
	kept       []bool
	keptBefore []int32 // how many bytes are kept in the blocks before each
	node       int32   // the innermost open one
	lastImage  shownImage
}

type shownImage struct {
	address string
	at      int // the length of the text before it
}

// Document returns the blocks i for which kept[i] is set, with the images among them.
func (p *Page) Document(kept []bool) *document.Document {
	w := &p.writer
	w.Page, w.kept, w.node, w.lastImage = p, kept, 0, shownImage{}
	w.keptBefore = append(slices.Grow(w.keptBefore[:0], len(kept)+1), 0)
	for i, isKept := range kept {
		size := w.keptBefore[i]
		if isKept {
			size += p.Blocks[i].Text.Len()
		}
		w.keptBefore = append(w.keptBefore, size)
	}
	w.builder.Reset()
	for i := 0; i < len(p.steps); i++ {
		if s := &p.steps[i]; s.op == opOpen && !w.isWanted(s.ref) {
			w.skip(s.ref)
			i = int(p.Nodes[s.ref].lastStep)
		} else {
			w.replay(s)
		}
	}
	return w.builder.Document()
}

func (w *writer) keptIn(n *Node) int32 { return w.keptBefore[n.Last] - w.keptBefore[n.First] }

func (w *writer) isKept(block int32) bool {
	return 0 <= block && int(block) < len(w.kept) && w.kept[block]
}

// isWanted reports whether a node has anything for the document.
func (w *writer) isWanted(i int32) bool {
	switch n := &w.Nodes[i]; {
	case w.keptIn(n) > 0:
		return true
	case n.shape == shapeCell && n.NumBlocks() == 0:
		return true // It holds its column's place.
	default:
		return n.Images > 0 && n.Role&(Surroundings|Byline|Moved) == 0 && (n.NumBlocks() == 0 || n.Tag == atom.Figure) && w.isAmidContent(n.First, n.Last)
	}
}

// isAmidContent decides on images that stand in the open node, before the block
// last and after the blocks up to first. Those at the edge of the content count
// if they are in the element that holds it, unlike a logo or an advert.
func (w *writer) isAmidContent(first, last int32) bool {
	holder := &w.Nodes[w.node]
	for holder.NumBlocks() == last-first && holder != &w.Nodes[0] {
		holder = &w.Nodes[holder.Parent]
	}
	before, after := w.isKept(first-1) && first > holder.First, w.isKept(last) && last < holder.Last
	if before && after || len(w.Blocks) == 0 {
		return true
	}
	size := w.Blocks[holder.Last-1].Text.End - w.Blocks[holder.First].Text.Start
	return (before || after) && 2*w.keptIn(holder) > size
}

func (w *writer) skip(i int32) {
	switch w.Nodes[i].shape {
	case shapeInline:
		w.builder.Text(" ")
	case shapeCell:
		w.open(i)
		w.close(i)
	default:
		w.builder.BlockBreak()
	}
}

func (w *writer) replay(s *step) {
	b, text := &w.builder, w.Text[s.text.Start:s.text.End]
	switch s.op {
	case opOpen:
		w.open(s.ref)
	case opClose:
		w.close(s.ref)
	case opStyle:
		b.Start(s.style)
	case opLink:
		b.StartLink(w.tree.At(s.ref).Attr("href"))
	case opTime:
		b.StartTime(firstAttr(w.tree.At(s.ref), "datetime", "title"))
	case opEnd:
		b.End()
	case opSpace:
		b.Text(" ")
	case opLineBreak:
		b.LineBreak()
	case opRule:
		if w.isKept(s.block) {
			b.Rule()
		}
	case opImage:
		w.writeImage(s)
	case opText, opFormula, opDisplayFormula:
		if w.isKept(s.block) {
			w.writeText(s.op, text)
		}
	}
}

func (w *writer) writeText(op op, text []byte) {
	switch op {
	case opFormula:
		w.builder.Formula(string(text))
	case opDisplayFormula:
		w.builder.DisplayFormula(string(text))
	default:
		w.builder.TextBytes(text)
	}
}

func (w *writer) writeImage(s *step) {
	n := &w.Nodes[w.node]
	isInText := w.isKept(s.block) && w.Blocks[s.block].Node == w.node
	isWantedForImages := w.node != 0 && w.keptIn(n) == 0
	if isInText || isWantedForImages || n.Tag == atom.Figure || n.shape == shapeCell || w.isAmidContent(s.block, s.block) {
		image := w.tree.At(s.ref)
		// Themes repeat an image for other screens or for the pointer's hover.
		if shown := (shownImage{addressOf(image), w.builder.Len()}); shown != w.lastImage || n.shape == shapeCell {
			w.builder.Image(shown.address, image.Attr("alt"))
			w.lastImage = shownImage{shown.address, w.builder.Len()}
		}
	}
}

func (w *writer) open(i int32) {
	n, b := &w.Nodes[i], &w.builder
	w.node = i
	if w.tree == nil { // The page is plain text.
		b.StartCodeBlock("")
		return
	}
	switch e := w.tree.At(n.Element); w.shapeOf(n) {
	case shapeInline:
		b.Text(" ")
	case shapeBlock:
		b.Start(document.Paragraph)
	case shapeHeading:
		b.StartHeading(int(n.Tag.String()[1]-'0'), w.anchorOf(n))
	case shapeLabel:
		b.Start(document.Label)
	case shapeQuote:
		b.Start(document.Quote)
	case shapeCode:
		b.StartCodeBlock(languageOf(e))
	case shapeList:
		startList(b, e)
	case shapeItem:
		startItem(b, e)
	case shapeTable:
		b.Start(document.Table)
	case shapeRow:
		b.Start(document.Row)
	case shapeCell:
		b.StartCell(document.Cell{Header: n.Tag == atom.Th || n.Role&headerCell != 0, Columns: number(e, "colspan", 1), Rows: number(e, "rowspan", 1)})
	}
}

func (w *writer) close(i int32) {
	n := &w.Nodes[i]
	if w.node = n.Parent; n.shape == shapeInline {
		w.builder.Text(" ")
	} else {
		w.builder.End()
	}
}

// shapeOf makes plain blocks of the lists and tables that only lay out a page.
func (w *writer) shapeOf(n *Node) shape {
	if n.shape == shapeItem && n.NumBlocks() > 1 && w.Nodes[n.Parent].Tag == atom.Ul && w.Nodes[w.Blocks[n.First].Node].shape == shapeHeading {
		return shapeBlock
	}
	if n.shape != shapeTable || n.NumBlocks() == 0 {
		return n.shape
	}
	size := w.Blocks[n.Last-1].Text.End - w.Blocks[n.First].Text.Start
	if 2*(w.keptIn(n)+2*n.NumBlocks()) < size || string(w.tree.At(n.Element).Raw("role")) == "presentation" {
		return shapeBlock
	}
	return shapeTable
}

func startList(b *document.Builder, list dom.Node) {
	if list.Tag() == atom.Ol {
		b.StartOrderedList(number(list, "start", 1))
	} else {
		b.Start(document.List)
	}
}

func startItem(b *document.Builder, item dom.Node) {
	if isTask, done := taskOf(item); isTask {
		b.StartTask(done)
	} else {
		b.Start(document.Item)
	}
}

func number(n dom.Node, attribute string, otherwise int) int {
	if !n.Has(attribute) {
		return otherwise
	}
	value, err := strconv.Atoi(n.Attr(attribute))
	if err != nil {
		return otherwise
	}
	return value
}

// anchorOf returns the fragment that leads to a heading: its own id, that of a
// target within it, or that of the section which it opens.
func (w *writer) anchorOf(n *Node) string {
	const maxInner, maxOuter = 8, 5
	heading := w.tree.At(n.Element)
	if id := heading.Attr("id"); id != "" {
		return id
	}
	for d := range heading.Descendants() {
		if id := firstAttr(d, "id", "name"); id != "" && (d.Tag() == atom.A || d.Tag() == atom.Span) {
			return id
		}
		if d.Index()-heading.Index() == maxInner {
			break
		}
	}
	outer := n
	for range maxOuter {
		if outer = &w.Nodes[outer.Parent]; outer.First != n.First || outer.Role&Main != 0 {
			break
		}
		if id := w.tree.At(outer.Element).Attr("id"); id != "" && (outer.Role&Section != 0 || outer.Last == n.Last) {
			return id
		}
	}
	return ""
}
