// Package layout reads a page's tree as a visitor sees it: which text is shown,
// how it falls into blocks, and what the markup says about each part. Once
// package maintext has chosen among the blocks, it writes them as a document.
//
// It knows how today's sites write tabs, callouts, code, formulas and images.
package layout

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// A Page is the visible text of a page, cut into blocks, with the elements that
// hold them. Read reuses its buffers.
//
// Nodes and blocks are in document order. Nodes[0] is the page itself, and a
// node's descendants follow it directly, so a subtree is a range of either slice.
type Page struct {
	Text   []byte
	Nodes  []Node
	Blocks []Block
	// Structured is how many of the blocks come before the page reaches a limit of
	// structure. Nothing is known of the others but their text.
	Structured int

	tree   *dom.Tree
	names  *Names
	steps  []step
	walker walker
	writer writer
}

// NewPage returns an empty Page that understands the given names.
func NewPage(names *Names) *Page { return &Page{names: names} }

// A Node is a block-level element, or an inline one that has a role.
type Node struct {
	Tag         atom.Atom
	Role        Role
	Class       Class
	Element     int32 // its index in the tree
	Parent, End int32 // its descendants are Nodes[self+1:End]
	First, Last int32 // its blocks are Blocks[First:Last]
	Images      int32 // how many images and embeds it holds, at any depth

	shape    shape
	isDiff   bool // it is code with a sign before each line
	lastStep int32
}

// NumBlocks returns how many blocks the node holds, at any depth.
func (n *Node) NumBlocks() int32 { return n.Last - n.First }

// A Class identifies a class attribute and its first name. It is zero for none.
type Class struct{ All, First uint32 }

// A Block is a stretch of text that no node interrupts.
type Block struct {
	Text Span
	Node int32
	// These count the bytes of its text that are in links, in bold, and in code.
	LinkBytes, StrongBytes, CodeBytes int32
	Links                             int32
	Inline                            Role // of the inline elements within it
}

// IsLinks reports whether the block is mostly the text of links.
func (b *Block) IsLinks() bool { return 3*b.LinkBytes > 2*b.Text.Len() }

// A Span is a range of bytes or of blocks.
type Span struct{ Start, End int32 }

// Len returns the length of the range.
func (s Span) Len() int32 { return s.End - s.Start }

// Has reports whether i is in the range.
func (s Span) Has(i int32) bool { return s.Start <= i && i < s.End }

// BlockText returns the text of Blocks[i].
func (p *Page) BlockText(i int32) []byte {
	text := p.Blocks[i].Text
	return p.Text[text.Start:text.End]
}

// NodeText returns all text within Nodes[i].
func (p *Page) NodeText(i int32) []byte {
	n := &p.Nodes[i]
	if n.NumBlocks() == 0 {
		return nil
	}
	return p.Text[p.Blocks[n.First].Text.Start:p.Blocks[n.Last-1].Text.End]
}

// Contains reports whether the node inner is outer or lies within it.
func (p *Page) Contains(outer, inner int32) bool { return outer <= inner && inner < p.Nodes[outer].End }

// Tree returns the tree that the page was read from.
func (p *Page) Tree() *dom.Tree { return p.tree }

// A Filter narrows what is read of a tree, by the indexes of its elements.
type Filter struct {
	// Include, unless it is empty, has the only elements to read.
	Include map[int32]bool
	Exclude map[int32]bool
}

// minRevealBytes is more hidden text than a request to turn on JavaScript has.
const minRevealBytes = 1000

// Read lays out a tree. Hidden parts are left out, unless they are nearly all
// of the page: some sites hide everything until a script has run, or put it in noscript.
func (p *Page) Read(tree *dom.Tree, filter Filter) {
	p.reserve(tree)
	p.walker.read(p, tree, filter, false)
	if p.walker.hiddenBytes < minRevealBytes {
		return
	}
	var shown int32
	for i := range p.Blocks {
		shown += p.Blocks[i].Prose()
	}
	if p.walker.hiddenBytes > 8*int(shown) {
		p.walker.read(p, tree, filter, true)
	}
}

// IsRevealed reports whether the page's hidden parts were read, since they are nearly all of it.
func (p *Page) IsRevealed() bool { return p.walker.reveal }

// reserve spares a large page the garbage of growing its buffers.
func (p *Page) reserve(tree *dom.Tree) {
	blocks, textBytes := tree.Estimate()
	blocks = min(blocks+blocks/4, maxNodes)
	p.steps, p.Text = slices.Grow(p.steps[:0], 2*tree.Len()), slices.Grow(p.Text[:0], textBytes+blocks)
	p.Nodes, p.Blocks = slices.Grow(p.Nodes[:0], blocks), slices.Grow(p.Blocks[:0], blocks)
}

// ReadPlain lays out plain text, which is valid UTF-8, as one preformatted block.
func (p *Page) ReadPlain(text []byte) { p.walker.readPlain(p, text) }

// SentenceBytes is the length below which a block is as likely a label as a sentence.
const SentenceBytes = 40

// Prose returns how many of the block's bytes read as running text.
func (b *Block) Prose() int32 {
	own := b.Text.Len() - b.LinkBytes
	switch {
	case b.IsLinks():
		return 0
	case own < SentenceBytes:
		return own / 2
	default:
		return own
	}
}
