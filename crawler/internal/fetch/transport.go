package fetch

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

const (
	maxHeaderBytes = 256 << 10
	idleTimeout    = 30 * time.Second
	// idlePerSlot is how many connections are kept for each request that may be in
	// flight. It is over one because a polite crawl moves from host to host.
	idlePerSlot = 8
)

// transport is colly's way to the network. It has two pools, so that a
// connection made without the guard never serves a request that needs it.
type transport struct {
	guarded   *http.Transport
	unguarded *http.Transport // also reaches the proxy, wherever that is
	dialer    *dialer
	maxOpen   int64
}

func newTransport(settings config.Fetch, opts Options) (*transport, error) {
	roots, err := trustedRoots(settings.CAFile, opts.Authorities)
	if err != nil {
		return nil, err
	}
	dialer := newDialer(opts, settings.Timeout)
	maxIdle := idlePerSlot * max(settings.Concurrency, 1)
	pool := func(guard bool) *http.Transport {
		return &http.Transport{
			DialContext: func(ctx context.Context, _, addr string) (net.Conn, error) {
				return dialer.connect(ctx, addr, guard)
			},
			TLSClientConfig:        &tls.Config{RootCAs: roots, ClientSessionCache: tls.NewLRUClientSessionCache(maxIdle)},
			TLSHandshakeTimeout:    settings.Timeout,
			ForceAttemptHTTP2:      true,
			HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: 1 << 20, SendPingTimeout: idleTimeout / 2},
			DisableCompression:     true,
			MaxIdleConns:           maxIdle,
			MaxIdleConnsPerHost:    max(settings.PerHost, 1),
			IdleConnTimeout:        idleTimeout,
			MaxResponseHeaderBytes: maxHeaderBytes,
			ReadBufferSize:         16 << 10,
		}
	}
	t := &transport{guarded: pool(true), unguarded: pool(false), dialer: dialer}
	t.maxOpen = int64(2 * (maxIdle + settings.Concurrency))
	enableProxies(t.unguarded, roots)
	return t, nil
}

// RoundTrip leaves the real answer in the request's exchange and shows colly one
// without headers. Given a Location, colly's client would follow it, or lose the
// answer if it is malformed.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ex := exchangeOf(req.Context())
	pool := t.unguarded
	if !ex.allowPrivate {
		// A proxy resolves names itself, so there this check is all that can be done.
		if host := req.URL.Hostname(); isPrivateHost(host) {
			return nil, privateError(host)
		}
		if ex.proxy == nil {
			pool = t.guarded
		}
	}
	// MaxIdleConns does not close HTTP/2 connections, which would pile up over many hosts.
	if t.dialer.open.Load() > t.maxOpen {
		t.closeIdle()
	}
	answer, err := pool.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	ex.answer = answer
	return &http.Response{StatusCode: answer.StatusCode, Body: answer.Body, Request: req}, nil
}

func (t *transport) closeIdle() {
	t.guarded.CloseIdleConnections()
	t.unguarded.CloseIdleConnections()
}

func (t *transport) close() {
	t.dialer.close()
	t.closeIdle()
}
