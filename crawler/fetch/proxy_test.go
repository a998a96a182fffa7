package fetch

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

// pipeTo joins conn to one of the tests' own servers, whatever the client asked for.
func pipeTo(conn net.Conn, addr string) {
	upstream, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	go func() {
		defer upstream.Close()
		_, _ = io.Copy(upstream, conn)
	}()
	_, _ = io.Copy(conn, upstream)
}

func TestProxyPasswordComesFromAVariable(t *testing.T) {
	const password = "p@ss:w/rd #1"
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+basicCredentials("me@work", password) {
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
		w.Header().Set("X-Echo", r.Header.Get("Proxy-Authorization"))
		fmt.Fprint(w, r.RequestURI)
	})
	opts := Options{LookupEnv: environment(map[string]string{"NAME": "me@work", "PASSWORD": password})}
	for _, user := range []string{"${NAME}", "me%40work"} {
		settings := defaults()
		settings.Proxy = "http://" + user + ":${PASSWORD}@" + proxy.Listener.Addr().String()
		got := mustGet(t, newFetcher(t, settings, opts), Request{URL: "http://site.test/page"})
		if got.status != http.StatusOK || got.body != "http://site.test/page" || got.header.Get("X-Echo") != "" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestHTTPSThroughATunnel(t *testing.T) {
	server, settings := serveTLS(t, echoProtocol)
	settings.Proxy = listen(t, func(conn net.Conn) {
		if readHead(conn) != "CONNECT example.com:443 HTTP/1.1" {
			_, _ = io.WriteString(conn, "HTTP/1.1 407 whatever it likes\r\n\r\n")
			return
		}
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		pipeTo(conn, server.Listener.Addr().String())
	})
	f := newFetcher(t, settings, Options{})
	if got := mustGet(t, f, Request{URL: "https://example.com/a%2Fb|c"}); got.body != "HTTP/2.0 /a%2Fb|c" {
		t.Errorf("got %q", got.body)
	}
	_, err := get(t.Context(), f, Request{URL: "https://other.test/"})
	wantError(t, err, Unreachable, "the proxy answered 407 Proxy Authentication Required")
}

func TestHTTPSProxyThatOffersHTTP2(t *testing.T) {
	proxy, settings := serveTLS(t, echoProtocol)
	settings.Proxy = proxy.URL
	if got := mustGet(t, newFetcher(t, settings, Options{}), Request{URL: "http://site.test/page"}); got.body != "HTTP/1.1 http://site.test/page" {
		t.Errorf("got %q", got.body)
	}
	settings.CAFile = ""
	_, err := get(t.Context(), newFetcher(t, settings, Options{}), Request{URL: "http://site.test/"})
	wantError(t, err, Unreachable, "proxy: the TLS certificate")
}

// socksProxy lets in the user "me" with the password "right", to site.test alone (RFC 1928 and 1929).
func socksProxy(conn net.Conn) {
	for _, step := range []struct{ expect, answer, refusal string }{
		{"\x05\x02\x00\x02", "\x05\x02", "\x05\xff"},
		{"\x01\x02me\x05right", "\x01\x00", "\x01\x01"},
		{"\x05\x01\x00\x03\x09site.test\x00\x50", "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00", "\x05\x04"},
	} {
		got := make([]byte, len(step.expect))
		if _, err := io.ReadFull(conn, got); err != nil || string(got) != step.expect {
			_, _ = io.WriteString(conn, step.refusal)
			return
		}
		_, _ = io.WriteString(conn, step.answer)
	}
	echoTarget(conn)
}

func TestSOCKSProxy(t *testing.T) {
	settings := defaults()
	settings.Proxy = "socks5://me:${PASSWORD}@" + listen(t, socksProxy)
	with := func(password string) *Fetcher {
		return newFetcher(t, settings, Options{LookupEnv: environment(map[string]string{"PASSWORD": password})})
	}
	if got := mustGet(t, with("right"), Request{URL: "http://site.test/100%-off"}); got.body != "/100%-off" {
		t.Errorf("got %q", got.body)
	}
	_, err := get(t.Context(), with("wrong"), Request{URL: "http://site.test/"})
	wantError(t, err, Unreachable, "proxy: the user or password was refused")
}

func TestDeadProxyIsNamed(t *testing.T) {
	gone := serve(t, nil)
	gone.Close()
	settings := defaults()
	settings.Proxy = gone.URL
	_, err := get(t.Context(), newFetcher(t, settings, Options{}), Request{URL: "http://site.test/"})
	wantError(t, err, Unreachable, "proxy: the connection was refused")
}

func TestProxyVariables(t *testing.T) {
	for _, variable := range []string{"HTTP_PROXY", "http_proxy", "ALL_PROXY"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "proxy.test:3128")
			t.Setenv("no_proxy", ".direct.test")
			f := newFetcher(t, defaults(), inMemory(echoTarget))
			for url, want := range map[string]string{"http://site.test/": "http://site.test/", "http://www.direct.test/": "/"} {
				if got := mustGet(t, f, Request{URL: url}); got.body != want {
					t.Errorf("%s was sent as %s", url, got.body)
				}
			}
		})
	}
}

func TestMalformedProxyVariableIsNotIgnored(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://me:hunter2@[broken")
	if _, err := New(defaults(), Options{}); err == nil || !strings.Contains(err.Error(), "HTTPS_PROXY") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
