package fetch

import (
	"fmt"
	"strings"
	"testing"
)

func TestCookieScopes(t *testing.T) {
	c := NewCookies()
	c.Store("https://www.shop.co.uk/a/b", []string{
		"host=1; Path=/", "site=2; Domain=shop.co.uk; Path=/", "suffix=3; Domain=co.uk; Path=/", "foreign=4; Domain=other.test",
		"folder=5", "secure=6; Secure; Path=/", "old=7; Expires=Thu, 01 Jan 1970 00:00:01 GMT", "nonsense", "=empty",
	})
	c.Store("http://127.0.0.1:81/100%-off", []string{`data[x]={"a": "é"}`, `quoted="v"`})
	for url, want := range map[string]string{
		"https://www.shop.co.uk/a/c?q": "folder=5; host=1; site=2; secure=6",
		"http://www.shop.co.uk/":       "host=1; site=2",
		"http://shop.co.uk":            "site=2",
		"http://other.co.uk/":          "",
		"http://other.test/":           "",
		"http://127.0.0.1:82/50%-off":  `data[x]={"a": "é"}; quoted="v"`,
		"http://10.0.0.1/":             "",
		"http://[bad":                  "",
	} {
		if got := c.Header(url); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestStoreReportsOnlyRealChanges(t *testing.T) {
	c := NewCookies()
	for _, step := range []struct {
		line string
		want bool
	}{
		{"k=1", true},
		{"k=1; Max-Age=100", false},
		{"k=2", true},
		{"k=2; Path=/elsewhere; Secure", true},
		{"k=3; Domain=other.test", false},
		{"k=; Max-Age=0", true},
		{"k=; Max-Age=0", false},
		{"big=" + strings.Repeat("x", maxCookieBytes), false},
	} {
		if got := c.Store("http://site.test/gate", []string{step.line}); got != step.want {
			t.Errorf("%.30s: got %t", step.line, got)
		}
	}
}

func TestASitesOldestCookiesGo(t *testing.T) {
	for _, attributes := range []string{"", "; Domain=.Site.test", "; Domain=www.site.test; Path=/a", "; Secure"} {
		for value, last := range map[string]int{"x": maxSiteCookies + 5, strings.Repeat("x", 1000): 30} {
			c := NewCookies()
			const url = "https://www.site.test/a/b"
			for i := range last + 1 {
				c.Store(url, []string{fmt.Sprint("k", i, "=", value, attributes), "session=1"})
			}
			got := c.Header(url)
			if len(got) > maxSiteCookieBytes || strings.Count(got, "=") > maxSiteCookies ||
				!strings.Contains(got, fmt.Sprint("k", last, "=")) || !strings.Contains(got, "session=1") {
				t.Errorf("%q: %d cookies in %d bytes, or the newest are missing", attributes, strings.Count(got, "="), len(got))
			}
		}
	}
}

func TestLeastRecentlyUsedSiteGoes(t *testing.T) {
	c := NewCookies()
	url := func(i int) string { return fmt.Sprintf("http://site%d.test/", i) }
	for i := range maxCookieSites + 1 {
		c.Store(url(i), []string{"k=v"})
		c.Header(url(0))
	}
	if c.Header(url(0)) != "k=v" || c.Header(url(1)) != "" || c.Header(url(2)) != "k=v" {
		t.Error("only the second site should have been forgotten")
	}
}

func TestNoCookiesCostNoMemory(t *testing.T) {
	c := NewCookies()
	if n := testing.AllocsPerRun(10, func() { c.Store("http://site.test/", nil); c.Header("http://site.test/") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzCookies(f *testing.F) {
	f.Add("http://www.site.test/a/b", "k=v; Domain=site.test; Path=/a; Max-Age=500")
	f.Add("https://[::1]:8/", `k="v"; Secure; Domain=::1`)
	f.Add("http://site.test./", "k=v")
	f.Fuzz(func(t *testing.T, url, line string) {
		c := NewCookies()
		c.Store(url, []string{line})
		if c.Store(url, []string{line}) {
			t.Error("the same cookie was a change twice")
		}
		if header := c.Header(url); strings.ContainsAny(header, "\r\n\x00") || header != "" && c.Header("http://unrelated.invalid/") != "" {
			t.Errorf("got %q", header)
		}
	})
}
