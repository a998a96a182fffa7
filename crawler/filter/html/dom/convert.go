package dom

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// Convert returns the tree in the form that CSS selectors are matched against.
// The descendants of the result are the tree's nodes, in the same order.
func (t *Tree) Convert() *html.Node {
	document, nodes := &html.Node{Type: html.DocumentNode}, make([]html.Node, len(t.nodes))
	for i := range nodes {
		from, to := t.At(int32(i)), &nodes[i]
		switch {
		case from.IsText():
			to.Type, to.Data = html.TextNode, from.Text()
		case from.IsElement():
			to.Type, to.DataAtom, to.Data = html.ElementNode, from.Tag(), from.Tag().String()
			if from.Tag() == 0 {
				to.Data = strings.ToLower(string(from.Source()))
			}
			for key, value := range from.Attributes() {
				to.Attr = append(to.Attr, html.Attribute{Key: strings.ToLower(string(key)), Val: string(lex.AppendValue(nil, value))})
			}
		default:
			to.Type = html.CommentNode
		}
		if i == 0 {
			document.AppendChild(to)
		} else {
			nodes[from.Parent().index].AppendChild(to)
		}
	}
	return document
}
