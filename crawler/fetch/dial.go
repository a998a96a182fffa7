package fetch

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// headStart is how long one address is tried alone before the next joins in (RFC 8305).
	headStart    = 250 * time.Millisecond
	maxAddresses = 8
)

// dialer resolves a name once, and connects only to the addresses that it has checked.
type dialer struct {
	resolve func(ctx context.Context, host string) ([]netip.Addr, error) // nil leaves names to dial
	dial    func(ctx context.Context, network, addr string) (net.Conn, error)
	timeout time.Duration
	open    atomic.Int64
	life    context.Context // its end closes every connection
	close   context.CancelFunc
}

func newDialer(opts Options, timeout time.Duration) *dialer {
	d := &dialer{resolve: opts.Resolver, dial: opts.Dial, timeout: timeout}
	d.life, d.close = context.WithCancel(context.Background())
	if d.dial != nil {
		return d
	}
	d.dial = new(net.Dialer).DialContext
	if d.resolve == nil {
		d.resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	return d
}

func (d *dialer) connect(ctx context.Context, addr string, guard bool) (net.Conn, error) {
	// net/http lets a dial outlive its request, so it needs limits of its own.
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	defer context.AfterFunc(d.life, cancel)()

	addrs, err := d.addresses(ctx, addr, guard)
	if err != nil {
		return nil, err
	}
	conn, err := d.race(ctx, addrs)
	if err != nil {
		return nil, connectError(err)
	}
	d.open.Add(1)
	return &countedConn{Conn: conn, open: &d.open, forget: context.AfterFunc(d.life, func() { _ = conn.Close() })}, nil
}

// addresses returns the one or more addresses at which host:port may be dialled.
func (d *dialer) addresses(ctx context.Context, addr string, guard bool) ([]string, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, connectError(err)
	}
	if _, err := netip.ParseAddr(host); err == nil || d.resolve == nil {
		return []string{addr}, nil // RoundTrip has checked literal addresses
	}
	found, err := d.resolve(ctx, host)
	if err != nil || len(found) == 0 {
		return nil, lookupError(err)
	}
	allowed := slices.DeleteFunc(slices.Clone(found), func(ip netip.Addr) bool { return guard && isPrivate(ip) })
	if len(allowed) == 0 {
		return nil, privateError(found[0].Unmap().String())
	}
	// The other IP version comes second, in case the first does not work from here.
	firstIs4 := allowed[0].Unmap().Is4()
	other := slices.IndexFunc(allowed, func(ip netip.Addr) bool { return ip.Unmap().Is4() != firstIs4 })
	if other > 0 {
		allowed[1], allowed[other] = allowed[other], allowed[1]
	}
	addrs := make([]string, min(len(allowed), maxAddresses))
	for i := range addrs {
		addrs[i] = net.JoinHostPort(allowed[i].Unmap().String(), port)
	}
	return addrs, nil
}

// race returns the first connection made, or the first error if none is. Each
// attempt starts when an earlier one fails or has had its head start. The
// caller ends the losers by cancelling ctx.
func (d *dialer) race(ctx context.Context, addrs []string) (net.Conn, error) {
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts := make(chan attempt)
	try := func(addr string) {
		conn, err := d.dial(ctx, "tcp", addr)
		select {
		case attempts <- attempt{conn, err}:
		case <-ctx.Done():
			if err == nil {
				_ = conn.Close()
			}
		}
	}
	var firstErr error
	for started, failed := 0, 0; failed < len(addrs); {
		var next <-chan time.Time
		if started < len(addrs) {
			go try(addrs[started])
			started++
			next = time.After(headStart)
		}
		select {
		case a := <-attempts:
			if a.err == nil {
				return a.conn, nil
			}
			if firstErr == nil || shortageError(a.err) != nil { // an address that could not be tried may be the one that works
				firstErr = a.err
			}
			failed++
		case <-next:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, firstErr
}

// countedConn lowers its dialer's count of open connections when it is closed.
type countedConn struct {
	net.Conn
	open   *atomic.Int64
	forget func() bool // true the first time
}

func (c *countedConn) Close() error {
	if c.forget() {
		c.open.Add(-1)
	}
	return c.Conn.Close()
}
