package filter_test

import (
	"strings"
	"testing"
)

func TestMainHTML(t *testing.T) {
	story := "<p>" + words("story", 120) + "</p>"
	source := labelled("Caf\xe9", `<h1 class="big">Caf`+"\xe9"+`</h1>`+story+
		`<p onclick="x()"><em>See</em> <a href="/a?b&amp;c" class="l">this</a> <span>1 &lt; 2</span><span hidden>no</span><script>no</script>`+
		`<div class="share"><div>no</div><img src="no.png"></div><figure><img src="a.png" alt="A"></figure>`+
		`<ul><li>a<li>b</ul><table><tr><td><td colspan=2>c</table><pre><code class="language-go">x  y</code></pre>`, "monday")
	want := "<article><h1>Café</h1>" + story + `<p><em>See</em> <a href="/a?b&amp;c">this</a> 1 &lt; 2</p>` +
		`<figure><img src="a.png" alt="A"></figure><ul><li>a</li><li>b</li></ul>` +
		`<table><tr><td></td><td colspan="2">c</td></tr></table><pre><code class="language-go">x  y</code></pre></article>`
	if got := newFilter(t, nil, nil).MainHTML([]byte(source), "text/html"); got != want {
		t.Errorf("got  %s\nwant %s", strings.Replace(got, story, "…", 1), strings.Replace(want, story, "…", 1))
	}
}

func TestMainHTMLOfOtherInputs(t *testing.T) {
	f := newFilter(t, []string{"#x"}, nil)
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain", "a < b\n  c", "<pre>a &lt; b\n  c</pre>"},
		{"image/png", "a", ""},
		{htmlType, "<p>a<p id=x>b", "<p>b</p><br>"},
		{htmlType, "<table><tr><td><a href=/>Home</a><td><p>" + words("a", 200) + "</table>", "<p>" + words("a", 200) + "</p>"},
	} {
		if got := f.MainHTML([]byte(c.body), c.contentType); got != c.want {
			t.Errorf("%q: got %q, want %q", c.body, got, c.want)
		}
	}
}
