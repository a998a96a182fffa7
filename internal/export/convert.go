package export

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	tables "github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxTableCells bounds the empty cells that a page's tables may need, for spans
// and short rows. The converter makes each one, whatever a page asks for.
const maxTableCells = 1_000_000

// toMarkdown converts HTML from a page whose <base> has the given href.
func toMarkdown(source, pageURL, baseHref string) ([]byte, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, err
	}
	baseURL, err := whatwg.Parse(pageURL)
	if err != nil {
		return nil, err
	}
	if declared, err := baseURL.Parse(baseHref); err == nil && isWeb(declared) {
		baseURL = declared
	}
	cells := 0
	for node := range root.Descendants() {
		switch node.DataAtom {
		case atom.A:
			resolve(node, "href", baseURL)
		case atom.Img:
			resolve(node, "src", baseURL)
		case atom.Table:
			if cells += gridSize(node); cells > maxTableCells {
				return nil, errors.New("its tables have more than a million cells")
			}
		default:
		}
		defuseAttributes(node)
	}
	return converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithListEndComment(false)),
		strikethrough.NewStrikethroughPlugin(),
		tables.NewTablePlugin(
			tables.WithNewlineBehavior(tables.NewlineBehaviorPreserve),
			tables.WithCellPaddingBehavior(tables.CellPaddingBehaviorMinimal)),
	)).ConvertNode(root)
}

func isWeb(u *whatwg.Url) bool { return u.Scheme() == "http" || u.Scheme() == "https" }

// resolve makes an address absolute as a browser would, which the converter's
// net/url does not. One that could run a script or embeds data is emptied.
func resolve(node *html.Node, name string, baseURL *whatwg.Url) {
	for i, attr := range node.Attr {
		if attr.Key != name {
			continue
		}
		node.Attr[i].Val = ""
		if u, err := baseURL.Parse(attr.Val); err == nil && (isWeb(u) || slices.Contains([]string{"mailto", "tel", "ftp"}, u.Scheme())) {
			node.Attr[i].Val = u.Href(false)
		}
	}
}

// defuseAttributes keeps texts that the converter copies unescaped from becoming markup.
func defuseAttributes(node *html.Node) {
	for i, attr := range node.Attr {
		if attr.Key == "alt" || attr.Key == "title" || attr.Key == "class" {
			node.Attr[i].Val = strings.NewReplacer("<", "&lt;", `\`, "&#92;", "`", "&#96;", "|", "&#124;").Replace(attr.Val)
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
