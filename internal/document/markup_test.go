package document

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

const pageURL = "http://a.test/dir/page"

// build makes a document from tags that each stand for one call of a Builder.
func build(markup string) *Document {
	var b Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return b.Document()
		case html.TextToken:
			b.TextBytes(tokens.Text())
		case html.EndTagToken:
			b.End()
		default:
			startTag(&b, tokens.Token())
		}
	}
}

func startTag(b *Builder, tag html.Token) {
	attrs := map[string]string{}
	for _, attr := range tag.Attr {
		attrs[attr.Key] = attr.Val
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(attrs[name])
		return n
	}
	switch tag.Data {
	case "h1", "h2", "h3":
		b.StartHeading(int(tag.Data[1]-'0'), attrs["id"])
	case "pre":
		b.StartCodeBlock(attrs["lang"])
	case "ol":
		b.StartOrderedList(max(number("start"), 1))
	case "todo", "done":
		b.StartTask(tag.Data == "done")
	case "td", "th":
		b.StartCell(Cell{Header: tag.Data == "th", Columns: number("colspan"), Rows: number("rowspan")})
	case "a":
		b.StartLink(attrs["href"])
	case "img":
		b.Image(attrs["src"], attrs["alt"])
	case "embed":
		b.Embed(attrs["src"])
	case "math":
		b.Formula(attrs["tex"])
	case "equation":
		b.DisplayFormula(attrs["tex"])
	case "time":
		b.StartTime(attrs["datetime"])
	case "br":
		b.LineBreak()
	case "hr":
		b.Rule()
	default:
		b.Start(map[string]Element{
			"p": Paragraph, "label": Label, "q": Quote, "ul": List, "li": Item, "table": Table, "tr": Row, "i": Emphasis,
			"b": Strong, "code": Code, "s": Strike, "sup": Superscript, "sub": Subscript,
		}[tag.Data])
	}
}
