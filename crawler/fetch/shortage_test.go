package fetch

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestAShortageOfSocketsIsWaitedOut(t *testing.T) {
	dialError := func(ip string, errno syscall.Errno) error {
		return &net.OpError{Op: "dial", Addr: &net.TCPAddr{IP: net.ParseIP(ip)}, Err: os.NewSyscallError("socket", errno)}
	}
	for name, c := range map[string]struct {
		lookup, dial error
		proxy        string
		local        bool
	}{
		"files":           {dial: dialError("192.0.2.1", syscall.EMFILE), local: true},
		"files, by proxy": {dial: dialError("192.0.2.1", syscall.ENFILE), proxy: "http://proxy.test", local: true},
		"files, for DNS":  {lookup: &net.DNSError{Err: "dial udp: socket: " + syscall.EMFILE.Error()}, local: true},
		"ports":           {dial: dialError("192.0.2.1", syscall.EADDRNOTAVAIL), local: true},
		"no IPv6":         {dial: dialError("2001:db8::1", syscall.EADDRNOTAVAIL)},
	} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			settings, working := defaults(), inMemory(echoTarget)
			settings.Proxy = c.proxy
			over := time.Now().Add(2 * settings.Timeout)
			f := newFetcher(t, settings, Options{
				Logger: slog.New(slog.NewTextHandler(&log, nil)),
				Resolver: func(context.Context, string) ([]netip.Addr, error) {
					if c.lookup != nil && time.Now().Before(over) {
						return nil, c.lookup
					}
					return []netip.Addr{netip.MustParseAddr("192.0.2.1")}, nil
				},
				Dial: func(ctx context.Context, network, addr string) (net.Conn, error) {
					if c.dial != nil && time.Now().Before(over) {
						return nil, c.dial
					}
					return working.Dial(ctx, network, addr)
				},
			})
			_, err := get(t.Context(), f, Request{URL: "http://a.test/"})
			if warnedOnce := strings.Count(log.String(), "ulimit") == 1; (err == nil) != c.local || warnedOnce != c.local {
				t.Errorf("%s: got %v, and the log %q", name, err, &log)
			}
		})
	}
}

func TestSocketsStayWithinTheLimitOnFiles(t *testing.T) {
	for _, files := range []int{48, 256, 1024, 1 << 20} {
		for _, wanted := range []int{1, 64, 10_000} {
			requests := maxRequests(files, wanted)
			if most := maxConnections(files, wanted) + filesPerRequest*requests; most > files-minReservedFiles || requests < 1 {
				t.Errorf("%d files: %d requests and up to %d sockets", files, requests, most)
			}
		}
	}
	if got := maxRequests(256, 64); got != 64 {
		t.Errorf("a limit of 256 files cuts the default concurrency to %d", got)
	}
}

func TestWaitingForMemoryDoesNotCountTowardsTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body := strings.Repeat("x", 100_000)
		f := newFetcher(t, defaults(), inMemory(reply("HTTP/1.1 200 OK\r\n\r\n"+body)))
		var reserved int64
		got := mustGet(t, f, Request{URL: "http://a.test/", Reserve: func(bytes int64) error {
			reserved += bytes
			time.Sleep(time.Hour)
			return nil
		}})
		if size := int64(len(body)); got.body != body || reserved < size || reserved > 2*size {
			t.Errorf("read %d bytes and reserved %d", len(got.body), reserved)
		}
	})
}
