package document_test

import (
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

func TestExcerptKeepsTheMarkupAndTheContextOfItsLines(t *testing.T) {
	const source = `<main><h1>Limits</h1><p>Shared words.</p>
		<h2>Requests</h2><p>A request <b>times out</b> after <a href="/t">60 seconds</a>.</p><hr>
		<h2>Plans</h2><table><tr><th>Plan<th>Price<tr><td>Free<td>0<tr><td>Team<td>12</table>
		<h2>Code</h2><pre>first()
  second()
third()</pre><ul><li>one<li>two<br>and a half<br>and more</ul></main>`
	filter, err := html.New([]string{"main"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	page, err := filter.Read(t.Context(), []byte(source), "text/html")
	if err != nil {
		t.Fatal(err)
	}
	for lines, want := range map[string]string{
		"Shared words.":                         "# Limits\n\nShared words.",
		"A request times out after 60 seconds.": "# Limits\n\n## Requests\n\nA request **times out** after [60 seconds](https://a.test/t).",
		"Team\t12":                              "# Limits\n\n## Plans\n\n| Plan | Price |\n|---|---|\n| Team | 12 |",
		"first()\nthird()":                      "# Limits\n\n## Code\n\n```\nfirst()\n```\n\n```\nthird()\n```",
		"and a half":                            "# Limits\n\n## Code\n\n- and a half",
		"one\ntwo\nand more":                    "# Limits\n\n## Code\n\n- one\n- two\n\n  and more",
	} {
		excerpt, ok := page.Document.Excerpt(lines)
		if !ok {
			t.Fatalf("%q is not found in %q", lines, page.Text)
		}
		if got := excerpt.Markdown(document.MarkdownOptions{URL: "https://a.test/"}); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", lines, got, want)
		}
	}
	if _, ok := page.Document.Excerpt("Shared words.\nNot there."); ok {
		t.Error("a line that the document lacks was found")
	}
}
