package markdown

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

func TestAFileIsWrittenAnewWithoutMarkupOfItsOwn(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"a script", "Hi\n\n<script>steal()</script>\n\nthere <img src=x onerror=steal()>", "Hi\n\nthere ![](http://a.test/docs/x)"},
		{"links that run code", "[a](javascript:x()) [b][r] <a href='JavaScript:x()'>c</a> ![d](data:text/html,x)\n\n[r]: vbscript:x", "a b c"},
		{"an automatic link", "<javascript:steal()>", "javascript:steal()"},
		{
			"relative links", "[a](next.md) <a href=/b>*b*</a> ![A *cat*](cat.png)",
			"[a](http://a.test/docs/next.md) *[b](http://a.test/b)* ![A cat](http://a.test/docs/cat.png)",
		},
		{"escaped markup", `&lt;script&gt; \[a](javascript:x)`, `\<script> \[a\](javascript:x)`},
		{"code", "`<b>`\n\n```html\n<script>\n  kept()\n</script>\n```", "`<b>`\n\n```html\n<script>\n  kept()\n</script>\n```"},
		{"code in HTML", "<pre><code>a\n  &lt;b&gt;</code></pre>\n\nPress <code>*</code>", "```\na\n  <b>\n```\n\nPress `*`"},
		{"an entity that is meant as text", `Write &amp;#169; or \&copy; for &copy;`, `Write \&#169; or \&copy; for ©`},
		{"blocks of HTML", "<h5>Price</h5><blockquote>10</blockquote>5<hr>2", "Price\n\n10\n\n5\n\n2"},
		{"a legend in HTML", "<fieldset><legend>Size</legend>Large</fieldset>", "Size\n\nLarge"},
		{"struck HTML", "Now <s>10</s> or <strike>9</strike> 8", "Now ~~10~~ or ~~9~~ 8"},
		{"an element left open", "<del>old\n\nnew</del>", "~~old~~\n\nnew"},
		{"placeholders", "A List<T> of <your name>,<br>in a <Badge>box</Badge><Icon/>", "A List\\<T> of \\<your name>,  \nin a box"},
		{"formulas", "So $a_1 * b_2 * \\{c\\}$.\n\n$$\nx \\\\\ny_*\n$$", "So $a_1 * b_2 * \\{c\\}$.\n\n$$x \\\\ y_*$$"},
		{"markup in a formula", "$<img/src=x>[a](javascript:x)$", "$< img/src=x>[a] (javascript:x)$"},
		{"dollars that are no formula", "$5 or $6, $HOME/$USER", `$5 or $6, \$HOME/\$USER`},
	} {
		doc, _, err := Read(t.Context(), []byte(test.source))
		if err != nil {
			t.Fatal(err)
		}
		if got := doc.Markdown(document.MarkdownOptions{URL: "http://a.test/docs/file.md"}); got != test.want {
			t.Errorf("%s:\n got %q\nwant %q", test.name, got, test.want)
		}
	}
}
