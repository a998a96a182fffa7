package fetch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

const testLimit = 1 << 20

func TestMain(m *testing.M) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"} {
		_ = os.Unsetenv(name)
		_ = os.Unsetenv(strings.ToLower(name))
	}
	log.SetOutput(io.Discard) // the servers log the failures that tests provoke
	os.Exit(m.Run())
}

func defaults() config.Fetch {
	return config.Fetch{UserAgent: "testbot/1.0", Concurrency: 4, PerHost: 2, Timeout: 20 * time.Second}
}

func newFetcher(tb testing.TB, settings config.Fetch, opts Options) *Fetcher {
	tb.Helper()
	f, err := New(settings, opts)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(f.Close)
	return f
}

func environment(variables map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		value, ok := variables[name]
		return value, ok
	}
}

type result struct {
	status int
	header http.Header
	body   string
}

func get(ctx context.Context, f *Fetcher, req Request) (result, error) {
	var got result
	err := f.Get(ctx, req, func(r *Response) error {
		body, err := r.ReadAll(nil, testLimit)
		got = result{r.Status, r.Header, string(body)}
		return err
	})
	return got, err
}

// local asks for a URL on one of the tests' own servers.
func local(url string) Request {
	return Request{URL: url, AllowPrivate: true}
}

func mustGet(t *testing.T, f *Fetcher, req Request) result {
	t.Helper()
	got, err := get(t.Context(), f, req)
	if err != nil {
		t.Fatalf("%s: %v", req.URL, err)
	}
	return got
}

func wantError(t *testing.T, err error, kind Kind, reason string) {
	t.Helper()
	if got, ok := errors.AsType[*Error](err); !ok || got.Kind != kind || !strings.Contains(got.Reason, reason) {
		t.Errorf("got %#v, want kind %d and a reason with %q", err, kind, reason)
	}
}

func serve(tb testing.TB, handler http.HandlerFunc) *httptest.Server {
	tb.Helper()
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server
}

// listen serves each loopback connection with handle, and returns the address.
func listen(t *testing.T, handle func(net.Conn)) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// readHead reads a request and returns its first line.
func readHead(conn net.Conn) string {
	var first string
	for lines := bufio.NewScanner(conn); lines.Scan() && lines.Text() != ""; {
		if first == "" {
			first = lines.Text()
		}
	}
	return first
}

// reply answers one request with exactly these bytes.
func reply(raw string) func(net.Conn) {
	return func(conn net.Conn) {
		readHead(conn)
		_, _ = io.WriteString(conn, raw)
	}
}

// echoTarget answers with the request's target as it was on the wire.
func echoTarget(conn net.Conn) {
	target := strings.TrimSuffix(strings.TrimPrefix(readHead(conn), "GET "), " HTTP/1.1")
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"+target)
}

// inMemory makes every host lead to handle, with no network.
func inMemory(handle func(net.Conn)) Options {
	return Options{Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			defer server.Close()
			handle(server)
		}()
		return client, nil
	}}
}

// virtualHosts makes every host lead to the server.
func virtualHosts(server *httptest.Server) Options {
	return Options{Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}}
}
