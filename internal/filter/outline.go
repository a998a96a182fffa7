package filter

import "golang.org/x/net/html/atom"

// An outline is a page's visible text, cut into blocks, with the elements that
// hold them. It stands in for a DOM: three flat slices that the next page reuses.
//
// Nodes and blocks are in document order. nodes[0] is the page itself, a node's
// descendants follow it directly, and so a subtree is a range of either slice.
type outline struct {
	text   []byte
	nodes  []node
	blocks []block
}

// A node is a block-level element, or an inline one that has a role.
type node struct {
	tag         atom.Atom
	class       classHash
	parent, end int32 // descendants are nodes[self+1:end]
	first, last int32 // its blocks are blocks[first:last]
	source      span
	role        role
	excluded    bool // it is, or lies within, something other than content

	// Sums over the subtree. Those but size leave out excluded descendants.
	size, prose, links int32   // bytes
	teasers            int32   // headings that are links
	score              float32 // how much it looks like the parent of the main paragraphs
}

// A classHash identifies a class attribute and its first name. It is zero for none.
type classHash struct{ all, first uint16 }

// A block is a run of text that no node interrupts.
type block struct {
	text   span
	source span
	node   int32
	links  int32 // how many of its bytes are link text
	before gap
	kept   bool // it is part of the main content
}

type span struct{ start, end int32 }

func (s span) len() int32 { return s.end - s.start }

// A gap is what separates a block from the one before it.
type gap uint8

const (
	gapSpace gap = iota
	gapCell
	gapLine
)

func (g gap) separator() byte { return " \t\n"[g] }

// isLinks reports whether the block is mostly link text.
func (b *block) isLinks() bool { return 3*b.links > 2*b.text.len() }

func (n *node) numBlocks() int32 { return n.last - n.first }

func (o *outline) isLeaf(i int32) bool { return o.nodes[i].end == i+1 }

func (o *outline) blockText(b int32) []byte {
	text := o.blocks[b].text
	return o.text[text.start:text.end]
}

// textOf returns all the text within a node.
func (o *outline) textOf(n *node) []byte {
	if n.numBlocks() == 0 {
		return nil
	}
	return o.text[o.blocks[n.first].text.start:o.blocks[n.last-1].text.end]
}

// appendKept appends the kept blocks among blocks[first:last] to dst.
func (o *outline) appendKept(dst []byte, first, last int32) []byte {
	start, pending := len(dst), gapSpace
	for i := first; i < last; i++ {
		b := &o.blocks[i]
		pending = max(pending, b.before)
		if !b.kept {
			continue
		}
		if len(dst) > start {
			dst = append(dst, pending.separator())
		}
		dst = append(dst, o.blockText(i)...)
		pending = gapSpace
	}
	return dst
}
