package html_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	nethtml "golang.org/x/net/html"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// requireSound checks what holds for any body. f has read other bodies before.
func requireSound(t *testing.T, f *html.Filter, body, contentType string) {
	t.Helper()
	buf := []byte(body)
	page := readWith(t, f, buf, contentType)
	clear(buf)
	fresh := readWith(t, newFilter(t, nil, nil), []byte(body), contentType)
	if diff := cmp.Diff(fresh, page, exceptDocument()); diff != "" {
		t.Fatalf("%q depends on earlier pages, or on its buffer:\n%s", body, diff)
	}
	parts := []string{page.Title, page.Text}
	for _, link := range page.Links {
		parts = append(parts, link.Anchor)
	}
	texts := strings.Join(parts, "")
	if !utf8.ValidString(texts) || strings.ContainsFunc(texts, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Fatalf("%q gives unprintable text %q", body, texts)
	}
	if markdownOf(page) != markdownOf(fresh) {
		t.Fatalf("the Markdown of %q depends on earlier pages, or on its buffer", body)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(labelled("A", h1("A")+paragraphs("a", 20), "monday"), htmlType)
	f.Add("<table><tr><td><a href=x>a<td><pre>\tb\r\n</table><svg/><xmp>c", "application/xhtml+xml")
	f.Add("\xff\xfea\x00", "")
	plain, selecting := newFilter(f, nil, nil), newFilter(f, []string{"p"}, []string{"b"})
	f.Fuzz(func(t *testing.T, body, contentType string) {
		requireSound(t, plain, body, contentType)
		readWith(t, selecting, []byte(body), contentType)
	})
}

func TestTagSoup(t *testing.T) {
	pieces := []string{"word ", "é\x01", "\n", words("a", 12), words("b", 70), "<br>", "<img alt=i>", "<a href=x>", "<div class=ad>", "<div class=comment>", "<span hidden>", "<svg/>"}
	for tag := range strings.FieldsSeq("a p div h1 h2 main article nav ul li table tr td pre code span button noscript template title xmp") {
		pieces = append(pieces, "<"+tag+">", "</"+tag+">")
	}
	pieces = append(pieces, "$5 ", `\(x\)`, "<p role=tab>", "<div role=tabpanel hidden>", "<div class=note>", "<li class=card>", "<form action=cart>",
		"<div class=answer>", "<img src=a.png>", "<figure>", "<aside>", "<details>", "<textarea>", "<select><option>a", "<input value=a>", "<math><mi>",
		"<span class=math>", "<td class=gutter>1", "<span class=line>", "<div class='summary-table two-column-summary'>", "<div role=alert>",
		"<style>p b,.card{text-decoration:line-through}</style>", "<span class='line del'>", "<ins>", "<div class=tabs><label>", "<p>ISBN 123",
		"<!--$?--><template id=B:0></template>", "<div hidden id=S:0>", "<template shadowrootmode=open>", "<slot>", "<meta name=generator content=sphinx>")
	var classes strings.Builder // These bring in the model.
	for i := range 6 {
		fmt.Fprintf(&classes, "<div class=c%d>", i)
	}
	f, rng := newFilter(t, nil, nil), rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		var body strings.Builder
		body.WriteString(strings.Repeat(classes.String(), i%2))
		for range rng.IntN(40) {
			body.WriteString(pieces[rng.IntN([]int{5, len(pieces)}[rng.IntN(2)])])
		}
		requireSound(t, f, body.String(), htmlType)
	}
}

func TestConcurrentReads(t *testing.T) {
	f := newFilter(t, nil, nil)
	var readers sync.WaitGroup
	for i := range 8 {
		text := words(fmt.Sprint(i), 100)
		readers.Go(func() {
			for range 50 {
				if got := readWith(t, f, []byte("<p>"+text), htmlType).Text; got != text {
					t.Errorf("got %.40q, want %.40q", got, text)
				}
			}
		})
	}
	readers.Wait()
}

func TestTextBeyondTheNodeLimitIsKept(t *testing.T) {
	for name, start := range map[string]string{"blocks": strings.Repeat("<p>", 201_000), "nodes": strings.Repeat("<wbr>", dom.MaxNodes)} {
		page := read(t, "<p>x"+start+"<p>a &amp; b<script>c</script><p>the <a href=/last>end</a>")
		if got := strings.Join(strings.Fields(page.Text), " "); got != "x a & b the end" || len(page.Links) != 1 {
			t.Errorf("%s: got %q and %d links", name, got, len(page.Links))
		}
	}
}

func benchmarkPages() map[string]string {
	member := `<section class="detail" id="m"><h3>%s</h3><div class="signature"><span class="type"><a href="../lang/String.html" title="class in lang">String</a></span>&nbsp;<span class="name">%s</span></div>
<div class="block">%s %s <code>%s</code> %s
 %s %s.</div><dl class="notes"><dt>Returns:</dt>
<dd>%s</dd></dl></section>` + "\n"
	return map[string]string{
		"small":     "<title>A</title>" + paragraphs("a", 60),
		"article":   labelled("A", h1("A")+paragraphs("a", 1500), "monday"),
		"reference": labelled("A", h1("A")+repeat(member, "a", 60), "monday"),
		"styled":    site("A", inArticle(repeat(member, "a", 20)), true),
		"russian":   strings.Repeat("<p>Пустельга часто зависает в воздухе над полем и высматривает добычу.</p>", 300),
	}
}

func BenchmarkRead(b *testing.B) {
	for name, source := range benchmarkPages() {
		b.Run(name, func(b *testing.B) { benchmarkRead(b, source) })
	}
}

// BenchmarkLibraryTokenizer is the baseline: it only splits a page into tokens.
func BenchmarkLibraryTokenizer(b *testing.B) {
	body := []byte(benchmarkPages()["reference"])
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		for z := nethtml.NewTokenizer(bytes.NewReader(body)); z.Next() != nethtml.ErrorToken; {
			z.Raw()
		}
	}
}

// BenchmarkHostile shows that the cost of a byte does not grow with the page.
func BenchmarkHostile(b *testing.B) {
	deep := strings.Repeat("<div class=ad>", 250)
	for name, c := range map[string]struct{ start, unit string }{
		"nesting": {"", "<div>x"}, "strays": {deep, "</p>"}, "items": {deep, "<li>x"}, "headings": {deep, "<h1>x</h1>"},
		"ampersands": {"", "&a"}, "comment": {"<!--", ">"}, "script": {"<script>", "<!--"}, "attributes": {"<a ", "b "},
		"marks": {"", "\u0301\u0323"}, "cards": {deep, "<p><a href=x>y</a><p>z"}, "empty": {"<h1>x</h1>", "<p></p>"},
		"formulas": {"", `\\(`}, "nested formulas": {strings.Repeat("<span class=math>", 200), "x "}, "MathML": {"<math>" + strings.Repeat("<mrow>", 200), "<mi>x</mi>"},
		"tabs": {"", "<p role=tab>x<p role=tabpanel>y"}, "callouts": {strings.Repeat("<div class=admonition><div class=title>", 120), "<p>x"},
		"segments": {"<body>", "<!--$?--><template id=B:1></template><i id=S:1></i>"}, "slots": {"<p><template shadowrootmode=open>", "<slot></slot>"},
		"images": {"<picture>", "<img>"}, "tables": {strings.Repeat("<table><td class=gutter>", 60), "<p>1"}, "links": {deep, "<b></a></i>"},
		"scored":      {site("A", h1("A"), true) + strings.Repeat("<div>", 200), "<div class=card><a href=x>" + words("a", 12) + "</a><p>$5</div>"},
		"style sheet": {"<style>" + strings.Repeat("i div div p{text-decoration:line-through}", 1000) + "</style>" + deep, "<p>x"},
		"diff":        {"<pre>" + strings.Repeat("<span class='line add'>", 200), "x\n"},
		"clicks":      {strings.Repeat(`<div onclick="location='/a'">`, 200), "<i></i>"},
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) { benchmarkRead(b, c.start+strings.Repeat(c.unit, size/len(c.unit))) })
		}
	}
}

func benchmarkRead(b *testing.B, source string) {
	b.Helper()
	f, body := newFilter(b, nil, nil), []byte(source)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		readWith(b, f, body, htmlType)
	}
}

func TestTheEndOfAVeryLongTableIsRead(t *testing.T) {
	var rows strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&rows, "<tr><td>part%d%s", i, strings.Repeat("<td>7", 9))
	}
	source := []byte("<main><h1>Parts</h1><table>" + rows.String() + "</table><p>Delivery is free.</p></main>")
	for _, include := range [][]string{nil, {"main"}} {
		text := readWith(t, newFilter(t, include, nil), source, htmlType).Text
		if !strings.HasSuffix(text, "\npart39999 7 7 7 7 7 7 7 7 7\nDelivery is free.") || strings.Count(text, "\npart") != 40_000 {
			t.Errorf("include %q: %d rows, and the text ends with %q", include, strings.Count(text, "\npart"), text[len(text)-60:])
		}
	}
}

func TestTextIsReadAfterAMenuThatFillsThePage(t *testing.T) {
	page := read(t, "<main><h1>Parts</h1></main><nav>"+strings.Repeat("<p></p>", 200_000)+"</nav><div><p>The end.</div>")
	if page.Text != "Parts\nThe end." {
		t.Errorf("got %q", page.Text)
	}
}
