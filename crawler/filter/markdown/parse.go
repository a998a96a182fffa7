package markdown

import (
	"bytes"
	"context"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark takes quadratic time for deep nesting and for unmatched marks. Beyond
// these limits, marks are read as plain text.
const (
	maxNesting       = 64
	maxMarksPerBlock = 5000
)

// maxNodes bounds memory, since each node of the tree takes some hundred bytes.
const maxNodes = 1_500_000

// estimateNodes errs on the high side. The parser fills each row of a table up to the width of its header.
func estimateNodes(source []byte) (nodes int) {
	const perLine = 3
	columns := 0
	for line := range bytes.Lines(source) {
		content := bytes.TrimLeft(line, " \t\n>-*+0123456789.)")
		columns = max(columns, bytes.Count(line, []byte("|")))
		if len(bytes.TrimSpace(line)) == 0 {
			columns = 0
			continue
		}
		nodes += perLine + 2*columns + min(len(bytes.TrimSpace(line[:len(line)-len(content)])), maxNesting)
		for _, mark := range []byte("*_~[<`@$") {
			nodes += bytes.Count(content, []byte{mark})
		}
	}
	return nodes
}

func parse(ctx context.Context, source []byte) ast.Node {
	const beforeAllOthers = 0
	return goldmark.New(
		goldmark.WithExtensions(extension.GFM),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(
				util.Prioritized(nestingGuard{parser.NewParagraphParser()}, beforeAllOthers),
				util.Prioritized(footnoteParser{extension.NewFootnoteBlockParser()}, beforeAllOthers+1),
			),
			parser.WithInlineParsers(util.Prioritized(&markGuard{ctx: ctx}, beforeAllOthers), util.Prioritized(formulaParser{}, beforeAllOthers+1)),
		),
	).Parser().Parse(text.NewReader(source))
}

// nestingGuard opens a paragraph where a quotation or list would nest too deeply.
type nestingGuard struct{ parser.BlockParser }

func (nestingGuard) Trigger() []byte { return []byte(">-*+0123456789") }

func (g nestingGuard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth < maxNesting || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, pc)
}

// footnoteParser keeps a short footnote from passing for the address of a link. It leaves each
// where it stands, while goldmark's whole extension would drop those that nothing refers to.
type footnoteParser struct{ parser.BlockParser }

func (p footnoteParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if parent.Kind() != ast.KindDocument {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

func (footnoteParser) Close(ast.Node, text.Reader, parser.Context) {}

// markGuard takes the rest of a line as text once its block has too many marks, or time is up.
type markGuard struct {
	ctx   context.Context
	block ast.Node
	marks int
}

func (*markGuard) Trigger() []byte { return []byte("*_~[]!<`$") }

func (g *markGuard) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if block != g.block {
		g.block, g.marks = block, 0
	}
	g.marks++
	if g.marks <= maxMarksPerBlock && g.ctx.Err() == nil {
		return nil
	}
	_, rest := reader.PeekLine()
	rest = rest.TrimRightSpace(reader.Source())
	reader.Advance(rest.Len())
	return ast.NewTextSegment(rest)
}
