package fetch

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhichAddressesArePrivate(t *testing.T) {
	for _, text := range []string{
		"127.0.0.1", "127.9.9.9", "0.0.0.0", "0.1.2.3", "10.0.0.1", "172.16.0.1", "172.31.255.255", "192.168.1.1", "169.254.1.1",
		"100.64.0.1", "100.127.255.255", "192.0.0.8", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255",
		"::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fd12::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1",
		"::ffff:0:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1",
	} {
		if !isPrivate(netip.MustParseAddr(text)) {
			t.Errorf("%s should be private", text)
		}
	}
	for _, text := range []string{"203.0.113.1", "172.32.0.1", "100.128.0.1", "2001:db8::1", "::ffff:203.0.113.1", "64:ff9b::203.0.113.1"} {
		if isPrivate(netip.MustParseAddr(text)) {
			t.Errorf("%s should be public", text)
		}
	}
}

// fakeNetwork gives the same addresses for every name, and records what is dialled. Nothing leaves memory.
type fakeNetwork struct {
	addresses []string
	trouble   map[string]func(context.Context) error

	mu      sync.Mutex
	lookups int
	dialled []string
}

func (n *fakeNetwork) options() Options {
	connect := inMemory(func(conn net.Conn) {
		for readHead(conn) != "" {
			_, _ = conn.Write([]byte("HTTP/1.1 204 No Content\r\n\r\n"))
		}
	}).Dial
	return Options{
		Resolver: func(context.Context, string) (found []netip.Addr, _ error) {
			n.lookups++
			for _, text := range n.addresses {
				found = append(found, netip.MustParseAddr(text))
			}
			return found, nil
		},
		Dial: func(ctx context.Context, network, addr string) (net.Conn, error) {
			n.mu.Lock()
			n.dialled = append(n.dialled, addr)
			n.mu.Unlock()
			if fail := n.trouble[addr]; fail != nil {
				return nil, fail(ctx)
			}
			return connect(ctx, network, addr)
		},
	}
}

func (n *fakeNetwork) wantDialled(t *testing.T, want ...string) {
	t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Equal(n.dialled, want) {
		t.Errorf("dialled %v, want %v", n.dialled, want)
	}
}

func TestPrivateHostsAreNeverDialled(t *testing.T) {
	for _, proxy := range []string{"", "http://proxy.test:3128"} {
		network := &fakeNetwork{addresses: []string{"203.0.113.1"}}
		settings := defaults()
		settings.Proxy = proxy
		f := newFetcher(t, settings, network.options())
		for _, host := range []string{"10.0.0.1", "[::1]:8080", "[::ffff:7f00:1]", "2130706433", "0x7f.1", "localhost", "LOCALHOST.", "app.localhost"} {
			_, err := get(t.Context(), f, Request{URL: "http://" + host + "/"})
			wantError(t, err, Private, "fetch.allow_private")
		}
		network.wantDialled(t)
	}
}

func TestOnlyCheckedAddressesAreDialled(t *testing.T) {
	network := &fakeNetwork{addresses: []string{"10.0.0.1", "203.0.113.1"}}
	mustGet(t, newFetcher(t, defaults(), network.options()), Request{URL: "http://site.test/"})
	network.wantDialled(t, "203.0.113.1:80")
	if network.lookups != 1 {
		t.Errorf("%d lookups: a second could give another address", network.lookups)
	}
}

func TestPooledConnectionDoesNotBypassTheGuard(t *testing.T) {
	network := &fakeNetwork{addresses: []string{"10.0.0.1"}}
	f := newFetcher(t, defaults(), network.options())
	mustGet(t, f, Request{URL: "http://site.test/", AllowPrivate: true})
	_, err := get(t.Context(), f, Request{URL: "http://site.test/"})
	wantError(t, err, Private, "10.0.0.1 is a private address")
	mustGet(t, f, Request{URL: "http://site.test/", AllowPrivate: true})
	network.wantDialled(t, "10.0.0.1:80")
}

func TestProxyMayBePrivate(t *testing.T) {
	network := &fakeNetwork{addresses: []string{"10.0.0.1"}}
	settings := defaults()
	settings.Proxy = "proxy.test:3128"
	f := newFetcher(t, settings, network.options())
	mustGet(t, f, Request{URL: "http://site.test/"})
	network.wantDialled(t, "10.0.0.1:3128")
}

func TestDeadAddressesArePassedOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakeNetwork{
			addresses: []string{"2001:db8::1", "2001:db8::2", "203.0.113.1"},
			trouble: map[string]func(context.Context) error{
				"[2001:db8::1]:80": func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
				"203.0.113.1:80":   func(context.Context) error { return syscall.ECONNREFUSED },
			},
		}
		start := time.Now()
		mustGet(t, newFetcher(t, defaults(), network.options()), Request{URL: "http://site.test/"})
		network.wantDialled(t, "[2001:db8::1]:80", "203.0.113.1:80", "[2001:db8::2]:80")
		if took := time.Since(start); took != headStart {
			t.Errorf("took %v", took)
		}
	})
}

func TestFailedLookups(t *testing.T) {
	for reason, failure := range map[string]error{"no such host": &net.DNSError{IsNotFound: true}, "lookup failed": errors.New("no server")} {
		opts := inMemory(echoTarget)
		opts.Resolver = func(context.Context, string) ([]netip.Addr, error) { return nil, failure }
		_, err := get(t.Context(), newFetcher(t, defaults(), opts), Request{URL: "http://site.test/"})
		wantError(t, err, Unreachable, reason)
	}
}
