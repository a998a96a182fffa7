package testweb

import (
	"context"
	"net"
	"net/http"
	"sync"
	"syscall"
	"testing"
)

// Network serves any number of virtual hosts over connections in memory, so it
// works on the clock of testing/synctest and nothing leaves the process.
type Network struct {
	conns  chan net.Conn
	closed chan struct{}

	mu    sync.Mutex
	hosts map[string]http.Handler
}

// NewNetwork returns a network without hosts, which lasts until the test ends.
func NewNetwork(tb testing.TB) *Network {
	tb.Helper()
	n := &Network{conns: make(chan net.Conn), closed: make(chan struct{}), hosts: map[string]http.Handler{}}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := n.handler(r.Host)
		if handler != nil {
			handler.ServeHTTP(w, r)
			return
		}
		panic(http.ErrAbortHandler)
	})}
	go server.Serve(listener{n}) //nolint:errcheck // it only ends by Close
	tb.Cleanup(func() { _ = server.Close() })
	return n
}

// Site adds an empty site at http://host.
func (n *Network) Site(host string) *Site {
	site := newSite("http://" + host)
	n.Serve(host, site)
	return site
}

// Serve answers for a host name. A nil handler takes the host down.
func (n *Network) Serve(host string, handler http.Handler) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.hosts[host] = handler
}

func (n *Network) handler(host string) http.Handler {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.hosts[host]
}

// Dial connects to port 80 of a host that is up.
func (n *Network) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, _ := net.SplitHostPort(address)
	if port != "80" || n.handler(host) == nil {
		return nil, &net.OpError{Op: "dial", Net: network, Err: syscall.ECONNREFUSED}
	}
	client, server := net.Pipe()
	select {
	case n.conns <- server:
		return client, nil
	case <-n.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type listener struct{ *Network }

func (l listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l listener) Close() error {
	close(l.closed)
	return nil
}

func (listener) Addr() net.Addr { return &net.TCPAddr{} }
