package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// compress applies the codings in order. "raw" is deflate without its zlib wrapper.
func compress(tb testing.TB, codings, text string) string {
	tb.Helper()
	for coding := range strings.SplitSeq(codings, ", ") {
		var out bytes.Buffer
		var w io.WriteCloser
		switch coding {
		case "gzip":
			w = gzip.NewWriter(&out)
		case "deflate":
			w = zlib.NewWriter(&out)
		case "raw":
			w, _ = flate.NewWriter(&out, flate.BestSpeed)
		case "br":
			w = brotli.NewWriterLevel(&out, brotli.BestSpeed)
		case "zstd":
			w, _ = zstd.NewWriter(&out, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
		default:
			continue
		}
		if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
			tb.Fatalf("cannot compress with %s", coding)
		}
		text = out.String()
	}
	return text
}

// encodedSite answers with whatever body it was last given, over one Fetcher, so that decoders are reused.
type encodedSite struct {
	fetcher *Fetcher
	replies chan string
}

func newEncodedSite(tb testing.TB) encodedSite {
	tb.Helper()
	replies := make(chan string, 1)
	return encodedSite{newFetcher(tb, defaults(), inMemory(func(conn net.Conn) { reply(<-replies)(conn) })), replies}
}

func (s encodedSite) get(t *testing.T, codings, body string) (string, error) {
	t.Helper()
	s.replies <- "HTTP/1.1 200 OK\r\nContent-Encoding: " + strings.ReplaceAll(codings, "raw", "deflate") + "\r\n\r\n" + body
	got, err := get(t.Context(), s.fetcher, Request{URL: "http://site.test/"})
	return got.body, err
}

func numbers(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, i*i)
	}
	return text.String()
}

func TestContentEncodings(t *testing.T) {
	site, text := newEncodedSite(t), numbers(10_000)
	for _, codings := range []string{"gzip", "deflate", "raw", "br", "zstd", "gzip, gzip", "zstd, identity, br, raw", "UTF-8", "none"} {
		body := compress(t, codings, text)
		for _, header := range []string{codings, strings.Replace(codings, "gzip", "X-GZIP", 1)} {
			if got, err := site.get(t, header, body); got != text || err != nil {
				t.Errorf("%s: got %d bytes and %v", header, len(got), err)
			}
		}
	}
}

// Without a length, only the decoder can notice.
func TestCompressedBodyCutAnywhereIsAnError(t *testing.T) {
	site := newEncodedSite(t)
	for _, codings := range []string{"gzip", "deflate", "raw", "br", "zstd", "br, gzip"} {
		text := numbers(20)
		body := compress(t, codings, text)
		for end := 1; end < len(body); end++ {
			got, err := site.get(t, codings, body[:end])
			if failure, ok := errors.AsType[*Error](err); !ok || failure.Kind != Interrupted {
				t.Errorf("%s cut to %d of %d bytes: got %d bytes and %v", codings, end, len(body), len(got), err)
			}
		}
		if got, err := site.get(t, codings, body); got != text || err != nil {
			t.Errorf("%s after failures: got %q and %v", codings, got, err)
		}
	}
}

func TestBadEncodings(t *testing.T) {
	site := newEncodedSite(t)
	for codings, reason := range map[string]string{
		"gzip": "not valid", "deflate": "not valid", "zstd": "not valid", "compress": "unknown", "gzip,gzip,gzip,gzip,gzip": "more than 4",
	} {
		_, err := site.get(t, codings, "plain text that was never compressed")
		wantError(t, err, Rejected, reason)
	}
}

func TestCutBodyStaysAnError(t *testing.T) {
	for _, rest := range []string{"Content-Length: 99\r\n\r\nhalf", "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"} {
		f := newFetcher(t, defaults(), inMemory(reply("HTTP/1.1 200 OK\r\n"+rest)))
		err := f.Get(t.Context(), Request{URL: "http://site.test/"}, func(r *Response) error {
			_, _ = r.Body.Peek(4096) // bufio forgets an error that it has reported
			_, err := r.ReadAll(nil, testLimit)
			return err
		})
		wantError(t, err, Interrupted, "cut short")
	}
}

func TestLimitIsExact(t *testing.T) {
	site := newEncodedSite(t)
	for _, codings := range []string{"identity", "gzip", "br", "zstd"} {
		if got, err := site.get(t, codings, compress(t, codings, strings.Repeat("x", testLimit))); len(got) != testLimit || err != nil {
			t.Errorf("%s at the limit: got %d bytes and %v", codings, len(got), err)
		}
		_, err := site.get(t, codings, compress(t, codings, strings.Repeat("x", testLimit+1)))
		wantError(t, err, Rejected, "over 1 MiB (fetch.max_body)")
	}
}

func TestDeclaredLengthIsRefusedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		f := newFetcher(t, defaults(), inMemory(func(conn net.Conn) {
			reply("HTTP/1.1 200 OK\r\nContent-Length: 1000000000\r\n\r\n")(conn)
			stall(conn)
		}))
		_, err := get(t.Context(), f, Request{URL: "http://site.test/"})
		wantError(t, err, Rejected, "fetch.max_body")
		if took := time.Since(start); took != 0 {
			t.Errorf("took %v", took)
		}
	})
}

func TestReadAllReusesTheBuffer(t *testing.T) {
	buf := []byte("an earlier and longer body")
	err := newFetcher(t, defaults(), inMemory(echoTarget)).Get(t.Context(), Request{URL: "http://site.test/new"}, func(r *Response) error {
		got, err := r.ReadAll(buf, math.MaxInt64)
		if string(got) != "/new" || &got[0] != &buf[0] {
			t.Errorf("got %q, and the buffer holds %q", got, buf)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestUnreadBodyIsNotDownloaded(t *testing.T) {
	endless := func(sent *int) func(net.Conn) {
		return func(conn net.Conn) {
			reply("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")(conn)
			for err := error(nil); err == nil; *sent += 0x1000 {
				_, err = io.WriteString(conn, "1000\r\n"+strings.Repeat("x", 0x1000)+"\r\n")
			}
		}
	}
	synctest.Test(t, func(t *testing.T) {
		start, sent := time.Now(), 0
		for _, handle := range []func(net.Conn){endless(&sent), drip} {
			if err := newFetcher(t, defaults(), inMemory(handle)).Get(t.Context(), Request{URL: "http://site.test/"}, ignore); err != nil {
				t.Error(err)
			}
		}
		synctest.Wait()
		if took := time.Since(start); sent > 2*maxDrainBytes || took > maxDrainTime {
			t.Errorf("%d bytes were sent, and it took %v", sent, took)
		}
	})
}

func ignore(*Response) error { return nil }

func TestShortUnreadBodyKeepsItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connections := 0
		f := newFetcher(t, defaults(), inMemory(func(conn net.Conn) {
			connections++
			for readHead(conn) != "" {
				_, _ = io.WriteString(conn, "HTTP/1.1 404 Not Found\r\nContent-Length: 40000\r\n\r\n"+strings.Repeat("x", 40000))
			}
		}))
		for range 3 {
			if err := f.Get(t.Context(), Request{URL: "http://site.test/"}, ignore); err != nil {
				t.Fatal(err)
			}
		}
		if connections != 1 {
			t.Errorf("%d connections", connections)
		}
	})
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		value, date string
		want        time.Duration
		ok          bool
	}{
		{"120", "", 2 * time.Minute, true},
		{"0", "", 0, true},
		{"1.5", "", 1500 * time.Millisecond, true},
		{strings.Repeat("9", 400), "", math.MaxInt32 * time.Second, true},
		{"Mon, 05 Jan 2026 10:01:00 GMT", "", time.Minute, true},
		{"Mon, 05 Jan 2026 09:01:00 GMT", "Mon, 05 Jan 2026 09:00:00 GMT", time.Minute, true},
		{"Mon, 05 Jan 2026 09:00:00 GMT", "", 0, true},
		{"", "", 0, false},
		{"-5", "", 0, false},
		{"1.2.3", "", 0, false},
		{"soon", "", 0, false},
	} {
		r := Response{Header: http.Header{"Retry-After": {c.value}, "Date": {c.date}}}
		if got, ok := r.RetryAfter(now); got != c.want || ok != c.ok {
			t.Errorf("%q: got %v, %t", c.value, got, ok)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	for _, codings := range []string{"gzip", "deflate", "br", "zstd", "br, gzip"} {
		f.Add("Content-Encoding: " + codings + "\r\n\r\n" + compress(f, codings, numbers(9)))
	}
	f.Add("Transfer-Encoding: chunked\r\nLocation: //[\r\n\r\n1\r\nx\r\n0\r\n\r\n")
	f.Fuzz(func(t *testing.T, rest string) {
		fetcher := newFetcher(t, defaults(), inMemory(reply("HTTP/1.1 302 Found\r\n"+rest)))
		got, err := get(t.Context(), fetcher, Request{URL: "http://site.test/"})
		if _, explained := errors.AsType[*Error](err); !explained && (err != nil || got.status != http.StatusFound) {
			t.Errorf("got status %d and %v", got.status, err)
		}
	})
}
