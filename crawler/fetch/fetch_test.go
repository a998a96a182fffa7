package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// Left to itself, colly fails every status from 203 up, follows redirects, loses a
// malformed one, gunzips by name or type, and transcodes.
func TestEveryAnswerArrivesAsSent(t *testing.T) {
	zipped := compress(t, "gzip", "inner")
	for _, c := range []struct {
		name, path  string
		status      int
		field, text string
		body        string
	}{
		{"error status", "/", 503, "Retry-After", "5", "later"},
		{"redirect", "/", 301, "Location", "/next", "moved"},
		{"malformed location", "/", 302, "Location", "http://[bad", ""},
		{"not modified with an encoding", "/", 304, "Content-Encoding", "gzip", ""},
		{"empty with an encoding", "/", 200, "Content-Encoding", "gzip", ""},
		{"missing gzip file", "/map.xml.gz", 404, "Content-Type", "text/html", "not here"},
		{"gzip file", "/map.xml.gz", 200, "Content-Type", "application/gzip", zipped},
		{"foreign charset", "/", 200, "Content-Type", "text/html; charset=windows-1251", "\xe4\xe0"},
		{"unknown charset", "/", 200, "Content-Type", "text/html; charset=none", "text"},
		{"protocol switch", "/", 101, "Connection", "Upgrade\r\nUpgrade: websocket", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			raw := fmt.Sprintf("HTTP/1.1 %d X\r\n%s: %s\r\nContent-Length: %d\r\n\r\n%s", c.status, c.field, c.text, len(c.body), c.body)
			got := mustGet(t, newFetcher(t, defaults(), Options{}), local("http://"+listen(t, reply(raw))+c.path))
			text, _, _ := strings.Cut(c.text, "\r")
			if got.status != c.status || got.header.Get(c.field) != text || got.body != c.body {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestCollyKeepsNoStateAndIgnoresItsVariables(t *testing.T) {
	t.Setenv("COLLY_USER_AGENT", "other")
	t.Setenv("COLLY_ALLOWED_DOMAINS", "nowhere.test")
	t.Setenv("COLLY_IGNORE_ROBOTSTXT", "no")
	t.Setenv("COLLY_CACHE_DIR", t.TempDir())
	requests := 0
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests++
		w.Header().Set("Set-Cookie", "k=v")
		fmt.Fprint(w, requests, " ", r.UserAgent(), r.Header.Get("Cookie"))
	})
	f := newFetcher(t, defaults(), Options{})
	for _, want := range []string{"1 testbot/1.0", "2 testbot/1.0"} {
		if got := mustGet(t, f, local(server.URL+"/")); got.body != want {
			t.Errorf("got %q, want %q", got.body, want)
		}
	}
}

func TestBodyOverCollysLimitIsWhole(t *testing.T) {
	body := make([]byte, 11<<20)
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) })
	err := newFetcher(t, defaults(), Options{}).Get(t.Context(), local(server.URL), func(r *Response) error {
		got, err := r.ReadAll(nil, 16<<20)
		if len(got) != len(body) {
			t.Errorf("got %d bytes, want %d", len(got), len(body))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestConditionsAndCookieAreSent(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header["If-None-Match"], r.Header["If-Modified-Since"], r.Header["Cookie"])
	})
	f := newFetcher(t, defaults(), Options{})
	for want, req := range map[string]Request{
		`[W/"1"] [yesterday] [a=1; b=2]`: {ETag: `W/"1"`, LastModified: "yesterday", Cookie: "a=1; b=2"},
		"[] [] []":                       {ETag: "cannot\nbe sent"},
	} {
		req.URL, req.AllowPrivate = server.URL, true
		if got := mustGet(t, f, req); got.body != want {
			t.Errorf("got %q, want %q", got.body, want)
		}
	}
}

func TestTargetIsSentByteForByte(t *testing.T) {
	direct := newFetcher(t, defaults(), inMemory(echoTarget))
	settings := defaults()
	settings.Proxy = "http://proxy.test:3128"
	proxied := newFetcher(t, settings, inMemory(echoTarget))
	const origin = "http://site.test"
	for _, target := range []string{
		"/", "/a%2Fb%7Cc", "/a%2Fb|c", "/a%2fb^", "//x", "//x//y?z", "/100%-off", "/100%25-off", "/%", "/s?a=1;b=2", "/w?", "/w??",
		"/a%20b", "/c%23/5%25", "/q?a=%zz&b='|{}'", "/%7Eme/~me", "/a:b@c!$&'()*+,;=[]", "/%FF%00",
	} {
		if got := mustGet(t, direct, Request{URL: origin + target}); got.body != target {
			t.Errorf("sent %s as %s", target, got.body)
		}
		if got := mustGet(t, proxied, Request{URL: origin + target}); got.body != origin+target {
			t.Errorf("sent %s to a proxy as %s", target, got.body)
		}
	}
	for url, want := range map[string]string{
		origin: "/", origin + "?q": "/?q", origin + "/p#part": "/p", origin + "/a b?c d": "/a%20b?c%20d", origin + "//x%-": origin + "//x%-",
	} {
		if got := mustGet(t, direct, Request{URL: url}); got.body != want {
			t.Errorf("sent %s as %s, want %s", url, got.body, want)
		}
	}
}

func TestFailuresBeforeAnAnswer(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	for _, c := range []struct {
		name, raw string
		kind      Kind
		reason    string
	}{
		{"silence", "", Unreachable, "closed without an answer"},
		{"half the headers", ok + "A: b\r\n", Unreachable, "closed without an answer"},
		{"another protocol", "SSH-2.0-server\r\n", Rejected, "not valid HTTP"},
		{"bad header", ok + "no colon\r\n\r\n", Rejected, "not valid HTTP"},
		{"bad length", ok + "Content-Length: many\r\n\r\n", Rejected, "not valid HTTP"},
		{"huge header", ok + "A: " + strings.Repeat("x", maxHeaderBytes) + "\r\n\r\n", Rejected, "over 256 KiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := get(t.Context(), newFetcher(t, defaults(), inMemory(reply(c.raw))), Request{URL: "http://site.test/"})
			wantError(t, err, c.kind, c.reason)
		})
	}
}

func TestRefusedAndResetConnections(t *testing.T) {
	f := newFetcher(t, defaults(), Options{})
	gone := serve(t, nil)
	gone.Close()
	_, err := get(t.Context(), f, local(gone.URL))
	wantError(t, err, Unreachable, "refused")

	_, err = get(t.Context(), f, local("http://"+listen(t, func(conn net.Conn) {
		readHead(conn)
		_ = conn.(*net.TCPConn).SetLinger(0)
	})))
	wantError(t, err, Unreachable, "reset")
}

func TestBadURLs(t *testing.T) {
	f := newFetcher(t, defaults(), inMemory(echoTarget))
	for _, url := range []string{"", "http://[bad", "ftp://site.test/", "/relative"} {
		_, err := get(t.Context(), f, Request{URL: url})
		wantError(t, err, Rejected, "not a valid http or https URL")
	}
}

func TestConsumesErrorIsReturned(t *testing.T) {
	mine := errors.New("mine")
	err := newFetcher(t, defaults(), inMemory(echoTarget)).Get(t.Context(), Request{URL: "http://site.test/"}, func(*Response) error { return mine })
	if !errors.Is(err, mine) {
		t.Errorf("got %v", err)
	}
}

func stall(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }

func drip(conn net.Conn) {
	reply("HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n")(conn)
	// It writes until the client hangs up, and leaves no sleeper behind.
	for {
		_ = conn.SetReadDeadline(time.Now().Add(time.Second))
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
		_, _ = io.WriteString(conn, "x")
	}
}

// synctest also fails these tests if a goroutine outlives Close.
func TestTimeoutCoversTheWholeRequest(t *testing.T) {
	neverConnects := Options{Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}}
	for _, c := range []struct {
		name, url string
		opts      Options
		kind      Kind
	}{
		{"connection", "http://site.test/", neverConnects, Unreachable},
		{"handshake", "https://site.test/", inMemory(stall), Unreachable},
		{"headers", "http://site.test/", inMemory(stall), Unreachable},
		{"body", "http://site.test/", inMemory(drip), Interrupted},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				_, err := get(t.Context(), newFetcher(t, defaults(), c.opts), Request{URL: c.url})
				wantError(t, err, c.kind, "fetch.timeout")
				if took := time.Since(start); took != defaults().Timeout {
					t.Errorf("took %v", took)
				}
			})
		})
	}
}

// A colly collector has one context for all of its requests.
func TestCancellingEndsOnlyItsOwnRequest(t *testing.T) {
	for name, handle := range map[string]func(net.Conn){"headers": stall, "body": drip} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newFetcher(t, defaults(), inMemory(handle))
				start := time.Now()
				var requests sync.WaitGroup
				for _, patience := range []time.Duration{time.Second, 5 * time.Second} {
					requests.Go(func() {
						ctx, cancel := context.WithCancel(t.Context())
						time.AfterFunc(patience, cancel)
						if _, err := get(ctx, f, Request{URL: "http://site.test/"}); !errors.Is(err, context.Canceled) || time.Since(start) != patience {
							t.Errorf("got %v after %v, want cancellation after %v", err, time.Since(start), patience)
						}
					})
				}
				requests.Wait()
			})
		})
	}
}

func TestCloseEndsIdleConnections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := false
		f := newFetcher(t, defaults(), inMemory(func(conn net.Conn) {
			reply("HTTP/1.1 204 No Content\r\n\r\n")(conn)
			stall(conn)
			ended = true
		}))
		mustGet(t, f, Request{URL: "http://site.test/"})
		f.Close()
		synctest.Wait()
		if !ended {
			t.Error("the connection is still open")
		}
	})
}

func BenchmarkGet(b *testing.B) {
	page := strings.Repeat("<p>Some words of a page.</p>\n", 1000)
	for _, coding := range []string{"identity", "gzip", "br", "zstd"} {
		b.Run(coding, func(b *testing.B) {
			body := []byte(compress(b, coding, page))
			server := serve(b, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				w.Header().Set("Content-Encoding", coding)
				w.Header().Set("Content-Length", strconv.Itoa(len(body)))
				_, _ = w.Write(body)
			})
			f := newFetcher(b, defaults(), Options{})
			req := local(server.URL + "/manual/en/mod/core.html")
			var buf []byte
			b.SetBytes(int64(len(page)))
			b.ReportAllocs()
			for b.Loop() {
				if err := f.Get(b.Context(), req, func(r *Response) (err error) {
					buf, err = r.ReadAll(buf, testLimit)
					return err
				}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
