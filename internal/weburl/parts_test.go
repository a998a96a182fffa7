package weburl

import (
	"slices"
	"testing"
)

func TestParts(t *testing.T) {
	type parts struct{ origin, host, site, domain, path, query, extension string }
	for u, want := range map[string]parts{
		"https://www.a.co.uk/d.x/F.PDF?q=/a.b?": {"https://www.a.co.uk", "www.a.co.uk", "a.co.uk", "a.co.uk", "/d.x/F.PDF", "q=/a.b?", "pdf"},
		"http://x.a.com:81/v1.2/":               {"http://x.a.com:81", "x.a.com", "x.a.com:81", "a.com", "/v1.2/", "", ""},
		"http://me.github.io./a.tar.gz;v=1.2":   {"http://me.github.io.", "me.github.io.", "me.github.io", "me.github.io", "/a.tar.gz;v=1.2", "", "gz"},
		"http://[::1]:81/":                      {"http://[::1]:81", "::1", "[::1]:81", "::1", "/", "", ""},
		"http://127.0.0.1/?":                    {"http://127.0.0.1", "127.0.0.1", "127.0.0.1", "127.0.0.1", "/", "", ""},
		"http://localhost//a":                   {"http://localhost", "localhost", "localhost", "localhost", "//a", "", ""},
	} {
		if got := (parts{Origin(u), Host(u), Site(u), Domain(u), Path(u), Query(u), Extension(u)}); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", u, got, want)
		}
		if Origin(u)+RequestURI(u) != u {
			t.Errorf("RequestURI(%q) = %q", u, RequestURI(u))
		}
	}
}

func TestInspectingDoesNotAllocate(t *testing.T) {
	const u = "https://www.example.com:8443/a/b.html?c=1&d=2"
	allocations := testing.AllocsPerRun(10, func() {
		_ = [...]string{Origin(u), Host(u), Site(u), Path(u), Query(u), RequestURI(u), Extension(u)}
		Trap(u)
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestParams(t *testing.T) {
	var got []string
	for name, value := range Params("http://a.test/?a=1;b=2&&c&d%20=x=y") {
		got = append(got, name, value)
	}
	if want := []string{"a", "1;b=2", "c", "", "d%20", "x=y"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWithoutParams(t *testing.T) {
	for query, want := range map[string]string{
		"":                 "",
		"?":                "?",
		"?x=1":             "",
		"?b=%7e&x&a=+&x=2": "?b=%7e&a=+",
		"?X=1&xx=2":        "?X=1&xx=2",
	} {
		const page = "http://a.test/p"
		if got := WithoutParams(page+query, func(name string) bool { return name == "x" }); got != page+want {
			t.Errorf("%q without x is %q, want %q", query, got, page+want)
		}
	}
}
