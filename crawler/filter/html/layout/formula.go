package layout

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// maxTeXBytes is the longest formula that is looked for between delimiters.
const maxTeXBytes = 4096

func mayBeFormula(e element) bool {
	if e.role&formula != 0 || e.Tag() == atom.Math {
		return true
	}
	return e.Tag() == 0 && (e.Is("mjx-container") || e.Is("math-renderer"))
}

// readFormula reads an element that is a formula, and reports whether it is one.
// KaTeX, MathJax and MediaWiki each show a formula in two or three forms at once.
func (w *walker) readFormula(e element) bool {
	class := e.Raw("class")
	isDisplay := bytes.Contains(class, []byte("display")) || e.Layout() != dom.Inline || e.Attr("display") == "true"
	next, _ := e.NextElement()
	if bytes.HasPrefix(class, []byte("MathJax")) && isTeXScript(next) {
		return true // The script that follows has its source.
	}
	math, found := onlyFormulaIn(e.Node)
	if found {
		tex := math.Attr("alt")
		if math.Tag() == atom.Math {
			tex = texOfMathML(math)
		}
		w.addFormula([]byte(tex), isDisplay || math.Attr("display") == "block")
		return true
	}
	if e.HoldsBlocks() || e.Size() > maxTeXBytes {
		return false
	}
	tex, opener := withoutDelimiters(strings.TrimSpace(e.Text()))
	if opener == "" && (e.Size() != 1 || !isBareTeX(tex)) {
		return false
	}
	w.addFormula([]byte(tex), isDisplay || opener == `\[` || opener == "$$")
	return true
}

// onlyFormulaIn returns the MathML or the described image that n is or wraps,
// unless n has other content too, as a section named "math" does.
func onlyFormulaIn(n dom.Node) (math dom.Node, found bool) {
	const maxWrappers = 8
	for range maxWrappers {
		isDescribedImage := n.Tag() == atom.Img && n.Attr("alt") != ""
		if n.Tag() == atom.Math || isDescribedImage {
			return n, true
		}
		var inner []dom.Node
		for child := range n.Children() {
			if child.IsText() && len(bytes.TrimSpace(child.Source())) > 0 {
				return n, false
			} else if child.IsElement() && !isRendering(child) {
				inner = append(inner, child)
			}
		}
		if len(inner) != 1 {
			break
		}
		n = inner[0]
	}
	return n, false
}

// isRendering reports whether an element only draws the formula that stands beside it.
func isRendering(n dom.Node) bool {
	if n.Tag() == atom.Svg || n.Tag() == atom.Meta || n.Is("mjx-math") {
		return true
	}
	class := n.Raw("class")
	return string(n.Raw("aria-hidden")) == "true" || bytes.HasPrefix(class, []byte("katex-html")) || bytes.HasPrefix(class, []byte("mwe-math-fallback"))
}

// isBareTeX reports whether a text is one formula without delimiters, rather than words or a text with formulas in it.
func isBareTeX(text string) bool {
	return strings.ContainsAny(text, `\^_=`) && !strings.Contains(text, "$") && !strings.Contains(text, `\(`)
}

func withoutDelimiters(text string) (tex, opener string) {
	for _, pair := range [...][2]string{{`\(`, `\)`}, {`\[`, `\]`}, {"$$", "$$"}, {"$", "$"}} {
		rest, found := strings.CutPrefix(text, pair[0])
		if found {
			tex, after, closed := strings.Cut(rest, pair[1])
			if closed && after == "" {
				return tex, pair[0]
			}
		}
	}
	return text, ""
}

func isTeXScript(n dom.Node) bool {
	return n.Tag() == atom.Script && bytes.HasPrefix(n.Raw("type"), []byte("math/tex"))
}

func (w *walker) readScript(n dom.Node) {
	if isTeXScript(n) {
		w.addFormula(n.AppendText(nil), bytes.Contains(n.Raw("type"), []byte("display")))
	}
}

// usesTeX reports whether the page loads a script that typesets formulas. It looks only once.
func (w *walker) usesTeX() bool {
	if !w.soughtTeX {
		w.soughtTeX = true
		for e := range w.tree.Find(atom.Script) {
			if !w.foundTeX {
				src := strings.ToLower(e.Attr("src"))
				w.foundTeX = strings.Contains(src, "mathjax") || strings.Contains(src, "katex")
			}
		}
	}
	return w.foundTeX
}

func (w *walker) addFormula(tex []byte, isDisplay bool) {
	start := int32(len(w.Text))
	w.Text = document.AppendVerbatim(w.Text, bytes.TrimSpace(tex))
	s := step{op: opFormula, text: Span{start, int32(len(w.Text))}}
	if isDisplay {
		s.op = opDisplayFormula
	}
	w.add(s)
}

func mayHoldTeX(text []byte) bool {
	return len(text) >= len("$x$") && (bytes.IndexByte(text, '\\') >= 0 || bytes.Count(text, []byte("$")) > 1)
}

// addTextWithTeX adds a text whose formulas a script would typeset.
func (w *walker) addTextWithTeX(text []byte) {
	const maxFailures = 32 // Each costs a search, so they are bounded.
	for i, failures := 0, 0; i+2 < len(text) && failures < maxFailures; i++ {
		opener, closer := w.delimitersAt(text[i:])
		if opener == "" {
			continue
		}
		rest := text[i+len(opener):]
		tex, _, closed := bytes.Cut(rest[:min(len(rest), maxTeXBytes)], []byte(closer))
		if !closed || !isTeX(tex, opener, rest[min(len(tex)+len(closer), len(rest)):]) {
			i, failures = i+len(opener)-1, failures+1
			continue
		}
		w.addText(text[:i])
		w.addFormula(tex, opener == `\[` || opener == "$$")
		text, i = rest[len(tex)+len(closer):], -1
	}
	w.addText(text)
}

func (w *walker) delimitersAt(text []byte) (opener, closer string) {
	switch {
	case text[0] == '\\' && text[1] == '(':
		return `\(`, `\)`
	case text[0] == '\\' && text[1] == '[':
		return `\[`, `\]`
	case text[0] == '$' && text[1] == '$':
		return "$$", "$$"
	case text[0] == '$' && w.usesTeX():
		return "$", "$"
	default:
		return "", ""
	}
}

// isTeX tells a formula from prices, such as "$5 or $10" and a restaurant's "$$ to $$$".
func isTeX(tex []byte, opener string, after []byte) bool {
	switch {
	case len(bytes.TrimSpace(tex)) == 0:
		return false
	case opener == "$":
		startsPrice := len(after) > 0 && lex.IsDigit(after[0])
		return !lex.IsSpace(tex[0]) && !lex.IsSpace(tex[len(tex)-1]) && !startsPrice
	case opener == "$$":
		return bytes.ContainsAny(tex, `\^_=`)
	default:
		return true
	}
}
