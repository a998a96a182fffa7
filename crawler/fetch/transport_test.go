package fetch

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

// serveTLS speaks HTTP/2 as 127.0.0.1 and *.example.com. It returns settings that trust it.
func serveTLS(t *testing.T, handler http.HandlerFunc) (*httptest.Server, config.Fetch) {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2 = true
	server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	server.StartTLS()
	t.Cleanup(server.Close)
	settings := defaults()
	settings.CAFile = writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	return server, settings
}

func writeFile(t *testing.T, data []byte) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "ca")
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func echoProtocol(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, " ", r.RequestURI) }

func TestHTTP2WithAPrivateCA(t *testing.T) {
	server, settings := serveTLS(t, echoProtocol)
	text, err := os.ReadFile(settings.CAFile)
	if err != nil {
		t.Fatal(err)
	}
	fromNotepad := "\uFEFF" + strings.ReplaceAll(string(text), "\n", "\r\n")
	for _, file := range [][]byte{text, []byte(fromNotepad), server.Certificate().Raw} {
		settings.CAFile = writeFile(t, file)
		f := newFetcher(t, settings, Options{})
		for _, target := range []string{"/", "/a%2Fb|c?", "//a%2Fb|c"} {
			if got := mustGet(t, f, local(server.URL+target)); got.body != "HTTP/2.0 "+target {
				t.Errorf("%s: got %q", target, got.body)
			}
		}
	}
}

func TestHTTP2Failures(t *testing.T) {
	server, settings := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/cut":
			fmt.Fprint(w, "half")
			w.(http.Flusher).Flush()
		case "/headers":
			for i := range 300 {
				w.Header().Set(fmt.Sprint("X-", i), strings.Repeat("x", 1000))
			}
			return
		}
		panic(http.ErrAbortHandler)
	})
	f := newFetcher(t, settings, Options{})
	_, err := get(t.Context(), f, local(server.URL+"/cut"))
	wantError(t, err, Interrupted, "cut short")
	_, err = get(t.Context(), f, local(server.URL+"/abort"))
	wantError(t, err, Unreachable, "connection failed")
	_, err = get(t.Context(), f, local(server.URL+"/headers"))
	wantError(t, err, Rejected, "")
}

func TestTLSFailures(t *testing.T) {
	server, trusting := serveTLS(t, echoProtocol)
	_, err := get(t.Context(), newFetcher(t, defaults(), Options{}), local(server.URL))
	wantError(t, err, Unreachable, "fetch.ca_file")

	_, err = get(t.Context(), newFetcher(t, trusting, virtualHosts(server)), Request{URL: "https://other.test/"})
	wantError(t, err, Unreachable, "another host name")

	_, err = get(t.Context(), newFetcher(t, trusting, virtualHosts(serve(t, echoProtocol))), Request{URL: "https://example.com/"})
	wantError(t, err, Unreachable, "does not speak TLS")

	ancient := httptest.NewUnstartedServer(nil)
	ancient.TLS = &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS10}
	ancient.StartTLS()
	defer ancient.Close()
	_, err = get(t.Context(), newFetcher(t, trusting, Options{}), local(ancient.URL))
	wantError(t, err, Unreachable, "handshake failed")
}

// colly's own client would keep two connections, and none with a proxy.
func TestEveryConnectionToAHostIsKept(t *testing.T) {
	const perHost = 6
	for _, proxied := range []bool{false, true} {
		var connections atomic.Int32
		var arrived sync.WaitGroup
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			arrived.Done()
			arrived.Wait()
			echoProtocol(w, r)
		}))
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				connections.Add(1)
			}
		}
		server.Start()
		t.Cleanup(server.Close)
		settings := defaults()
		settings.Concurrency, settings.PerHost = perHost, perHost
		if proxied {
			settings.Proxy = server.URL
		}
		f := newFetcher(t, settings, Options{})
		for range 3 {
			arrived.Add(perHost)
			var requests sync.WaitGroup
			for range perHost {
				requests.Go(func() {
					if _, err := get(t.Context(), f, local(server.URL)); err != nil {
						t.Error(err)
					}
				})
			}
			requests.Wait()
		}
		if n := connections.Load(); n != perHost {
			t.Errorf("proxied %t: %d connections, want %d", proxied, n, perHost)
		}
	}
}

func TestConnectionsAreBoundedOverManyHosts(t *testing.T) {
	secure, settings := serveTLS(t, echoProtocol)
	settings.Concurrency = 1
	for scheme, server := range map[string]*httptest.Server{"https": secure, "http": serve(t, echoProtocol)} {
		f := newFetcher(t, settings, virtualHosts(server))
		for i := range 2 * f.transport.maxOpen {
			mustGet(t, f, Request{URL: fmt.Sprintf("%s://host%d.example.com/", scheme, i)})
			if open := f.transport.dialer.open.Load(); open > f.transport.maxOpen+1 {
				t.Fatalf("%s: %d connections are open", scheme, open)
			}
		}
	}
}
