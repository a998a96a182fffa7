package corpus

import (
	"strings"
	"testing"
)

func TestPrefixes(t *testing.T) {
	for typed, want := range map[string]string{
		"":                          "",
		"HTTPS://Example.com":       "https://example.com/",
		"example.com/bücher/":       "https://example.com/b%C3%BCcher/ http://example.com/b%C3%BCcher/",
		"http://localhost:80/docs":  "http://localhost/docs",
		"https://example.com/#/api": "https://example.com/#/api",
		"/docs/":                    "error",
		"ftp://example.com/":        "error",
	} {
		prefixes, err := Prefixes(typed)
		got := strings.Join(prefixes, " ")
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q: got %q (%v), want %q", typed, got, err, want)
		}
	}
}
