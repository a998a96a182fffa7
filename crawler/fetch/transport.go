package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

const (
	maxHeaderBytes = 256 << 10
	idleTimeout    = 30 * time.Second
	// idlePerSlot is how many connections are kept for each request that may be in
	// flight. It is over one because a polite crawl moves from host to host.
	idlePerSlot = 8
)

// transport is colly's way to the network. It keeps connections in separate
// pools, so that one made without the guard never serves a request that needs it.
type transport struct {
	guarded   *http.Transport
	unguarded *http.Transport // also reaches the proxy, wherever that is
	// special holds a pool for each server that needs a workaround.
	special *lru.Cache[server, *specialPool]
	issuers *issuers

	settings config.Fetch
	roots    *x509.CertPool // nil for the system's
	dialer   *dialer
	maxIdle  int
	maxOpen  int64
}

func newTransport(settings config.Fetch, opts Options, proxy proxy) (*transport, error) {
	roots, err := TrustedRoots(settings.CAFile, opts.Authorities)
	if err != nil {
		return nil, err
	}
	t := &transport{settings: settings, roots: roots, dialer: newDialer(opts, settings.Timeout)}
	t.maxIdle = idlePerSlot * max(settings.Concurrency, 1)
	t.maxOpen = int64(min(2*(t.maxIdle+settings.Concurrency), maxConnections(openFileLimit(), settings.Concurrency)))
	t.guarded, t.unguarded = t.newPool(true), t.newPool(false)
	t.special, _ = lru.NewWithEvict(maxSpecialPools, func(_ server, pool *specialPool) { // only a size below 1 fails
		pool.CloseIdleConnections()
	})
	t.issuers = newIssuers(t, proxy)
	return t, nil
}

func (t *transport) newPool(guard bool) *http.Transport {
	pool := &http.Transport{
		DialContext: func(ctx context.Context, _, addr string) (net.Conn, error) {
			return t.dialer.connect(ctx, addr, guard)
		},
		TLSClientConfig:        &tls.Config{RootCAs: t.roots, ClientSessionCache: tls.NewLRUClientSessionCache(t.maxIdle)},
		TLSHandshakeTimeout:    t.settings.Timeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: 1 << 20, SendPingTimeout: idleTimeout / 2},
		DisableCompression:     true,
		MaxIdleConns:           t.maxIdle,
		MaxIdleConnsPerHost:    max(t.settings.PerHost, 1),
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
		ReadBufferSize:         16 << 10,
	}
	if !guard {
		enableProxies(pool, t.roots)
	}
	return pool
}

// RoundTrip leaves the real answer in the request's exchange and shows colly one
// without headers. Given a Location, colly's client would follow it, or lose the
// answer if it is malformed.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	guard, err := needsGuard(req)
	if err != nil {
		return nil, err
	}
	if req.Method == http.MethodPost && exchangeOf(req.Context()).hasNoType {
		req = req.Clone(req.Context())
		req.Header.Del("Content-Type")
	}
	// MaxIdleConns does not close HTTP/2 connections, which would pile up over many hosts.
	if t.dialer.open.Load() > t.maxOpen {
		t.closeIdle()
	}
	var answer *http.Response
	if req.URL.Scheme == "https" {
		answer, err = t.sendOverTLS(req, guard)
	} else {
		answer, err = t.sharedPool(guard).RoundTrip(req)
	}
	if err != nil {
		return nil, err
	}
	exchangeOf(req.Context()).answer = answer
	return &http.Response{StatusCode: answer.StatusCode, Body: answer.Body, Request: req}, nil
}

// needsGuard reports whether the addresses of a request's host must be checked
// when connecting. It fails if the host is private on its face, and must not be.
func needsGuard(req *http.Request) (bool, error) {
	ex := exchangeOf(req.Context())
	if ex.allowPrivate {
		return false, nil
	}
	// A proxy resolves names itself, so there this check is all that can be done.
	host := req.URL.Hostname()
	if isPrivateHost(host) {
		return false, privateError(host)
	}
	return ex.proxy == nil, nil
}

func (t *transport) sharedPool(guard bool) *http.Transport {
	if guard {
		return t.guarded
	}
	return t.unguarded
}

func (t *transport) closeIdle() {
	t.guarded.CloseIdleConnections()
	t.unguarded.CloseIdleConnections()
	for _, pool := range t.special.Values() {
		pool.CloseIdleConnections()
	}
}

func (t *transport) close() {
	t.dialer.close()
	t.closeIdle()
}
