package markdown

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// html writes the text, images and links of HTML within Markdown. A link's text
// may come after this piece of markup, so links are only collected.
func (r *reader) html(markup []byte) {
	tokens := html.NewTokenizer(bytes.NewReader(markup))
	for hidden := false; tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch token.DataAtom {
		case atom.A:
			if address := attribute(token, "href"); address != "" {
				r.links = append(r.links, address)
			}
		case atom.Img:
			r.Image(attribute(token, "src"), attribute(token, "alt"))
		case atom.Br:
			r.LineBreak()
		case atom.Td, atom.Th:
			r.Text(" ")
		case atom.P, atom.Div, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Summary, atom.H1, atom.H2, atom.H3, atom.H4:
			r.BlockBreak()
		default:
			if token.Type == html.TextToken && !hidden {
				r.Text(token.Data)
			}
		}
		hidden = token.Type == html.StartTagToken && (token.DataAtom == atom.Script || token.DataAtom == atom.Style)
	}
}

func attribute(token html.Token, name string) string {
	for _, a := range token.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
