package html_test

import (
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

func TestWhichAddressesAreAChange(t *testing.T) {
	base := weburl.NewNormalizer(nil).Base("https://example.org/", "")
	for markup, want := range map[string]bool{
		`<iframe src="https://video.test/embed/%"></iframe>`:                        true,
		`<div><iframe src="about:blank" data-src="/map?at=%"></iframe></div>`:       true,
		`<figure><video controls><source src="/%.mp4">No video.</video></figure>`:   true,
		`<p>Listen: <audio controls src="/%.mp3"></audio>`:                          true,
		`<pre><code>see <a href="/%">the notes</a></code></pre>`:                    true,
		`<table><tr><th>a<th>b<tr><td>c<td><pre>see <a href="/%">notes</a></table>`: true,
		`<iframe src="/player?id=7&token=9f3a%"></iframe>`:                          false,
		`<iframe src="/count?n=%" width="1" height="1"></iframe>`:                   false,
		`<iframe src="/sync?n=%" style="display:none"></iframe>`:                    false,
		`<div class="ad"><iframe src="/slot/%"></iframe></div>`:                     false,
		`<iframe src="https://tpc.googlesyndication.test/%"></iframe>`:              false,
		`<video src="blob:https://example.org/%"></video>`:                          false,
	} {
		snapshot := func(value string) document.Snapshot {
			page := read(t, site("Kestrels", inArticle(strings.Replace(markup, "%", value, 1)), false))
			if markdown := markdownOf(page); strings.Contains(markdown, "![") {
				t.Errorf("%s is shown as an image", markup)
			}
			return document.Snapshot{Text: page.Text, Marks: page.Document.WrittenMarks().Resolve(base.Target)}
		}
		if got := (document.NewChangeRules(nil).Compare(snapshot("1"), snapshot("2")) != document.NoChange); got != want {
			t.Errorf("%s: a change: %t, want %t", markup, got, want)
		}
	}
}
