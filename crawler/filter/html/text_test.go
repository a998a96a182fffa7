package html_test

import (
	"strings"
	"testing"
)

func TestTextLayout(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"blocks":               {"<h1>Title</h1><p>one <b>t</b>wo\n three<p>four<br>five</p>six", "Title\none two three\nfour\nfive\nsix"},
		"entities":             {"<p>caf&eacute;&nbsp;&amp; 1 < 2 &#x1F426;", "café & 1 < 2 🐦"},
		"code":                 {"<p>Run:</p><pre>\nif a {\r\n\t<span class=comment>// b</span>\n}\n</pre>", "Run:\nif a {\n\t// b\n}"},
		"table":                {"<table><tr><th>a<th>b<tr><td>1<td>2</table>", "a\tb\n1\t2"},
		"list":                 {"<ul><li>a<ul><li>b</ul><li>c</ul>", "a\nb\nc"},
		"control characters":   {"<p>a\x00b&#27;[0m c\u0085d so\u00adft" + strings.Repeat(" ", 100), "ab[0m c d soft"},
		"unseen":               {"<title>t</title><style>p{}</style>a<script>b</script><!-- c --><template><p>d</template><svg><title>e</title></svg>", "a"},
		"hidden":               {`<p>a<span hidden>b<span>c</span>d</span> e</p><div style="DISPLAY: none !important">f</div>`, "a e"},
		"controls":             {"<p>Press <button>Copy</button> now<select><option>x</select>", "Press now"},
		"unclosed inline tags": {"<table><tr><td>" + strings.Repeat("<font>", 900) + "a<td>b</table>", "a\tb"},
		"too deep":             {strings.Repeat("<div>", 900) + "a<p>b", "a\nb"},
		"heading link":         {`<h2>Use<a class="headerlink" href="#use">¶</a></h2><p>text`, "Use\ntext"},
	} {
		if got := read(t, c.source).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMainTextKeepsContentAndDropsTheRest(t *testing.T) {
	const keep, drop = "This sentence is a part of the page's own content.", "This sentence belongs to the surroundings alone."
	var (
		story = paragraphs("story", 300)
		kept  = "<p>" + keep + "</p>"
		extra = "<p>" + drop + "</p>"
		link  = `<a href="/k">` + keep + "</a>"
		posts = func(class string) string {
			return repeat(`<div class="`+class+`"><div><a href="/u">ann</a></div><p>%s %s %s</p></div>`, "post", 6)
		}
		cards  = repeat(`<div class="card"><h3><a href="/p">%s</a></h3><div>$12</div></div>`, "card", 12)
		titled = func(body string) string { return "<title>Kestrels</title>" + body }
	)
	for name, source := range map[string]string{
		"semantic tags":             labelled("Kestrels", h1("Kestrels")+story+kept, drop),
		"no labels":                 unlabelled("Kestrels", h1("Kestrels")+kept+story, 150) + extra,
		"long small print":          unlabelled("Kestrels", h1("Kestrels")+kept+paragraphs("own", 80), 600) + extra,
		"class names":               titled(`<div class="post">` + story + `<div class="shareBar">` + extra + "</div>" + kept + `</div><div id="sidebar">` + extra + "</div>"),
		"larger sidebar":            titled(`<div>` + h1("Kestrels") + kept + `</div><div class="sidebar">` + extra + story + "</div>"),
		"misleading wrapper":        titled(`<form><div class="sidebar-layout">` + h1("Kestrels") + story + kept + "</div></form><footer>" + extra),
		"comments":                  titled("<div>" + h1("Kestrels") + story + kept + `<div id="comments">` + extra + paragraphs("chat", 900) + "</div></div>"),
		"forum":                     titled("<nav>" + extra + "</nav><div>" + h1("Kestrels") + posts("post odd") + `<div class="post even">` + story + `</div><div class="post odd">` + kept + "</div></div>"),
		"forum of comments":         titled("<nav>" + extra + "</nav><div>" + h1("Kestrels") + posts("comment") + `<div class="comment">` + kept + "</div></div>"),
		"sections":                  titled(`<div class="intro">` + h1("Kestrels") + story + `</div><div class="part"><h2>Diet</h2>` + kept + `</div><div class="z">` + extra + "</div>"),
		"section named social":      titled("<main>" + h1("Kestrels") + story + `<section id="social-life"><h2>Social life</h2>` + kept + "</section></main>" + extra),
		"table named like clutter":  titled("<main>" + h1("Kestrels") + story + `<div id="subscription-plans"><table><tr><th>Plan<tr><td>` + keep + "<tr><td>" + words("plan", 20) + `</table></div><div id="subscription">` + extra + "</div></main>"),
		"brief sections after code": titled("<nav>" + extra + linkList("menu", 10) + `</nav><div><div class="a"><h2>Kestrels</h2><p>A bird</p></div><div class="b"><h2>Synopsis</h2><pre>` + words("code", 100) + `</pre></div><div class="c"><h2>Notes</h2>` + kept + "</div></div>"),
		"footnote":                  titled("<article>" + story + `<aside class="footnote">` + kept + "</aside><aside>" + extra + "</aside></article>"),
		"split by adverts":          titled(`<div><div class="t">` + story + `</div><div class="ad">` + extra + `</div><div class="t">` + kept + "</div></div>"),
		"product":                   titled("<nav>" + extra + `</nav><div><div class="buy">` + h1("Kestrels") + "<table><tr><td>" + keep + "</table></div><div>" + story + "</div></div>"),
		"index":                     titled("<nav>" + extra + "</nav>" + h1("Kestrels") + linkList("index", 30) + "<div>" + link + "</div>"),
		"category":                  titled("<nav>" + extra + "</nav><div>" + h1("Kestrels") + `<div class="x">` + paragraphs("blurb", 50) + `</div><div class="grid">` + cards + "<div><h3>" + link + "</h3><div>$9</div></div></div></div>"),
		"restaurant":                titled(`<div class="menu"><a href="/">` + drop + "</a></div><div>" + h1("Kestrels") + paragraphs("intro", 30) + `<div class="menu"><div class="menu-item">` + kept + "</div></div></div>"),
		"API comment":               titled("<main>" + h1("Kestrels") + story + `<h2>fly</h2><div class="doc-comment">` + kept + "</div></main>" + extra),
		"accordion":                 titled("<main>" + story + "<h3><button>" + keep + "</button></h3><button>" + drop + "</button></main>"),
		"blog's front page":         titled("<header>" + extra + "</header><main>" + repeat("<article><header><h2><a href=/p>%s</a></h2></header><p>%s %s %s</p></article>", "post", 9) + "<article><header><h2>" + link + "</h2></header>" + paragraphs("last", 20) + "</article></main>"),
		"related links":             titled("<div>" + h1("Kestrels") + story + kept + "<ul><li><a href=/r>" + drop + "</a><li><a href=/s>more</a></ul></div>"),
		"hidden until scripts":      titled(`<nav>` + extra + `</nav><div style="display:none">` + story + kept + "</div>"),
		"within noscript":           titled(`<script src=a.js></script><noscript>` + story + kept + "</noscript>"),
	} {
		text := read(t, source).Text
		if !strings.Contains(text, keep) || strings.Contains(text, drop) {
			t.Errorf("%s: has its content: %t; has its surroundings: %t", name, strings.Contains(text, keep), strings.Contains(text, drop))
		}
	}
}

func TestSurroundingsDoNotAlterText(t *testing.T) {
	for _, size := range []int{5, 40, 400} {
		content := h1("Kestrels") + paragraphs("story", size)
		for name, at := range map[string]func(visit string) string{
			"labelled":       func(visit string) string { return labelled("Kestrels", content, visit) },
			"rotating links": func(visit string) string { return unlabelled("Kestrels", content, 0) + linkList(visit, 8) },
			"clock": func(visit string) string {
				return unlabelled("Kestrels", content, 0) + "<div>Served at " + visit + "</div>"
			},
			"footer": func(visit string) string { return content + `<div class="site-footer">` + visit + "</div>" },
			"sidebar": func(visit string) string {
				return content + `<div class="sidebar">` + paragraphs(visit, 200) + "</div>"
			},
		} {
			a, b := read(t, at("10:15:02")), read(t, at("11:47:59"))
			if a.Text != b.Text || a.Fingerprint == b.Fingerprint || !strings.HasPrefix(a.Text, "Kestrels\n") {
				t.Errorf("%s, %d words: texts\n%.200q and\n%.200q, fingerprints %s and %s", name, size, a.Text, b.Text, a.Fingerprint, b.Fingerprint)
			}
		}
	}
}

func TestFingerprintIsOfVisibleText(t *testing.T) {
	const want = "7bf15e46d8ec120c"
	for _, source := range []string{
		"<p>Caffè però, two words</p>",
		"<title>Another</title><nav>CAFF&Egrave;</nav><div>pero\u0300,<br>two<b> wo</b>rds</div>",
		"Caffè però, <script>x</script>two <span hidden>token</span>words<noscript>Enable scripts</noscript>",
	} {
		if got := read(t, source).Fingerprint.String(); got != want {
			t.Errorf("%q: got %s, want %s; raise visit.AnalysisVersion if that is meant", source, got, want)
		}
	}
	if page := read(t, "<title>Only a title</title><img src=a.png>"); page.Fingerprint != 0 || page.Sketch != nil {
		t.Errorf("a page without text has fingerprint %s", page.Fingerprint)
	}
}

func TestPlainText(t *testing.T) {
	page := readWith(t, newFilter(t, nil, nil), []byte("\r\n  <b>a</b> &amp;\r\n\r\n\tb\x1b\n"), "text/plain")
	if want := "  <b>a</b> &amp;\n\n\tb"; page.Text != want || page.Fingerprint == 0 {
		t.Errorf("got %q with fingerprint %s, want %q", page.Text, page.Fingerprint, want)
	}
}

func TestEmptyElementsEndOnlyInXHTML(t *testing.T) {
	source := []byte(`<html><head><script src="a.js"/></head><body><p>text</p></body></html>`)
	for _, f := range []struct{ include []string }{{}, {[]string{"p"}}} {
		filter := newFilter(t, f.include, nil)
		if got := readWith(t, filter, source, "application/xhtml+xml").Text; got != "text" {
			t.Errorf("as XHTML, with selectors %q: %q", f.include, got)
		}
		if got := readWith(t, filter, source, htmlType).Text; got != "" {
			t.Errorf("as HTML, with selectors %q: %q", f.include, got)
		}
	}
}
