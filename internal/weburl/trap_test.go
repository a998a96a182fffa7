package weburl

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func TestRealURLsAreNoTraps(t *testing.T) {
	facets := []byte("/shop?page=2")
	for size := range 16 {
		facets = fmt.Appendf(facets, "&size%%5B%%5D=%d", size)
	}
	for _, path := range []string{
		"/",
		"/api/java.base/java/util/class-use/Map.html",
		"/2024/01/01/01/",
		"/a/b/a/b",
		"/tiles/0/0/0/0.html",
		"/flutter/flutter/tree/main/engine/src/flutter/shell/android/io/flutter/",
		"/web/2020/https://example.com/a",
		"/?tag=a&tag=b&tag=c&tag=d&color=red&color=blue",
		"/?q=why???????",
		"/login?next=" + url.QueryEscape("/auth?to="+url.QueryEscape("/back?url="+url.QueryEscape("/search?q=a%20b"))),
		string(facets),
	} {
		if reason, trapped := Trap("https://example.com" + path); trapped {
			t.Errorf("%s: %s", path, reason)
		}
	}
}

func TestGrowingLinksEnd(t *testing.T) {
	for name, trap := range map[string]struct {
		start, reason string
		links         func(u string) []string
	}{
		"one segment":  {"/", "segments", func(u string) []string { return []string{u + "a/"} }},
		"two segments": {"/d/", "segments", func(u string) []string { return []string{u + "a/", u + "b/"} }},
		"two runs":     {"/d/", "segments", func(u string) []string { return []string{u + "u/v/", u + "x/y/"} }},
		"new segments": {"/", "segments", func(u string) []string { return []string{fmt.Sprint(u, len(u), "/")} }},
		"slashes":      {"/d", "segments", func(u string) []string { return []string{u + "/"} }},
		"one name":     {"/?a=1", `"t"`, func(u string) []string { return []string{fmt.Sprint(u, "&t=", len(u))} }},
		"a list":       {"/?a=1", `"t[]"`, func(u string) []string { return []string{fmt.Sprint(u, "&t[]=", len(u))} }},
		"two pairs":    {"/?a=1", "repeating", func(u string) []string { return []string{u + "&t[]=1", u + "&t[]=2"} }},
		"new names":    {"/?a=1", "parameters", func(u string) []string { return []string{fmt.Sprint(u, "&t", len(u))} }},
		"nesting":      {"/", "within", func(u string) []string { return []string{Origin(u) + "/in?to=" + RequestURI(u)} }},
		"escaped nesting": {"/", "again and again", func(u string) []string {
			return []string{Origin(u) + "/in?to=" + url.QueryEscape(u), Origin(u) + "/up?to=" + url.QueryEscape(u)}
		}},
		"escaping": {"/?q=%20", "escaped", func(u string) []string { return []string{strings.ReplaceAll(u, "%", "%25")} }},
	} {
		t.Run(name, func(t *testing.T) {
			requests := 0
			for queue := []string{"http://a.test" + trap.start}; len(queue) > 0; queue = queue[1:] {
				if reason, trapped := Trap(queue[0]); trapped {
					if !strings.Contains(reason, trap.reason) {
						t.Fatalf("%s: %s; want %q in the reason", queue[0], reason, trap.reason)
					}
					continue
				}
				if requests++; requests > 200 {
					t.Fatalf("still growing at %s", queue[0])
				}
				queue = append(queue, trap.links(queue[0])...)
			}
		})
	}
}
