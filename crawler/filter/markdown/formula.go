package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// maxFormulaBytes keeps the search for a closing dollar sign from taking quadratic time.
const maxFormulaBytes = 4096

var kindFormula = ast.NewNodeKind("Formula") //nolint:gochecknoglobals // goldmark has each kind registered once

// inlineFormula has no space inside its signs and no word after them, as prices and a shell's variables do.
var inlineFormula = regexp.MustCompile("^\\$([^$`\\s](?:[^$`]*[^$`\\s\\\\])?)\\$(?:\\W|$)")

// formula is TeX between dollar signs, whose backslashes, stars and underscores are not Markdown's.
type formula struct {
	ast.BaseInline
	tex     string
	display bool
}

func (*formula) Kind() ast.NodeKind { return kindFormula }

func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte("$") }

func (formulaParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	if bytes.HasPrefix(line, []byte("$$")) {
		return parseDisplayFormula(reader)
	}
	match := inlineFormula.FindSubmatch(line[:min(len(line), maxFormulaBytes)])
	if match == nil || reader.PrecendingCharacter() == '$' {
		return nil
	}
	reader.Advance(len(match[1]) + len("$$"))
	return &formula{tex: string(match[1])}
}

// parseDisplayFormula reads over the lines of a paragraph. goldmark puts the reader back if it returns nil.
func parseDisplayFormula(reader text.Reader) ast.Node {
	reader.Advance(len("$$"))
	line, _ := reader.PeekLine()
	if bytes.HasPrefix(line, []byte("$")) {
		return nil // $$$ is a price range
	}
	var tex []byte
	for len(tex) < maxFormulaBytes {
		line, _ := reader.PeekLine()
		part, _, closed := bytes.Cut(line[:min(len(line), maxFormulaBytes)], []byte("$$"))
		if line == nil || bytes.ContainsAny(part, "$`") {
			break
		}
		tex = append(tex, part...)
		if closed {
			reader.Advance(len(part) + len("$$"))
			return &formula{tex: string(tex), display: true}
		}
		reader.AdvanceLine()
	}
	return nil
}
