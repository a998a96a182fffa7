package fetch

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

func TestWhatMayGoWhere(t *testing.T) {
	login := config.Site{
		BearerEnv: "TOKEN", HeadersEnv: map[string]string{"Cookie": "COOKIE"},
		Headers: map[string]string{"X-Key": "key", "Accept-Language": "de"},
	}
	settings := []config.Site{{Host: "public.test", Headers: map[string]string{"Accept-Language": "de"}}}
	for _, login.Host = range []string{"docs.firm.co.uk", "me.github.io", "10.0.0.1:8080"} {
		settings = append(settings, login)
	}
	all, err := newSites(settings, environment(map[string]string{"TOKEN": "token", "COOKIE": "login=1"}))
	if err != nil {
		t.Fatal(err)
	}
	const (
		everything  = "Bearer token|key|de|login=1; jar=1"
		onlyTheJar  = "|||jar=1"
		noLogin     = "||de|jar=1"
		nothingOwn  = "||de|"
		docs, plain = "https://docs.firm.co.uk/", "http://docs.firm.co.uk/"
	)
	type hosts = []string
	for _, test := range []struct {
		name     string
		request  Request
		want     string
		withheld visit.Withheld
	}{
		{"its host", Request{URL: docs}, everything, visit.NotWithheld},
		{"a sibling", Request{URL: "https://www.firm.co.uk/"}, onlyTheJar, visit.NotWithheld},
		{"a subdomain", Request{URL: "https://a.docs.firm.co.uk/"}, onlyTheJar, visit.NotWithheld},
		{"another port than it names", Request{URL: "https://10.0.0.1/"}, onlyTheJar, visit.NotWithheld},

		{"plain HTTP", Request{URL: plain}, nothingOwn, visit.WithheldInClear},
		{"plain HTTP with a seed", Request{URL: plain, PlainLoginHosts: hosts{"docs.firm.co.uk"}}, everything, visit.NotWithheld},
		{"plain HTTP with a sibling's seed", Request{URL: plain, PlainLoginHosts: hosts{"firm.co.uk"}}, nothingOwn, visit.WithheldInClear},
		{"plain HTTP without a login", Request{URL: "http://public.test/"}, noLogin, visit.NotWithheld},

		{"its own page", Request{URL: docs, Initiators: hosts{docs}}, everything, visit.NotWithheld},
		{"a page of its domain", Request{URL: docs, Initiators: hosts{"https://app.firm.co.uk"}}, everything, visit.NotWithheld},
		{"another site's page", Request{URL: docs, Initiators: hosts{"https://other.co.uk"}}, noLogin, visit.WithheldFromOtherSite},
		{"another site's frame", Request{URL: docs, Initiators: hosts{"https://ads.test", docs}}, noLogin, visit.WithheldFromOtherSite},
		{"its frame in another site", Request{URL: docs, Initiators: hosts{docs, "https://ads.test"}}, noLogin, visit.WithheldFromOtherSite},
		{"another tenant", Request{URL: "https://me.github.io/", Initiators: hosts{"https://you.github.io"}}, noLogin, visit.WithheldFromOtherSite},
		{"a like address", Request{URL: "https://10.0.0.1:8080/", Initiators: hosts{"https://11.0.0.1"}}, noLogin, visit.WithheldFromOtherSite},
		{"without credentials", Request{URL: docs, OmitCookies: true}, "Bearer token|key|de|jar=1", visit.NotWithheld},
	} {
		u, _ := url.Parse(test.request.URL)
		test.request.Cookie = "jar=1"
		h := http.Header{}
		withheld := all.find(u).disclose(test.request, h)
		got := strings.Join([]string{h.Get("Authorization"), h.Get("X-Key"), h.Get("Accept-Language"), h.Get("Cookie")}, "|")
		if got != test.want || withheld != test.withheld {
			t.Errorf("%s: got %q and %d, want %q and %d", test.name, got, withheld, test.want, test.withheld)
		}
	}
}

func TestASecretIsMaskedInAnySpellingAndAtAnyPlace(t *testing.T) {
	hidden := newSecrets("", `a+b/c&d "é=`).with(headerSecrets("Cookie", `sid=0123456789; theme=dark; signed="s%3Aabcdefgh"`))
	for _, spelling := range []string{
		`a+b/c&d "é=`, `a+b/c&amp;d &quot;é=`, `a&#43;b&#x2F;c&amp;d &#034;&#233;&#x3D;`, `a+b\/c\u0026d \"\u00E9\x3d`,
		`a%2Bb%2fc%26d+%22%C3%A9%3D`, `a%252Bb%252Fc%2526d%2520%2522é%253D`, `a+b/c&amp;amp;d "é=`,
		"0123456789", "s%3Aabcdefgh", "s:abcdefgh",
		`s</span><span class="o">:</span><span>abcdefgh`, "s:<wbr>abcdefgh", "s:<b>abcdefgh", strings.Join(strings.Split("0123456789", ""), "\x00"),
	} {
		for padding := 0; padding < 3*bufferSize; padding += 4093 {
			around := strings.Repeat(".", padding) + " dark "
			body := around + strings.Repeat(spelling+" ", 500) + around
			got, err := io.ReadAll(hidden.mask(iotest.HalfReader(strings.NewReader(body))))
			if want := strings.ReplaceAll(body, spelling, strings.Repeat("*", len(spelling))); string(got) != want || err != nil {
				t.Fatalf("%s after %d bytes: got %.80s (%v)", spelling, padding, strings.Trim(string(got), ".dark* "), err)
			}
		}
	}
}

func TestAShortSecretIsMaskedWhereItIsNoOrdinaryWord(t *testing.T) {
	const ordinary = `<a href="//acmecorp.test/test?lang=en" class="test">A test of 1234 passwords: testing, admin test</a><input type="password">`
	for _, password := range []string{"test", "1234", "a", "password", "acmecorp", "s3cr3t"} {
		login, err := newSite(config.Site{Host: "acmecorp.test", User: "admin", PasswordEnv: "PASSWORD"}, environment(map[string]string{"PASSWORD": password}))
		if err != nil {
			t.Fatal(err)
		}
		for _, echo := range []string{
			"https://admin:§@a.test/", "admin%3A§", `{"password": "§"}`, `{\"pwd\":\"§\"}`, "/in?user=admin&amp;pass=§&x", "Your password is <b>§</b>.",
			"<td>PHP_AUTH_PW</td>\n<td class=v>§</td>", "[PHP_AUTH_PW] => §", `<input name="password" value="§">`, "<Password>§</Password>",
		} {
			body := strings.Repeat(ordinary+echo+"\n", 97) // so that some lie across the ends of buffers
			got, _ := io.ReadAll(login.secrets.mask(strings.NewReader(strings.ReplaceAll(body, "§", password))))
			if string(got) != strings.ReplaceAll(body, "§", strings.Repeat("*", len(password))) {
				t.Errorf("%s in %s: got %.200s", password, echo, got)
			}
		}
	}
	if got := newSecrets("me", "s3cr3t").maskIn("Use s3cr3t.", "*"); got != "Use *." {
		t.Errorf("a password that is no word: got %s", got)
	}
}

func TestALongerWordStaysWhereverABufferEnds(t *testing.T) {
	hidden := newSecrets("", "test")
	for shift := range len("key=testing ") {
		body := strings.Repeat(" ", shift) + strings.Repeat("key=testing ", bufferSize/6)
		if got, _ := io.ReadAll(hidden.mask(strings.NewReader(body))); string(got) != body {
			t.Errorf("after %d bytes: a word is masked at %d", shift, strings.IndexByte(string(got), '*'))
		}
	}
}

func TestASecretThatHoldsAnotherIsMaskedWhole(t *testing.T) {
	all := sites{{host: "a.example.com"}: {secrets: newSecrets("", "01234567", "01234567-and-more")}}
	if got := all.secretsByDomain()["example.com"].maskIn("01234567-and-more", "*"); got != "*" {
		t.Errorf("got %s", got)
	}
}

func TestTheWordsOfACopiedSettingAreNoSecret(t *testing.T) {
	for _, test := range []struct{ login, body, want string }{
		{"sid=0123456789; theme=automatic", "automatic 0123456789 theme=automatic", "automatic ********** ***************"},
		{"a=0123456789; site=www.example.com; tz=Europe%2FBerlin", "www.example.com Europe/Berlin", "www.example.com Europe/Berlin"},
		{"sid=0123456789; after_login=%2Fv2%2Fset-up.html", "/v2/set-up.html", "/v2/set-up.html"},
		{"sid=0123456789; from=https://example.com/2025/", "https://example.com/2025/news", "https://example.com/2025/news"},
		{"session=/open/sesame; b=/48213-99173", "/open/sesame /48213-99173", "************ ************"},
		{"a=/reset/x7Kq2pZ9; b=/xKfpQwzt", "/reset/x7Kq2pZ9 /xKfpQwzt", "*************** *********"},
		{"session=automatic; theme=dark", "automatic", "*********"},
		{"sid=48213; lang=en; logged_in=1", "48213 /?sid=48213&lang=en&logged_in=1", "48213 /?sid=*****&lang=en&logged_in=1"},
		{"sid=48213; store_id=1001; author=anne", "/?store_id=1001&author=anne", "/?store_id=1001&author=anne"},
		{"sid=48213; auth=true; remember=true", `{"secret": true}`, `{"secret": true}`},
		{"door=automatic;", "automatic", "*********"},
		{"a=xKfpQwzt; b=qwhdkvnsleprutyz; c=open-sesame", "xKfpQwzt qwhdkvnsleprutyz open-sesame", "******** **************** ***********"},
	} {
		got, _ := io.ReadAll(headerSecrets("Cookie", test.login).mask(strings.NewReader(test.body)))
		if string(got) != test.want {
			t.Errorf("%s: got %s", test.login, got)
		}
	}
}

func TestAPostGetsOnlyTheTypeThatItHas(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header["Content-Type"]) })
	f := newFetcher(t, defaults(), Options{})
	for want, header := range map[string]http.Header{"[]": nil, "[text/plain]": {"Content-Type": {"text/plain"}}} {
		request := local(server.URL)
		request.Method, request.Header = http.MethodPost, header
		if got := mustGet(t, f, request).body; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
