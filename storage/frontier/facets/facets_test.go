package facets

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFamily(t *testing.T) {
	const origin = "http://a.test"
	for _, c := range []struct{ url, known, want string }{
		{"/s?a=1&b=1&c=1", "/s?a=1&b=1 /s?a=1&c=1 /s?b=1&c=1", "/s?"},
		{"/s?cat=7&f[]=a&f[]=b&f[]=c", "/s?cat=7&f[]=a&f[]=b /s?cat=7&f[]=a&f[]=c /s?cat=7&f[]=b&f[]=c", "/s?"},
		{"/s?f=a,b,c&x=1", "/s?f=a,b&x=1 /s?f=a,c&x=1 /s?f=b,c&x=1", "/s?"},
		{"/s?x=1&f=a%7Cb", "/s?f=a%7Cb /s?x=1&f=a /s?x=1&f=b", "/s?"},
		{"/s/a/b/c", "/s/a/c /s/b/c", "/s/"},
		{"/s/a/b/c/?page=2", "/s/a/c/?page=2 /s/b/c/?page=2", "/s/"},
		{"/a/b/c", "/a/c /b/c", "/"},
		{"/s?a=1&b=1", "/s?a=1 /s?b=1 /s", ""},
		{"/s?book=1&chapter=2&verse=3", "/s?book=1&chapter=2 /s?book=1", ""},
		{"/docs/v2/page", "/docs/page /docs/v2", ""},
		{"/?&&=,", "", ""},
	} {
		family, ok := Family(origin+c.url, func(url string) bool {
			return slices.Contains(strings.Fields(c.known), strings.TrimPrefix(url, origin))
		})
		if ok != (c.want != "") || ok && family != origin+c.want {
			t.Errorf("%s: got %q, %t, want %q", c.url, family, ok, c.want)
		}
	}
}

func TestOnlyAFamilyThatBringsNothingIsExhausted(t *testing.T) {
	tracker, exhausted := NewTracker(), ""
	note := func(family, text string, hasNewLink bool) Verdict {
		verdict := tracker.Note(family, 1, text, hasNewLink)
		if verdict == Exhausted {
			exhausted += family
		}
		return verdict
	}
	for n := range 3 * exhaustedAfter {
		var items strings.Builder
		for i := range 10 {
			fmt.Fprintf(&items, "A fine kettle of model %d\n", (n+7*i)%40)
		}
		note("shop", fmt.Sprintf("%d results\n%s", n, &items), false)
		note("new items", items.String(), n%100 == 0)
		note("statistics", fmt.Sprintf("People in the chosen group\n%d", n), false)
	}
	if exhausted != "shop" {
		t.Errorf("exhausted: %q", exhausted)
	}
	if withItem, without := note("shop", "", true), note("shop", "", false); withItem != Follow || without != Stop {
		t.Errorf("in the exhausted shop, a page with a new item gets verdict %d and one without %d", withItem, without)
	}
}
