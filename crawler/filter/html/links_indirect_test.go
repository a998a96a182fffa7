package html_test

import (
	"slices"
	"testing"
)

func TestLinksWithoutAnHref(t *testing.T) {
	for source, want := range map[string][]string{
		`<embed src="/a.PDF#page=2">`:                           {"/a.PDF#page=2"},
		`<object data="/get?id=1" type="application/pdf">`:      {"/get?id=1"},
		`<object data="/get.php?id=1"><a href="/b">b</a>`:       {"/get.php?id=1", "/b"},
		`<embed src="/a.swf"><object data="/logo.svg">`:         nil,
		`<embed src="/play" type="video/mp4"><object><embed>`:   nil,
		`<iframe src="/js/web/viewer.html?file=%2Fa.pdf#zoom">`: {"/a.pdf"},
		`<iframe src="js/web/viewer.html?file=../../a.pdf">`:    {"js/web/../../a.pdf"},
		`<a href="//cdn.example/web/viewer.html?file=/get/1">`:  {"//cdn.example/get/1"},
		`<a href="/viewer?url=https://b.example/a.pdf">`:        {"/viewer?url=https://b.example/a.pdf", "https://b.example/a.pdf"},
		`<a href="/web/viewer.php?file=17">`:                    {"/web/viewer.php?file=17"},
		`<a href="/pdfjs/get?file=a.pdf">`:                      {"/pdfjs/get?file=a.pdf"},
		`<a href="/review?url=/shop/kettle.html">`:              {"/review?url=/shop/kettle.html"},

		`<button onclick="window.location='/a?b=1&amp;c=2'">`:      {"/a?b=1&c=2"},
		`<tr onClick='document.location.href = "\/a"; return 0'>`:  {"/a"},
		"<div onclick='location.assign(`/a`)'>":                    {"/a"},
		`<a href="#" onclick="window.open('/a', '_blank')">`:       {"#", "/a"},
		`<a href="/a" onclick="window.open('/a')">`:                {"/a"},
		`<a href="javascript:window.open('/a')">`:                  {"javascript:window.open('/a')", "/a"},
		`<button onclick="location.href='/item/' + id">`:           nil,
		"<button onclick='location.href=`/item/${id}`'>":           nil,
		`<button onclick="if (location == '/a') track('/b')">`:     nil,
		`<button onclick="if (confirm('Sure?')) location='/del'">`: nil,
	} {
		var got []string
		for _, link := range read(t, source).Links {
			got = append(got, link.Href)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
	if links := read(t, `<input type="button" value="Next page" onclick="location='/2'">`).Links; links[0].Anchor != "Next page" {
		t.Errorf("the anchor is %q", links[0].Anchor)
	}
}
