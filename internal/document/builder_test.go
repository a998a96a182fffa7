package document

import (
	"maps"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for name, test := range map[string]struct{ markup, want string }{
		"white space":         {" a \n <b> b </b>\u00a0c ", "a b c"},
		"invisible":           {"hy\u00adphen\x1b \xff", "hyphen \uFFFD"},
		"blocks":              {"a<p>b</p><p> </p><h1>c<br>d</h1>e<br>f", "a\nb\nc d\ne\nf"},
		"images":              {`<p><img src=i> a <img src=i> b <img src=i></p><p><img src=i></p>c`, "a b\nc"},
		"cells":               {"<table><tr><td>a</td><td></td><td>b</td></tr><tr><td>c</td></tr></table>", "a\t\tb\nc"},
		"code":                {"a<pre>\n \n  b\r\n\n\tc\u00a0\n</pre>d", "a\n  b\n\n\tc\nd"},
		"lines of code":       {"<pre><p>a</p><p>b\n</p><p><br></p><p>c</p></pre>", "a\nb\n\nc"},
		"exponents":           {"10<sup>4</sup> 2<sup>-<i>n</i></sup> 101<sub>2</sub>", "10^4 2^-n 101_2"},
		"words with scripts":  {"H<sub>2</sub>O 1<sup>st</sup> fact<sup>[1]</sup> <sup>2</sup>", "H2O 1st fact[1] 2"},
		"tasks":               {"<ul><done>a</done><todo></todo><li>b</li><todo>c</todo></ul>", "[x] a\nb\n[ ] c"},
		"formula":             {"a <math tex='x % why\n+ 5\\%\n'> b", `a x + 5\% b`},
		"more ends than open": {"</p></p>a", "a"},
	} {
		if got := build(test.markup).Text(); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestHeadlineAndLinks(t *testing.T) {
	doc := build(`<p><a href=" /x ">one <b>two</b></a> and <a href=y>three</a></p><h2><img src=i></h2><h2>First</h2><h1>Second</h1>`)
	if got := doc.Headline(); got != "First" {
		t.Errorf("headline: got %q", got)
	}
	if got, want := maps.Collect(doc.Links()), map[string]string{"/x": "one two", "y": "three"}; !maps.Equal(got, want) {
		t.Errorf("links: got %v, want %v", got, want)
	}
}

func TestAReusedBuilderAllocatesOnlyTheDocument(t *testing.T) {
	var b Builder
	words := strings.Repeat("some words ", 10)
	allocations := testing.AllocsPerRun(10, func() {
		b.Reset()
		b.Start(List)
		for range 100 {
			b.Start(Item)
			b.Text(words)
			b.StartLink("/there")
			b.Text(words)
			b.End()
			b.End()
		}
		b.Document()
	})
	if allocations > 6 {
		t.Errorf("%v allocations, want at most 6", allocations)
	}
}
