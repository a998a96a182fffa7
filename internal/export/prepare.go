package export

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxTableCells bounds the empty cells that a page's tables may need, for spans
// and short rows. The converter makes each one, whatever a page asks for.
const maxTableCells = 1_000_000

// prepare reshapes what the converter would garble. It copies code and
// attributes unescaped, so wherever it broke the Markdown around those, a page
// could write its own.
func prepare(root *html.Node, baseURL *whatwg.Url) error {
	cells := 0
	for node := range root.Descendants() {
		defuseAttributes(node)
		switch node.DataAtom {
		case atom.A:
			resolve(node, "href", baseURL)
		case atom.Img:
			resolve(node, "src", baseURL)
		case atom.Pre, atom.Code, atom.Kbd, atom.Samp, atom.Tt:
			flattenCode(node)
		case atom.Table:
			if !isGrid(node) {
				dissolve(node)
			} else if cells += gridSize(node); cells > maxTableCells {
				return errors.New("its tables have more than a million cells")
			}
		default:
		}
	}
	return nil
}

func isWeb(u *whatwg.Url) bool { return u.Scheme() == "http" || u.Scheme() == "https" }

// resolve makes an address absolute as a browser would, and fit to stand in
// Markdown's parentheses. One that could run a script or embeds data is emptied.
func resolve(node *html.Node, name string, baseURL *whatwg.Url) {
	for i, attr := range node.Attr {
		if attr.Key != name {
			continue
		}
		node.Attr[i].Val = ""
		if u, err := baseURL.Parse(attr.Val); err == nil && (isWeb(u) || slices.Contains([]string{"mailto", "tel", "ftp"}, u.Scheme())) {
			node.Attr[i].Val = strings.NewReplacer(
				"(", `\(`, ")", `\)`, `\`, "%5C", " ", "%20", "<", "%3C", ">", "%3E", "`", "%60", "|", "%7C").Replace(u.Href(false))
		}
	}
}

func defuseAttributes(node *html.Node) {
	for i, attr := range node.Attr {
		if attr.Key == "alt" || attr.Key == "title" || attr.Key == "class" {
			node.Attr[i].Val = strings.NewReplacer("<", "&lt;", `\`, "&#92;", "`", "&#96;", "|", "&#124;").
				Replace(strings.Join(strings.Fields(attr.Val), " "))
		}
	}
}

// flattenCode leaves only text in code: the converter would add spaces around
// the emphasis in it. A block becomes inline where no fence can stand.
func flattenCode(code *html.Node) {
	var text strings.Builder
	isBlock := code.DataAtom == atom.Pre
	for node := range code.Descendants() {
		switch {
		case node.Type == html.TextNode:
			text.WriteString(node.Data)
		case node.DataAtom == atom.Br, node.DataAtom == atom.Div && text.Len() > 0:
			text.WriteByte('\n')
		case node.DataAtom == atom.Pre, node.DataAtom == atom.Code:
			isBlock = isBlock || node.DataAtom == atom.Pre
			if defuseAttributes(node); len(code.Attr) == 0 || strings.Contains(attribute(node, "class"), "lang") {
				code.Attr = node.Attr
			}
		}
	}
	for code.FirstChild != nil {
		code.RemoveChild(code.FirstChild)
	}
	code.AppendChild(&html.Node{Type: html.TextNode, Data: text.String()})
	if rename(code, atom.Code); isBlock && !isInLine(code) {
		rename(code, atom.Pre)
	}
}

func attribute(node *html.Node, name string) string {
	for _, attr := range node.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

func rename(node *html.Node, to atom.Atom) { node.DataAtom, node.Data = to, to.String() }

// isInLine reports whether a node is inside something that cannot hold blocks in Markdown.
func isInLine(node *html.Node) bool {
	for outer := range node.Ancestors() {
		switch outer.DataAtom {
		case atom.A, atom.B, atom.Strong, atom.I, atom.Em, atom.S, atom.Del, atom.Sub, atom.Sup,
			atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			return true
		default:
		}
	}
	return false
}

// isGrid reports whether a Markdown table can hold a table's content.
func isGrid(table *html.Node) bool {
	for node := range table.Descendants() {
		switch node.DataAtom {
		case atom.Table, atom.Pre, atom.Ul, atom.Ol, atom.Blockquote, atom.Hr,
			atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			return false
		default:
		}
	}
	return !isInLine(table)
}

// dissolve turns a table into a block for each cell, and spares the tables inside it.
func dissolve(part *html.Node) {
	isCell := part.DataAtom == atom.Td || part.DataAtom == atom.Th || part.DataAtom == atom.Caption
	if rename(part, atom.Div); isCell {
		return
	}
	for child := range part.ChildNodes() {
		if child.Type == html.ElementNode {
			dissolve(child)
		}
	}
}

// gridSize returns at least the number of cells that a table covers.
func gridSize(table *html.Node) int {
	var rows, overhang, widest, width, carried int
	for node := range table.Descendants() {
		switch node.DataAtom {
		case atom.Tr:
			rows, width = rows+1, 0
		case atom.Td, atom.Th:
			across, down := span(node, "colspan"), span(node, "rowspan")
			width += across
			widest, overhang = max(widest, width), max(overhang, down-1)
			carried += across * (down - 1)
		default:
		}
	}
	return (rows+overhang)*widest + carried
}

// span reads a cell's colspan or rowspan, and caps it there as browsers do.
func span(cell *html.Node, name string) int {
	const widest = 1000
	for i, attr := range cell.Attr {
		if attr.Key == name {
			n, _ := strconv.Atoi(attr.Val) // 0 if it is no number
			n = min(max(n, 1), widest)
			cell.Attr[i].Val = strconv.Itoa(n)
			return n
		}
	}
	return 1
}
