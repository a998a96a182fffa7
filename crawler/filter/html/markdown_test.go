package html_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

// requireMarkdown reads each source as all of a page's content.
func requireMarkdown(t *testing.T, cases map[string]struct{ source, want string }) {
	t.Helper()
	f := newFilter(t, []string{"body"}, nil)
	for name, c := range cases {
		if got, want := markdownOf(readWith(t, f, []byte(c.source), htmlType)), strings.ReplaceAll(c.want, "'''", "```"); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestCodeIsAsItWouldBeCopied(t *testing.T) {
	requireMarkdown(t, map[string]struct{ source, want string }{
		"Sphinx":     {`<div class="highlight-python3 notranslate"><div class="highlight"><pre><span></span><span class="linenos">1</span>a = 1` + "\n" + `<span class="linenos">2</span>b = 2` + "\n</pre></div></div>", "'''python\na = 1\nb = 2\n'''"},
		"Pygments":   {`<div class="language-c highlight"><table class="highlighttable"><tr><td class="linenos"><div class="linenodiv"><pre>1` + "\n2" + `</pre></div></td><td class="code"><div><pre>a;` + "\n  b;" + `</pre></div></td></tr></table></div>`, "'''c\na;\n  b;\n'''"},
		"Hugo":       {`<div class="highlight"><div class="chroma"><table class="lntable"><tr><td class="lntd"><pre class="chroma"><code><span class="lnt">1` + "\n" + `</span></code></pre></td><td class="lntd"><pre class="chroma"><code class="language-go" data-lang="go"><span class="line"><span class="cl">x := 1` + "\n" + `</span></span></code></pre></td></tr></table></div></div>`, "'''go\nx := 1\n'''"},
		"Docusaurus": {`<pre class="prism-code language-js"><code><span class="token-line">a()<br></span><span class="token-line"><span style="display:inline-block"></span><br></span><span class="token-line">b()<br></span></code><button>Copy</button></pre>`, "'''js\na()\n\nb()\n'''"},
		"Shiki":      {`<div class="language-ts"><span class="lang">ts</span><pre class="shiki"><code><span class="line">a</span>` + "\n" + `<span class="line"></span>` + "\n" + `<span class="line">b</span></code></pre><div class="line-numbers-wrapper"><span class="line-number">1</span><br></div></div>`, "'''ts\na\n\nb\n'''"},
		"Prism":      {`<pre class="line-numbers language-css"><code>a {}<span class="line-numbers-rows"><span></span></span></code></pre>`, "'''css\na {}\n'''"},
		"GitHub":     {`<div class="highlight highlight-source-shell"><pre>ls -l</pre></div><pre lang="yaml"><code>a: 1</code></pre>`, "'''shell\nls -l\n'''\n\n'''yaml\na: 1\n'''"},
		"a gist":     {`<table data-tagsearch-lang="Ruby"><tr><td class="blob-num" data-line-number="1"></td><td class="blob-code">def a</td></tr>` + "\n" + `<tr><td class="blob-num" data-line-number="2"></td><td class="blob-code">  <span>b</span></td></tr></table>`, "'''ruby\ndef a\n  b\n'''"},
		"rustdoc":    {`<div class="example-wrap"><pre class="src-line-numbers">1</pre><pre class="rust rust-example-rendered"><code>let a;</code></pre><a class="test-arrow" href="/run">Run</a></div>`, "'''rust\nlet a;\n'''"},
		"Doxygen":    {`<div class="fragment"><div class="line">a;</div>` + "\n" + `<div class="line">  b;</div></div>`, "'''\na;\n  b;\n'''"},
		"div lines":  {`<pre data-language="sh"><div>a</div><div></div><div>b` + "\n" + `</div><div>c</div></pre>`, "'''sh\na\n\nb\nc\n'''"},
		"div diff":   {`<pre><code><div class="diff-remove">a</div><div class="diff-add">b</div><div>c</div></code></pre>`, "'''diff\n-a\n+b\n c\n'''"},
		"numbers":    {"<pre>1\n2</pre>", "'''\n1\n2\n'''"},
		"signature":  {`<dl><dt class="sig"><span>push</span>(<em>item</em>)<a class="headerlink" href="#p">¶</a><dd>Adds it.</dl>`, "**`push(item)`**\n\nAdds it."},
	})
}

func TestFormulasAppearOnceAsTeX(t *testing.T) {
	const mathML = `<math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1</annotation></semantics></math>`
	requireMarkdown(t, map[string]struct{ source, want string }{
		"KaTeX":      {`a <span class="katex"><span class="katex-mathml">` + mathML + `</span><span class="katex-html" aria-hidden="true">x1</span></span> b`, "a $x_1$ b"},
		"MediaWiki":  {`a <span class="mwe-math-element"><span style="display: none;"><math alttext="{\displaystyle x_1}"><mi>x</mi></math></span><img class="mwe-math-fallback-image-inline" src="x.svg" alt="x"></span>`, "a $x_1$"},
		"MathJax 2":  {`a <span class="MathJax_Preview">x</span><span class="MathJax">x1</span><script type="math/tex">x_1</script>`, "a $x_1$"},
		"MathJax 3":  {`a <mjx-container><mjx-math aria-hidden="true">x</mjx-math><mjx-assistive-mml><math><mfrac><msup><mi>x</mi><mn>2</mn></msup><msqrt><mn>10</mn></msqrt></mfrac></math></mjx-assistive-mml></mjx-container>`, `a $\frac{x^2}{\sqrt{10}}$`},
		"Sphinx":     {`<div class="math notranslate">\[a &lt; b_1\]</div>`, "$$a < b_1$$"},
		"delimiters": {`<p>So \(a_1 * b_1\), unlike <code>\(c\)</code>.`, "So $a_1 * b_1$, unlike `\\(c\\)`."},
		"dollars":    {`<p>Pay $5 or $10.<p>For $a_1$.<script src="/mathjax.js"></script>`, "Pay $5 or $10.\n\nFor $a_1$."},
		"a subject":  {`<div class="math"><p>Sums</p><p>Products</p></div>`, "Sums\n\nProducts"},
	})
}

func TestImagesHaveTheirRealAddresses(t *testing.T) {
	const blank, want = `<p>a <img alt="A" src="data:image/gif;base64,R0lG" `, "a ![A](https://example.org/a.png)"
	requireMarkdown(t, map[string]struct{ source, want string }{
		"data-src":    {blank + `data-src="/a.png">`, want},
		"srcset":      {blank + `data-srcset="/s.png 100w,/a.png 900w, /m.png 300w">`, want},
		"noscript":    {blank + `><noscript><img src="/a.png" alt="A"></noscript>`, want},
		"picture":     {`<p>a <picture><source srcset="/a.png"><img alt="A" src="/placeholder.png"></picture>`, want},
		"pixel":       {`<p>a <img src="/count.gif" width="1" height="1">`, "a"},
		"emoji":       {`<p>a <img class="emoji" src="/e.png" alt="🙂">`, "a 🙂"},
		"in a figure": {`<figure><img src="/a.png" alt="A"><figcaption>A bird</figcaption></figure>`, "![A](https://example.org/a.png)\n\nA bird"},
	})
}

func TestStructureSurvives(t *testing.T) {
	const table = "| a | b |\n|---|---|\n"
	requireMarkdown(t, map[string]struct{ source, want string }{
		"admonition":         {`<div class="admonition warning"><p class="admonition-title">Warning</p><p>Hot.</p></div>`, "> **Warning**\n>\n> Hot."},
		"Docusaurus":         {`<div class="theme-admonition alert"><div class="admonitionHeading_x"><span><svg></svg></span>tip</div><div class="admonitionContent_y"><p>Rest.</p></div></div>`, "> **tip**\n>\n> Rest."},
		"MkDocs tabs":        {`<div class="tabbed-set"><input type="radio"><div class="tabbed-labels"><label>C</label><label>Go</label></div><div class="tabbed-content"><div class="tabbed-block">one</div><div class="tabbed-block">two</div></div></div>`, "**C**\n\none\n\n**Go**\n\ntwo"},
		"tabs by id":         {`<div role="tablist"><button role="tab" aria-controls="b">B</button><button role="tab" aria-controls="a">A</button></div><div id="a">one</div><div id="b" hidden>two</div>`, "**A**\n\none\n\n**B**\n\ntwo"},
		"tasks":              {`<ul><li><input type="checkbox" checked disabled> done<li><p><input type="checkbox"> open</ul>`, "- [x] done\n- [ ] open"},
		"struck out":         {`<p><del>a</del> <span style="text-decoration: line-through">b</span> c`, "~~a~~ ~~b~~ c"},
		"Doxygen's tooltips": {`<div class="fragment"><div class="line">f();</div><div class="ttc"><div class="ttname">f</div></div></div>`, "```\nf();\n```"},
		"a cross in a cell":  {`<table><tr><th>a<th>b<tr><td><svg class="lucide lucide-x"></svg><td><div class="space-x-2"></div></table>`, table + "| ✗ | |"},
		"icons in cells":     {`<table><tr><th>a<th>b<tr><td><svg aria-label="Yes"></svg><td><img src="/no.png" alt="No"><tr><td><i class="fa fa-check"></i><td><i></i><span class="sr-only">Partly</span></table>`, table + "| Yes | No |\n| ✓ | Partly |"},
		"ARIA table":         {`<div role="table"><div role="row"><span role="columnheader">a</span><span role="columnheader">b</span></div><div role="row"><div role="cell">1</div><div role="cell">2</div></div></div>`, table + "| 1 | 2 |"},
		"Javadoc":            {`<div class="summary-table two-column-summary"><div>a</div><div>b</div><div>1</div><div><div>2</div></div></div>`, table + "| 1 | 2 |"},
		"ruby":               {`<ruby>東<rp>(</rp><rt>とう<rp>)</rp></ruby><ruby>京<rt>きょう</ruby>`, "東京"},
		"adjoining":          {`<span class="name">Kettle</span><span class="price">$12</span> <span class="cap">O</span><span>nce</span>`, "Kettle $12 Once"},
		"heading anchor":     {`<h2 id="a"><a href="#a">Use</a> <a href="#a">#</a></h2>`, "## Use"},
	})
}

func TestHeadingsKnowTheirAnchors(t *testing.T) {
	page := read(t, `<h1 id="a">A</h1><p>text<section id="b"><h2>B</h2><p>text</section><h2><a name="c"></a>C</h2><p>text<section id="d"><span>1.6.0</span><h4>D</h4></section><p>text`)
	var anchors []string
	for _, part := range page.Document.Parts(document.MarkdownOptions{}) {
		if part.Kind == document.PartHeading {
			anchors = append(anchors, part.Anchor)
		}
	}
	if !slices.Equal(anchors, []string{"a", "b", "c", "d"}) {
		t.Errorf("got %q", anchors)
	}
}

func TestDefinitionsWithIDsStartSections(t *testing.T) {
	page := read(t, `<h1>API</h1><dl><dt id="A">class A<dd>text<dl><dt id="A.f"><p>f()</p><dd>text<dl><dt>Returns<dd>text</dl></dl>
		<dt><a name="g"></a>g()<dd>text</dl>`)
	var sections []string
	for _, part := range page.Document.Parts(document.MarkdownOptions{}) {
		if part.StartsSection() {
			sections = append(sections, fmt.Sprint(part.Level, " ", part.Text, " #", part.Anchor))
		}
	}
	if !slices.Equal(sections, []string{"1 API #", "7 class A #A", "8 f() #A.f", "7 g() #g"}) {
		t.Errorf("got %q", sections)
	}
}
