package export

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	tables "github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
)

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
	if err := prepare(root, baseURL); err != nil {
		return nil, err
	}
	return newConverter().ConvertNode(root)
}

func newConverter() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithListEndComment(false)),
		strikethrough.NewStrikethroughPlugin(),
		tables.NewTablePlugin(tables.WithCellPaddingBehavior(tables.CellPaddingBehaviorMinimal)),
	))
	c.Register.RendererFor("body", converter.TagTypeBlock, renderBody, converter.PriorityEarly)
	c.Register.RendererFor("blockquote", converter.TagTypeBlock, renderQuote, converter.PriorityEarly)
	for _, name := range []string{"td", "th"} {
		c.Register.RendererFor(name, converter.TagTypeBlock, renderCell, converter.PriorityEarly)
	}
	for _, name := range []string{"sub", "sup"} {
		c.Register.RendererFor(name, converter.TagTypeInline, renderTag, converter.PriorityEarly)
	}
	c.Register.TextTransformer(escapeOpeners, converter.PriorityLate)
	c.Register.RendererFor("code", converter.TagTypeInline, markCode, converter.PriorityEarly)
	c.Register.PostRenderer(separateCode, converter.PriorityLate)
	return c
}

// escapeOpeners escapes each [, ` and \ that the converter has marked in a text.
// It would spare some, which can then pair with a later one.
func escapeOpeners(_ converter.Context, text string) string {
	for _, sign := range []string{"[", "`", `\`} {
		text = strings.ReplaceAll(text, string(marker.MarkerEscaping)+sign, `\`+sign)
	}
	return text
}

// codeStart marks where inline code starts. Parsed HTML never holds it.
const codeStart = "\x00"

func markCode(_ converter.Context, w converter.Writer, _ *html.Node) converter.RenderStatus {
	_, _ = w.WriteString(codeStart)
	return converter.RenderTryNext
}

// separateCode keeps the backticks of two pieces of code from running together.
func separateCode(_ converter.Context, markdown []byte) []byte {
	return []byte(strings.NewReplacer("`"+codeStart, "` ", codeStart, "").Replace(string(markdown)))
}

func renderBody(ctx converter.Context, w converter.Writer, body *html.Node) converter.RenderStatus {
	ctx.RenderChildNodes(verbatimURLs{ctx}, w, body)
	return converter.RenderSuccess
}

// verbatimURLs keeps the converter from encoding addresses again, which changes
// queries and breaks IPv6 hosts.
type verbatimURLs struct{ converter.Context }

func (verbatimURLs) AssembleAbsoluteURL(_ converter.Context, _, address string) string {
	return address
}

func (c verbatimURLs) WithValue(key, value any) converter.Context {
	return verbatimURLs{c.Context.WithValue(key, value)}
}

// renderQuote also quotes the lines of a code block, which the converter's own lets out.
func renderQuote(ctx converter.Context, w converter.Writer, quote *html.Node) converter.RenderStatus {
	codeBreak := string(marker.BytesMarkerCodeBlockNewline)
	var content strings.Builder
	ctx.RenderChildNodes(ctx, &content, quote)
	text := strings.TrimSpace(content.String())
	for strings.Contains(text, "\n\n\n") {
		text = strings.ReplaceAll(text, "\n\n\n", "\n\n")
	}
	if text != "" {
		_, _ = w.WriteString("\n\n> " + strings.NewReplacer("\n", "\n> ", codeBreak, codeBreak+"> ").Replace(text) + "\n\n")
	}
	return converter.RenderSuccess
}

// renderCell escapes the pipes in code too, since those also end a cell.
func renderCell(ctx converter.Context, w converter.Writer, cell *html.Node) converter.RenderStatus {
	const markedPipe = string(marker.MarkerEscaping) + "|"
	_, _ = strings.NewReplacer(markedPipe, markedPipe, "|", markedPipe).WriteString(w, renderLine(ctx, cell))
	return converter.RenderSuccess
}

// renderTag keeps an element that Markdown has no sign for, lest 2<sup>32</sup> become 232.
func renderTag(ctx converter.Context, w converter.Writer, node *html.Node) converter.RenderStatus {
	if content := renderLine(ctx, node); content != "" {
		_, _ = w.WriteString("<" + node.Data + ">" + content + "</" + node.Data + ">")
	}
	return converter.RenderSuccess
}

// renderLine returns a node's content as one line.
func renderLine(ctx converter.Context, node *html.Node) string {
	var (
		content strings.Builder
		lines   []string
	)
	ctx.RenderChildNodes(ctx, &content, node)
	for line := range strings.Lines(content.String()) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "<br>")
}
