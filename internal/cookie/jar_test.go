package cookie

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func now() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }

func set(j Jar, url string, lines ...string) Jar { return j.With(Parse(url, lines, now()), now()) }

func TestScopes(t *testing.T) {
	j := set(nil, "https://www.shop.co.uk/a/b",
		"host=1; Path=/", "site=2; Domain=shop.co.uk; Path=/", "suffix=3; Domain=co.uk; Path=/", "foreign=4; Domain=other.test",
		"folder=5", "secure=6; Secure; Path=/", "old=7; Expires=Thu, 01 Jan 1970 00:00:01 GMT", "nonsense", "=empty",
		"big="+strings.Repeat("x", maxBytes))
	j = set(j, "http://127.0.0.1:81/100%-off", `data[x]={"a": "é"}`, `quoted="v"; Secure`, "part=1; Domain=0.1")
	for url, want := range map[string]string{
		"https://www.shop.co.uk/a/c?q": "folder=5; host=1; site=2; secure=6",
		"https://www.shop.co.uk/about": "host=1; site=2; secure=6",
		"http://www.shop.co.uk/":       "host=1; site=2",
		"http://a.www.shop.co.uk/":     "site=2",
		"http://shop.co.uk/":           "site=2",
		"http://myshop.co.uk/":         "",
		"http://other.test/":           "",
		"http://127.0.0.1:82/50%-off":  `data[x]={"a": "é"}; quoted="v"`,
		"http://10.0.0.1/":             "",
	} {
		if got := j.Header(url, now()); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestCookiesAreReplacedDeletedAndExpire(t *testing.T) {
	const url = "http://site.test/"
	first := set(nil, url, "a=1", "b=1", "brief=1; Max-Age=60", "long=1; Max-Age=99999999999999")
	second := set(first, url, "a=2", "b=; Max-Age=0")
	if got := second.Header(url, now().Add(time.Minute)); got != "long=1; a=2" {
		t.Errorf("got %q", got)
	}
	if got := first.Header(url, now()); got != "a=1; b=1; brief=1; long=1" {
		t.Errorf("the first jar has become %q", got)
	}
}

func TestAttributesAreKeptForTheBrowser(t *testing.T) {
	got := Parse("https://site.test/", []string{"k=v; HttpOnly; Secure; SameSite=Strict"}, now())
	want := Cookie{Name: "k", Value: "v", Domain: "site.test", Path: "/", Secure: true, HTTPOnly: true, SameSite: http.SameSiteStrictMode}
	if len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestTheOldestCookiesGo(t *testing.T) {
	const url = "https://www.site.test/a/b"
	for value, last := range map[string]int{"x": maxJarCookies + 5, strings.Repeat("x", 1000): 30} {
		var j Jar
		for i := range last + 1 {
			j = set(j, url, fmt.Sprint("k", i, "=", value), "session=1")
		}
		got := j.Header(url, now())
		if len(got) > maxJarBytes || len(j) > maxJarCookies {
			t.Errorf("%d cookies in %d bytes", len(j), len(got))
		}
		if !strings.HasSuffix(got, fmt.Sprint("k", last, "=", value, "; session=1")) {
			t.Error("the newest are missing")
		}
	}
}

func FuzzJar(f *testing.F) {
	f.Add("k=v; Domain=site.test; Path=/a; Max-Age=500")
	f.Add(`k="v"; Secure; Domain=.`)
	f.Fuzz(func(t *testing.T, line string) {
		j := set(nil, "https://www.site.test/a/b", line)
		if header := j.Header("https://www.site.test/a/b", now()); strings.ContainsAny(header, "\r\n\x00") {
			t.Errorf("got %q", header)
		}
		if header := j.Header("https://other.test/a/b", now()); header != "" {
			t.Errorf("another site gets %q", header)
		}
	})
}
