package weburl

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func testNormalizer() *Normalizer { return NewNormalizer([]string{"utm_*", "JSessionID", "fbclid"}) }

func TestResolve(t *testing.T) {
	base := testNormalizer().Base("http://a.test/d/e/page?q=1#top", "")
	for href, want := range map[string]string{
		"":                               "http://a.test/d/e/page?q=1",
		"#x":                             "http://a.test/d/e/page?q=1",
		"?":                              "http://a.test/d/e/page?",
		"?r=/2":                          "http://a.test/d/e/page?r=/2",
		"x.html#y":                       "http://a.test/d/e/x.html",
		"./":                             "http://a.test/d/e/",
		"..":                             "http://a.test/d/",
		"../../../../x":                  "http://a.test/x",
		"/x/%2E%2e/y":                    "http://a.test/y",
		"/x//y":                          "http://a.test/x//y",
		" \t/p\nad\r\n":                  "http://a.test/pad",
		"/a b #c":                        "http://a.test/a%20b%20",
		`\back\slash`:                    "http://a.test/back/slash",
		"http:same":                      "http://a.test/d/e/same",
		"/wiki/Help:Contents":            "http://a.test/wiki/Help:Contents",
		"//b.test":                       "http://b.test/",
		"HTTPS://me:pw@B.Test:443/P":     "https://b.test/P",
		"https://b.test:80/":             "https://b.test:80/",
		"http://bücher.example/é?é":      "http://xn--bcher-kva.example/%C3%A9?%C3%A9",
		"http://[2001:DB8:0::1]:80/":     "http://[2001:db8::1]/",
		"http://0x7f.1/":                 "http://127.0.0.1/",
		"/a%2fb|c^d?e|f":                 "http://a.test/a%2fb%7Cc%5Ed?e|f",
		"/100%-off?50%":                  "http://a.test/100%25-off?50%",
		"/caf\xe9":                       "http://a.test/caf%E9",
		"/?b=%7e&UTM_Source=x&a=+&&c":    "http://a.test/?b=%7e&a=+&&c",
		"/?utm_a=1&fbclid":               "http://a.test/",
		"/?xutm_a=1&fbclid2=2":           "http://a.test/?xutm_a=1&fbclid2=2",
		"/?jsessionid=1;topic=2":         "http://a.test/?jsessionid=1;topic=2",
		"/x;v=1;jsessionid=A/y;fbclid?z": "http://a.test/x;v=1/y;fbclid?z",
		"/x/..;jsessionid=A/y":           "http://a.test/x/..;jsessionid=A/y",
	} {
		if got, err := base.Resolve(href); got != want || err != nil {
			t.Errorf("Resolve(%q) = %q, %v; want %q", href, got, err, want)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	base := testNormalizer().Base("http://a.test/", "")
	long := strings.Repeat("x", MaxLength)
	for href, want := range map[string]error{
		"mailto:me@a.test":               ErrScheme,
		"\x01JavaScript:go()":            ErrScheme,
		"java\nscript:go()":              ErrScheme,
		"git+ssh://a.test/":              ErrScheme,
		"data:," + long:                  ErrScheme,
		"https://":                       ErrMalformed,
		"http://[bad":                    ErrMalformed,
		"http://a.test:65536/":           ErrMalformed,
		"http://{{host}}/":               ErrMalformed,
		"http://a..test/":                ErrMalformed,
		"http://" + long[:300]:           ErrMalformed,
		long:                             ErrTooLong,
		strings.Repeat("é", MaxLength/4): ErrTooLong,
		"#" + long:                       nil,
	} {
		if _, err := base.Resolve(href); !errors.Is(err, want) {
			t.Errorf("Resolve(%.40q): %v, want %v", href, err, want)
		}
	}
	if u, err := testNormalizer().Parse("/relative"); !errors.Is(err, ErrMalformed) {
		t.Errorf("Parse of a relative URL = %q, %v", u, err)
	}
}

func TestBaseElement(t *testing.T) {
	for baseHref, want := range map[string]string{
		"":                "http://a.test/d/x",
		"sub/":            "http://a.test/d/sub/x",
		"//b.test/e/f?g/": "http://b.test/e/x",
		"javascript:":     "http://a.test/d/x",
		"http://[":        "http://a.test/d/x",
	} {
		if got, _ := testNormalizer().Base("http://a.test/d/p", baseHref).Resolve("x"); got != want {
			t.Errorf("under <base href=%q>, x is %q, want %q", baseHref, got, want)
		}
	}
}

func TestNetHTTPSendsEveryByteUnchanged(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Asked-For", r.RequestURI)
	}))
	defer server.Close()
	for c := range 256 {
		char := string([]byte{byte(c)})
		u, err := testNormalizer().Parse(server.URL + "/a%2Fb" + char + "z?q" + char + "z")
		if err != nil {
			t.Fatalf("byte %#x: %v", c, err)
		}
		response, err := server.Client().Get(u)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if got := response.Header.Get("Asked-For"); got != RequestURI(u) {
			t.Errorf("%s was sent as %s", u, got)
		}
	}
}

// checkLink asserts what holds for every link, and reports whether it took the fast path.
func checkLink(t *testing.T, n *Normalizer, page, href string) (plain bool) {
	t.Helper()
	base := n.Base(page, "")
	fast, plain := base.resolvePlain(trimLink(href))
	slow, slowErr := base.resolveAny(href)
	if plain && fast != slow {
		t.Fatalf("%q on %q: the fast path gives %q, the parser %q, %v", href, page, fast, slow, slowErr)
	}
	u, err := base.Resolve(href)
	if (err == nil) != (slowErr == nil) && !errors.Is(err, ErrTooLong) {
		t.Fatalf("%q on %q: error %v, but the parser's is %v", href, page, err, slowErr)
	}
	if err != nil {
		return plain
	}
	if again, err := n.Parse(u); again != u {
		t.Fatalf("%q on %q gives %q, and then %q, %v", href, page, u, again, err)
	}
	parsed, err := url.Parse(u)
	if err != nil || parsed.String() != u || parsed.Hostname() != Host(u) || parsed.RequestURI() != RequestURI(u) {
		t.Fatalf("net/url reads %q as %v, %v", u, parsed, err)
	}
	Trap(u) // must not panic
	return plain
}

func TestRandomLinks(t *testing.T) {
	starts := []string{"", "", "", "/", "//", "../", "./", "http://", "https://a.test", "http://127.0.0.1", "http://a.test:"}
	pieces := strings.Split(`/ / / ../ ./ . .. a b.html A 0 1 80 443 0x 256 - _ ? & = # : @ ; % %2e %2F %4 | ^ \ ' " [ ] { ~ é xn-- `+
		"utm_a= ;jsessionid=1 \t \x7f \xff", " ")
	pieces = append(pieces, " ")
	pages := []string{"http://a.test/", "https://a.test:8443/d/e/f.html?q=/r", "http://[::1]//d//", ""}
	random, n := rand.New(rand.NewPCG(1, 2)), testNormalizer()
	const links = 20_000
	plain := 0
	for range links {
		href := []byte(starts[random.IntN(len(starts))])
		for range random.IntN(6) {
			href = append(href, pieces[random.IntN(len(pieces))]...)
		}
		if checkLink(t, n, pages[random.IntN(len(pages))], string(href)) {
			plain++
		}
	}
	if plain < links/10 {
		t.Errorf("only %d of %d links tried the fast path", plain, links)
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("http://a.test/d/e?q", "../x;jsessionid=1?utm_a=1&b#c")
	f.Add("https://[::1]:8/", "//www.bücher.example:443/%2e/100%|")
	f.Add("http://a.test/", "http://127.0.0.1:8080/a%20b")
	n := testNormalizer()
	f.Fuzz(func(t *testing.T, page, href string) { checkLink(t, n, page, href) })
}

func commonLinks() []string {
	return []string{"../../java/util/Map.html#put(K,V)", "index.html", "#section", "/docs/start?lang=en", "https://example.org/a/b"}
}

func TestPlainLinksAllocateOnce(t *testing.T) {
	base := testNormalizer().Base("https://example.com/api/java/lang/String.html", "")
	for _, href := range commonLinks() {
		if n := testing.AllocsPerRun(10, func() { _, _ = base.Resolve(href) }); n > 1 {
			t.Errorf("Resolve(%q) allocates %v times", href, n)
		}
	}
}

func BenchmarkResolve(b *testing.B) {
	base := testNormalizer().Base("https://example.com/api/java/lang/String.html", "")
	for _, href := range append(commonLinks(), "needs escaping.html") {
		b.Run(href, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := base.Resolve(href); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
