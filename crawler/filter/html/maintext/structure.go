package maintext

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
	"github.com/tiercel-crawler/tiercel/internal/text/lexicon"
)

// nodeFacts describe where a node stands in its page, and what it holds.
type nodeFacts struct {
	// group is the nearest node around it that holds more blocks.
	group int32
	depth int32
	// classes is how many class names the node and its ancestors have, or about maxCountedClasses if they have more.
	classes int32
	// roles and tags are those of the node and its ancestors, except for wrappers of nearly the whole page.
	roles layout.Role
	tags  tagSet
	path  uint64 // a hash of the tags and first classes that lead to it
	// item is the nearest node, itself included, that is one of a series of like siblings.
	item, alike int32
	// region is the outermost node around it that holds less than half of the page.
	region int32

	linkBytes, headings, prices int32 // sums over the subtree

	// These sum up what the vocabulary says of the names of the node and its ancestors.
	worstName, bestName, nearNames int32
}

type tagSet uint16

const (
	inNav tagSet = 1 << iota
	inHeader
	inFooter
	inAside
	inForm
	inArticle
	inItem
	inTable
	inQuote
	inFigure
	inLink
	numTagSets = iota
)

func tagSetOf(tag atom.Atom) tagSet {
	switch tag {
	case atom.Nav:
		return inNav
	case atom.Header:
		return inHeader
	case atom.Footer:
		return inFooter
	case atom.Aside:
		return inAside
	case atom.Form:
		return inForm
	case atom.Article:
		return inArticle
	case atom.Li, atom.Dd:
		return inItem
	case atom.Table:
		return inTable
	case atom.Blockquote:
		return inQuote
	case atom.Figure:
		return inFigure
	case atom.A:
		return inLink
	default:
		return 0
	}
}

// tagRank orders tags so that a threshold separates kinds of them.
func tagRank(tag atom.Atom) int32 {
	return int32(1 + slices.Index([]atom.Atom{
		atom.Button, atom.Select, atom.Input, atom.A, atom.Figcaption, atom.Div, atom.Li, atom.Td, atom.Th, atom.Dd, atom.Dt, atom.Summary,
		atom.P, atom.Blockquote, atom.Pre, atom.H6, atom.H5, atom.H4, atom.H3, atom.H2, atom.H1,
	}, tag))
}

// minSeries is how many like siblings make a series.
const minSeries = 3

// A structure holds what is known of each node, and of each block's text.
type structure struct {
	nodeFacts []nodeFacts
	texts     []textFacts

	counter counter
	counts  []int32
	slots   []int32
}

func (s *structure) findFacts(o *outline) {
	s.nodeFacts, s.texts = resized(s.nodeFacts, len(o.nodes)), resized(s.texts, len(o.Blocks))
	s.countSiblings(o)
	for i := 1; i < len(o.nodes); i++ {
		n, p := &o.nodes[i], &s.nodeFacts[i]
		parent, outer := &o.nodes[n.Parent], &s.nodeFacts[n.Parent]
		p.group, p.depth, p.roles, p.tags, p.item, p.region = n.Parent, outer.depth+1, outer.roles, outer.tags, outer.item, outer.region
		if parent.NumBlocks() == n.NumBlocks() {
			p.group, p.depth = outer.group, outer.depth
		}
		p.classes = outer.classes
		if n.Class != (layout.Class{}) && p.classes < maxCountedClasses {
			for range bytes.FieldsSeq(o.Tree().At(n.Element).Raw("class")) {
				p.classes++
			}
		}
		p.roles |= n.Role & (layout.Main | layout.ArticleBody)
		if 10*int64(n.size) < 9*int64(o.nodes[0].size) {
			p.roles, p.tags = p.roles|n.Role, p.tags|tagSetOf(n.Tag)
		}
		if p.alike >= minSeries && n.NumBlocks() > 1 {
			p.item = int32(i)
		}
		if p.region == 0 && 2*n.size < o.nodes[0].size {
			p.region = int32(i)
		}
		p.path = (outer.path + kindOf(n)) * hashMultiplier
	}
	for i := range o.Blocks {
		b := &o.Blocks[i]
		s.texts[i] = factsOf(o.BlockText(int32(i)))
		p := &s.nodeFacts[b.Node]
		p.linkBytes += b.LinkBytes
		if s.texts[i].hasPrice {
			p.prices++
		}
		if dom.IsHeading(o.nodes[b.Node].Tag) {
			p.headings++
		}
	}
	for i := len(o.nodes) - 1; i > 0; i-- {
		p, outer := &s.nodeFacts[i], &s.nodeFacts[o.nodes[i].Parent]
		outer.linkBytes, outer.headings, outer.prices = outer.linkBytes+p.linkBytes, outer.headings+p.headings, outer.prices+p.prices
	}
}

// kindOf is equal for nodes with the same tag and first class.
func kindOf(n *node) uint64 {
	return uint64(n.Class.First)<<8 + uint64(tagRank(n.Tag))<<1 + uint64(tagSetOf(n.Tag))<<40 + 1
}

func (s *structure) countSiblings(o *outline) {
	s.counts, s.slots = resized(s.counts, s.counter.reset(len(o.nodes))), resized(s.slots, len(o.nodes))
	for i := range o.nodes {
		n := &o.nodes[i]
		if n.NumBlocks() > 0 {
			s.slots[i] = s.counter.slot((kindOf(n)*hashMultiplier + uint64(n.Parent)) << 1) // A slot ignores the lowest bit.
			s.counts[s.slots[i]]++
		}
	}
	for i := range o.nodes {
		if o.nodes[i].NumBlocks() > 0 {
			s.nodeFacts[i].alike = s.counts[s.slots[i]]
		}
	}
}

// inheritNames hands the scores of nodes' names down to their descendants.
func (s *structure) inheritNames(o *outline, scores []int32) {
	for i := 1; i < len(o.nodes); i++ {
		p, outer, score := &s.nodeFacts[i], &s.nodeFacts[o.nodes[i].Parent], scores[i]
		if 10*int64(o.nodes[i].size) >= 9*int64(o.nodes[0].size) {
			score = 0
		}
		p.worstName, p.bestName, p.nearNames = min(outer.worstName, score), max(outer.bestName, score), score/2+outer.nearNames*3/4
	}
}

// groupOf returns the smallest node that holds a block and others too.
func (s *structure) groupOf(o *outline, block int32) int32 {
	at := o.Blocks[block].Node
	if o.nodes[at].NumBlocks() > 1 {
		return at
	}
	return s.nodeFacts[o.Blocks[block].Node].group
}

// textFacts describe the characters at the start and the end of a block.
type textFacts struct {
	sampled, digits, capitals, stops uint8
	ending                           uint8
	hasPrice                         bool
}

// The endings of a text, from the least like that of running text to the most.
const (
	endsCutOff = iota
	endsOtherwise
	endsWithColon
	endsWithQuestion
	endsWithExclamation
	endsWithStop
)

func factsOf(text []byte) (f textFacts) {
	const sampleBytes = 96
	sample := text[:min(len(text), sampleBytes)]
	f.sampled = uint8(len(sample))
	hasCurrency := false
	for i, c := range sample {
		switch {
		case 'a' <= c && c <= 'z':
		case lex.IsDigit(c):
			f.digits++
		case 'A' <= c && c <= 'Z':
			f.capitals++
		case c == ',' || c == '.':
			f.stops++
		case c == '$' || c == 0xC2 || c == 0xE2: // Currency signs start with these bytes.
			r, _ := utf8.DecodeRune(sample[i:])
			hasCurrency = hasCurrency || lexicon.IsCurrencySign(r)
		}
	}
	isShortWithNumber := f.digits > 0 && len(text) < sampleBytes
	f.hasPrice = isShortWithNumber && (hasCurrency || namesCurrency(text))
	f.ending = endingOf(text)
	return f
}

func endingOf(text []byte) uint8 {
	if bytes.HasSuffix(text, []byte("...")) {
		return endsCutOff
	}
	last, _ := utf8.DecodeLastRune(text)
	switch last {
	case '…', ']':
		return endsCutOff
	case ':':
		return endsWithColon
	case '?', '？':
		return endsWithQuestion
	case '!', '！':
		return endsWithExclamation
	case '.', '。', '”', '"':
		return endsWithStop
	default:
		return endsOtherwise
	}
}
