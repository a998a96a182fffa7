package export

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

const pageURL = "http://a.test/dir/page"

func TestToMarkdown(t *testing.T) {
	for name, test := range map[string]struct{ html, want string }{
		"relative link":      {`<a href="../up#part">x</a>`, "[x](http://a.test/up#part)"},
		"browser's rules":    {`<a href="\\b.test\a b">x</a>`, "[x](http://b.test/a%20b)"},
		"query as written":   {`<a href="?q=a+b/c;d">x</a>`, "[x](http://a.test/dir/page?q=a+b/c;d)"},
		"parentheses":        {`<a href="/Go_(game)">x</a>`, `[x](http://a.test/Go_\(game\))`},
		"image in a link":    {`<a href="/"><img src="//[2001:db8::1]/i.png" alt="x"></a>`, "[![x](http://[2001:db8::1]/i.png)](http://a.test/)"},
		"mail":               {`<a href="mailto:a@b.test">x</a>`, "[x](mailto:a@b.test)"},
		"script link":        {`<a href=" Java&#9;Script:go()">x</a>`, "x"},
		"embedded image":     {`x<img src="data:image/png;base64,AAAA">`, "x"},
		"exponent":           {`2<sup>32</sup>`, "2<sup>32</sup>"},
		"emphasis in code":   {`<pre>f(<em><code>x</code></em>)</pre>`, "```\nf(x)\n```"},
		"language of code":   {`<pre class="wide"><code class="language-go">x</code></pre>`, "```go\nx\n```"},
		"pipes in a table":   {`<table><tr><th>a|b<tr><td><code>a||b</code></table>`, "| a\\|b |\n|---|\n| `a\\|\\|b` |"},
		"paragraphs in cell": {`<table><tr><th><p>a</p><p>b</p></table>`, "| a<br>b |\n|---|"},
		"code in a quote":    {"<blockquote><p>a</p><pre>b\nc</pre></blockquote>", "> a\n> \n> ```\n> b\n> c\n> ```"},
		"code in emphasis":   {"<b><pre>a\nb</pre></b>", "**`a b`**"},
		"code beside code":   {`<code>a</code><a href="javascript:go"><code>b</code></a>`, "`a` `b`"},
		"backticks in text":  {"~~~``` <code>a</code>", "\\~~~\\`\\`\\` `a`"},
		"link across lines":  {"[<br>x](y)", "\\[  \nx](y)"},
		"table for layout":   {`<table><tr><td>a<td>b<td><pre>c` + "\n" + `d</pre></table>`, "a\n\nb\n\n```\nc\nd\n```"},
	} {
		if got, err := toMarkdown(test.html, pageURL, ""); err != nil || string(got) != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestToMarkdownFollowsOnlyABaseOnTheWeb(t *testing.T) {
	for base, want := range map[string]string{"/other/": "[x](http://a.test/other/x)", "javascript://a/": "[x](http://a.test/dir/x)"} {
		if got, err := toMarkdown(`<a href="x">x</a>`, pageURL, base); err != nil || string(got) != want {
			t.Errorf("base %s: got %q, %v; want %q", base, got, err, want)
		}
	}
}

// randomMarkup nests elements in any way, around text that reads like markup.
func randomMarkup(random *rand.Rand, out *strings.Builder, depth int) {
	texts := []string{
		"word", " ", "\n", "\n\n", "`", "```", "~~~", "|", `\`, "!", "[", "]", "(", ")", "*", `"`, "'", "&lt;", "#", "1.", "---", "    ",
		"<script>", "[x](javascript:go)", "](javascript:go)", "(javascript:go)", "<javascript:go>", "[x]: javascript:go",
	}
	text := func() string {
		return html.EscapeString(texts[random.IntN(len(texts))] + texts[random.IntN(len(texts))])
	}
	tags := strings.Fields("a a img b em del sup code code kbd pre pre p br h2 ul><li ol><li blockquote table><tr><td table><caption td hr")
	for range 1 + random.IntN(3) {
		if depth == 0 || random.IntN(3) == 0 {
			out.WriteString(text())
			continue
		}
		tag := tags[random.IntN(len(tags))]
		out.WriteString("<" + tag)
		for _, name := range []string{"href", "src", "alt", "title", "class"} {
			out.WriteString(" " + name + `="` + []string{"", "lang-", "mailto:", "?"}[random.IntN(4)] + text() + `"`)
		}
		out.WriteString(">")
		randomMarkup(random, out, depth-1)
		name, _, _ := strings.Cut(tag, ">")
		out.WriteString("</" + name + ">")
	}
}

func TestCrawledTextNeverBecomesAScript(t *testing.T) {
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	script := regexp.MustCompile(`<script|<javascript|(href|src)="javascript`)
	random := rand.New(rand.NewPCG(2, 0))
	for range 1000 {
		var source, rendered strings.Builder
		randomMarkup(random, &source, 3)
		markdown, err := toMarkdown(source.String(), pageURL, "")
		noError(t, err)
		noError(t, reader.Convert(markdown, &rendered))
		if script.MatchString(rendered.String()) {
			t.Fatalf("%q\nbecame %q", source.String(), markdown)
		}
	}
}
