package inspector

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func TestAccessFollowsTheAddress(t *testing.T) {
	for address, loopback := range map[string]bool{"127.0.0.1": true, "::1": true, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		made, again := AccessFor(netip.MustParseAddr(address), ""), AccessFor(netip.MustParseAddr(address), "")
		if made.LoopbackOnly != loopback || (made.Token == "") != loopback || !loopback && made.Token == again.Token {
			t.Errorf("on %s, access is %+v and then %+v", address, made, again)
		}
		if given := AccessFor(netip.MustParseAddr(address), "mine"); given.Token != "mine" {
			t.Errorf("on %s, a given token became %q", address, given.Token)
		}
	}
}

func (shared sample) testLoopbackRefusesOtherHostNames(t *testing.T) {
	handler := inspect(t, shared.crawl.Setup.Database, Access{LoopbackOnly: true})
	for host, want := range map[string]int{
		"127.0.0.1:8437": 200, "[::1]:8437": 200, "LOCALHOST": 200, "localhost.:80": 200,
		"other.test": 403, "localhost.other.test": 403, "127.0.0.1.other.test:8437": 403, "192.0.2.1": 403, "": 403,
	} {
		for _, target := range []string{"/pages", "/static/style.css"} {
			request := get(target)
			request.Host = host
			if got := send(handler, request).Code; got != want {
				t.Errorf("%s for the host %q has status %d, want %d", target, host, got, want)
			}
		}
	}
}

func (shared sample) testToken(t *testing.T) {
	c := shared.crawl
	handler := inspect(t, c.Setup.Database, Access{Token: "secret"})
	with := func(target, header, value string) *http.Request {
		request := get(target)
		request.Header.Set(header, value)
		return request
	}

	for _, target := range append(sampleScreens(), "/metrics", "/csv/pages", "/nowhere", "/?token=wrong", "/?token=") {
		for _, request := range []*http.Request{get(target), with(target, "Authorization", "Bearer wrong")} {
			answer := send(handler, request)
			if body := answer.Body.String(); answer.Code != http.StatusUnauthorized || strings.Contains(body, "crawl.db") || c.Local(body) != body {
				t.Errorf("%s without the token has status %d:\n%s", target, answer.Code, body)
			}
		}
	}

	entry := send(handler, with("/pages?state=ok&token=secret", "Accept", "text/html"))
	if to := entry.Header().Get("Location"); to != "/pages?state=ok" {
		t.Errorf("a browser with the token is sent to %q", to)
	}
	cookie, err := http.ParseSetCookie(entry.Header().Get("Set-Cookie"))
	expect.NoError(t, err)
	if !cookie.HttpOnly || strings.Contains(cookie.Value, "secret") {
		t.Errorf("the cookie is %s", cookie)
	}
	for name, test := range map[string]struct {
		request *http.Request
		want    int
	}{
		"the cookie":      {with("/pages", "Cookie", cookie.Name+"="+cookie.Value), 200},
		"a wrong cookie":  {with("/pages", "Cookie", cookie.Name+"=wrong"), 401},
		"a bearer token":  {with("/pages", "Authorization", "Bearer secret"), 200},
		"the query":       {get("/pages?token=secret"), 200},
		"the style sheet": {get("/static/style.css"), 200},
	} {
		if got := send(handler, test.request).Code; got != test.want {
			t.Errorf("%s gives status %d, want %d", name, got, test.want)
		}
	}
}

func (shared sample) testAWrongTokenIsSaidAndAPastedOneTaken(t *testing.T) {
	handler := inspect(t, shared.crawl.Setup.Database, Access{Token: "secret"})
	follow := func(target string) string {
		request := get(target)
		request.Header.Set("Accept", "text/html")
		return send(handler, request).Header().Get("Location")
	}
	contains(t, "the form after a wrong link", open(t, handler, follow("/?token=secre"), http.StatusUnauthorized).Text(), "That token is wrong")
	lacks(t, "the form at first", open(t, handler, "/", http.StatusUnauthorized).Text(), "wrong")
	expect.Equal(t, "where a pasted token leads", follow("/pages?wrong-token=&token=+secret%20%0A"), "/pages")
}

func (shared sample) testEveryAnswerForbidsScriptsAndFrames(t *testing.T) {
	database := shared.crawl.Setup.Database
	for _, access := range []Access{{}, {Token: "secret"}, {LoopbackOnly: true}} {
		handler := inspect(t, database, access)
		for _, target := range []string{"/", "/pages", "/metrics", "/nowhere", "/static/icon.svg"} {
			header := load(handler, target).Header()
			policy := header.Get("Content-Security-Policy")
			contains(t, "the policy of "+target, policy, "default-src 'none'", "frame-ancestors 'none'")
			if strings.Contains(policy, "script-src") || strings.Contains(policy, "unsafe") || header.Get("X-Content-Type-Options") != "nosniff" {
				t.Errorf("%s has the headers %v", target, header)
			}
		}
	}
}
