package filter

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// maxTreeNodes bounds the DOM that selectors need, at about 150 bytes a node.
const maxTreeNodes = 500_000

// selectors are the user's CSS selectors; nil where there are none.
type selectors struct{ include, exclude cascadia.Selector }

func compileSelectors(include, exclude []string) (s selectors, err error) {
	if s.include, err = compileGroup(include); err != nil {
		return s, err
	}
	s.exclude, err = compileGroup(exclude)
	return s, err
}

// compileGroup exists because goquery takes an invalid selector for one that
// matches nothing.
func compileGroup(list []string) (group cascadia.Selector, err error) {
	for _, selector := range list {
		if _, err := cascadia.Compile(selector); err != nil {
			return nil, fmt.Errorf("invalid CSS selector %q: %w", selector, err)
		}
	}
	if len(list) > 0 {
		group, err = cascadia.Compile(strings.Join(list, ","))
	}
	return group, err
}

// apply returns the HTML that the selectors leave of a page, and whether an
// include selector chose it. It returns nil if they do not apply.
func (s selectors) apply(src []byte, kind format) (narrowed []byte, included bool) {
	if s.include == nil && s.exclude == nil || !isSafeToParse(src) {
		return nil, false
	}
	if kind == formatXHTML {
		src = expandEmptyElements(src)
	}
	root, err := html.ParseWithOptions(bytes.NewReader(src), html.ParseOptionEnableScripting(false))
	if err != nil { // nested too deeply
		return nil, false
	}
	doc := goquery.NewDocumentFromNode(root)
	var wanted []*html.Node
	if s.include != nil {
		wanted = doc.FindMatcher(s.include).Nodes
	}
	excluded := 0
	if s.exclude != nil {
		excluded = doc.FindMatcher(s.exclude).Remove().Length()
	}
	switch {
	case len(wanted) > 0:
		return renderOutermost(root, wanted), true
	case excluded > 0:
		return renderOutermost(root, doc.Nodes), false
	default:
		return nil, false
	}
}

// renderOutermost renders the wanted nodes that are still under root, each once.
func renderOutermost(root *html.Node, wanted []*html.Node) []byte {
	isWanted := make(map[*html.Node]bool, len(wanted))
	for _, n := range wanted {
		isWanted[n] = true
	}
	out := bytes.NewBufferString("\n")
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		if isWanted[n] {
			_ = html.Render(out, n) // fails only for trees that the parser does not make
			out.WriteString("<br>")
			return
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
	}
	visit(root)
	return out.Bytes()
}

// isSafeToParse estimates the size of a page's DOM. The tree parser copies every
// unclosed formatting element into each later block, so a few kilobytes of them
// can take hundreds of megabytes.
func isSafeToParse(src []byte) bool {
	var l lex.Lexer
	l.Reset(src)
	unclosed, nodes := map[atom.Atom]int{}, 0
	copies := 0
	for kind := l.Next(); kind != lex.EOF && nodes <= maxTreeNodes; kind = l.Next() {
		if kind == lex.Text {
			nodes++
			continue
		}
		switch tag := l.Tag(); {
		case kind == lex.StartTag && isFormatting(tag):
			unclosed[tag]++
			copies++
			nodes++
		case unclosed[tag] > 0:
			unclosed[tag]--
			copies--
		case kind == lex.StartTag:
			nodes += 1 + copies
		}
	}
	return nodes <= maxTreeNodes
}

// expandEmptyElements rewrites XML's <script/> as <script></script>, which the
// HTML parser would otherwise leave open.
func expandEmptyElements(src []byte) []byte {
	var l lex.Lexer
	l.Reset(src)
	out := make([]byte, 0, len(src))
	for kind := l.Next(); kind != lex.EOF; kind = l.Next() {
		out = append(out, l.Bytes()...)
		if kind == lex.StartTag && l.SelfClosing() && layoutOf(l.Tag()) != layoutVoid {
			out = fmt.Appendf(out, "</%s>", l.Tag())
		}
	}
	return out
}
