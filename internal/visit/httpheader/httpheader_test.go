package httpheader

import (
	"net/http"
	"strings"
	"testing"
)

func TestCanonicalLinks(t *testing.T) {
	for value, want := range map[string]string{
		`</a>; rel=canonical`:                                         "/a",
		`</a>; type=text/html; rel=canonical`:                         "/a",
		`</a,b;c>;REL = "alternate Canonical"`:                        "/a,b;c",
		`</x>; rel=preload; crossorigin, </a>; rel=canonical`:         "/a",
		`</x>; title="\", </y>; rel=canonical", </a>; rel=canonical`:  "/a",
		`</a>; rel=canonical; rel=next, </b>; rel=canonical; title="`: "/a /b",
		`</x>; rel=next; rel=canonical`:                               "",
		`</x>; rel=canonical; anchor="/other"`:                        "",
		`</x; rel=canonical`:                                          "",
	} {
		var got []string
		for link := range Links(http.Header{"Link": {value}}) {
			if link.Is("canonical") {
				got = append(got, link.Target)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestFoldContentType(t *testing.T) {
	for lines, want := range map[string]string{
		"Text/HTML;charset=GBK":              "Text/HTML;charset=GBK",
		"text/html, text/html":               "text/html",
		"text/html; charset=gbk\ntext/html":  "text/html; charset=gbk",
		"text/html\ntext/html; charset=gbk":  "text/html; charset=gbk",
		"text/plain; charset=gbk, text/html": "text/html",
		"text/html, */*, nonsense,":          "text/html",
		`text/html; note="a, text/plain"`:    "text/html",
		"one, two":                           "one, two",
	} {
		header := http.Header{"Content-Type": strings.Split(lines, "\n")}
		if FoldContentType(header); strings.Join(header["Content-Type"], "\n") != want {
			t.Errorf("%q: got %q, want %q", lines, header["Content-Type"], want)
		}
	}
}

func TestMediaType(t *testing.T) {
	for value, want := range map[string]string{" Text/HTML ; charset=a; charset=b": "text/html", "text/html charset=a": "text/html", "html": "", "<b>/x": ""} {
		if got := MediaType(value); got != want {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
}
