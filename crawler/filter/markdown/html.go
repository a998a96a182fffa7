package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// html writes the text, images, links and code of HTML within Markdown.
func (r *reader) html(markup []byte) {
	tokens := html.NewTokenizer(bytes.NewReader(markup))
	for hidden := false; tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch token.DataAtom {
		case atom.A, atom.Pre, atom.Code, atom.Del, atom.S, atom.Strike, atom.Sub, atom.Sup:
			r.tag(token)
		case atom.Img:
			r.Image(attribute(token, "src"), attribute(token, "alt"))
		case atom.Br:
			r.LineBreak()
		case atom.Td, atom.Th:
			r.Text(" ")
		default:
			if dom.IsBlock(token.DataAtom) || token.DataAtom == atom.Hr {
				r.BlockBreak()
			} else if token.Type == html.TextToken && !hidden {
				r.Text(token.Data)
			}
		}
		hidden = token.Type == html.StartTagToken && (token.DataAtom == atom.Script || token.DataAtom == atom.Style)
	}
}

// isPlaceholder reports whether a tag within a line is meant as text, as in List<T> or
// <your name>: nothing in the file closes it, although an element of its name would need that.
func (r *reader) isPlaceholder(markup []byte) bool {
	tokens := html.NewTokenizer(bytes.NewReader(markup))
	tokens.Next()
	token := tokens.Token()
	return token.Type == html.StartTagToken && !mayStayOpen(token.DataAtom) && !r.closedNames[token.Data]
}

// mayStayOpen reports whether a name is that of an element whose end tag is often missing.
func mayStayOpen(name atom.Atom) bool {
	switch name {
	case atom.A, atom.Br, atom.Wbr, atom.Hr, atom.Img, atom.Source, atom.Input, atom.P, atom.Li, atom.Tr, atom.Td, atom.Th, atom.Dt, atom.Dd:
		return true
	default:
		return false
	}
}

func closedNames(source []byte) map[string]bool {
	names := map[string]bool{}
	for _, start := range regexp.MustCompile(`</[\w-]+`).FindAll(source, -1) {
		names[strings.ToLower(string(start[len("</"):]))] = true
	}
	return names
}

// openTag is an element of HTML whose content may be Markdown that follows it.
type openTag struct {
	name    atom.Atom
	address string // of a link
	textLen int    // at its start
}

func (r *reader) tag(token html.Token) {
	if token.Type == html.EndTagToken {
		if len(r.tags) > r.firstTag && r.tags[len(r.tags)-1].name == token.DataAtom {
			r.closeTag()
		}
		return
	}
	r.tags = append(r.tags, openTag{token.DataAtom, attribute(token, "href"), r.Len()})
	switch token.DataAtom {
	case atom.A:
		r.StartLink(attribute(token, "href"))
	case atom.Pre:
		r.StartCodeBlock(attribute(token, "lang"))
	case atom.Code:
		r.Start(document.Code)
	case atom.Sub:
		r.Start(document.Subscript)
	case atom.Sup:
		r.Start(document.Superscript)
	default:
		r.Start(document.Strike)
	}
	if token.Type == html.SelfClosingTagToken {
		r.closeTag()
	}
}

func (r *reader) closeTag() {
	last := r.tags[len(r.tags)-1]
	r.tags = r.tags[:len(r.tags)-1]
	r.End()
	if last.address != "" && r.Len() == last.textLen {
		r.links = append(r.links, last.address)
	}
}

// scopeTags returns a function that closes the elements that were opened since.
func (r *reader) scopeTags() (closeAll func()) {
	outer := r.firstTag
	r.firstTag = len(r.tags)
	return func() {
		for len(r.tags) > r.firstTag {
			r.closeTag()
		}
		r.firstTag = outer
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
