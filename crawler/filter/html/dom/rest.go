package dom

import (
	"context"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// maxRestLinks is how many more links are read once a tree is full.
const maxRestLinks = 200_000

// parseRest reads the part of a page for which the tree has no room. Its links
// become empty elements, and its texts become one.
func (p *parser) parseRest(ctx context.Context) {
	p.startBody()
	p.closeFrom(outermost)
	all := slices.Clip(p.src) // The text is put after a copy of the source, so that a node can refer to it.
	for count, links := 1, 0; count%tokensPerCheck != 0 || ctx.Err() == nil; count++ {
		token := p.lexer.Next()
		switch token {
		case lex.EOF:
			p.add(text, lex.Span{Start: int32(len(p.src)), End: int32(len(all))})
			p.src = all
			return
		case lex.Text:
			all = append(all, p.lexer.Bytes()...)
		case lex.StartTag, lex.EndTag:
			info := p.tags.current(&p.lexer, p.src)
			switch {
			case info.layout != Inline || info.void:
				all = append(all, ' ')
			case token == lex.StartTag && info.rawText:
				p.lexer.RawText(info.tag)
			case token == lex.StartTag && info.tag == atom.A && links < maxRestLinks:
				p.addElement(info, lex.Span{})
				p.setAttributes(int32(len(p.nodes) - 1))
				links++
			}
		case lex.Comment:
		}
	}
}
