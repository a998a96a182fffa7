package html_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/dedup"
)

func TestSelectors(t *testing.T) {
	const source = `<title>T</title><nav><a href="/a">menu</a></nav>
		<div id="x"><p>one <span class="now">10:15</span></p><p>two</p></div><footer><b>three</b><b>four</b></footer>`
	for _, c := range []struct {
		include, exclude []string
		text, visible    string
		addresses        string
	}{
		{include: []string{"#x", "#x p"}, text: "one 10:15\ntwo", visible: "one 10:15 two"},
		{include: []string{"footer b", "nav"}, text: "menu\nthree\nfour", visible: "menu three four", addresses: "/a"}, // A short text's links count.
		{include: []string{"#x"}, exclude: []string{".now"}, text: "one\ntwo", visible: "one two"},
		{exclude: []string{".now", "nav"}, text: "one\ntwo", visible: "one two three four"},
		{include: []string{"#absent"}, exclude: []string{".now"}, text: "one\ntwo", visible: "menu one two three four"},
		{include: []string{".now"}, exclude: []string{"#x"}},
	} {
		page := readWith(t, newFilter(t, c.include, c.exclude), []byte(source), htmlType)
		if page.Text != c.text || page.Fingerprint != dedup.FingerprintOf(c.visible).With([]byte(c.addresses)) || len(page.Links) != 1 || page.Title != "T" {
			t.Errorf("%+v: got %+v", c, page)
		}
	}
}

func TestInvalidSelectorIsNamed(t *testing.T) {
	if _, err := html.New([]string{"main"}, []string{"div["}); err == nil || !strings.Contains(err.Error(), `"div["`) {
		t.Errorf("got %v", err)
	}
}

func TestSelectorsApplyToTangledPages(t *testing.T) {
	var unclosed strings.Builder
	for i := range 400 {
		fmt.Fprintf(&unclosed, "<b a=%d>", i)
	}
	for name, tangle := range map[string]string{
		"deep":     strings.Repeat("<div>", 600),
		"reopened": "<p>" + unclosed.String() + strings.Repeat("<p>x", 10_000),
	} {
		page := readWith(t, newFilter(t, nil, []string{".ad"}), []byte(tangle+"<p>still read<p><img class=ad>"), htmlType)
		if !strings.HasSuffix(page.Text, "still read") {
			t.Errorf("%s: got %.40q", name, page.Text)
		}
	}
}
