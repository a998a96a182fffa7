package cluster

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

const (
	reconnectWait = 250 * time.Millisecond
	pingInterval  = 10 * time.Second
)

// Broker says how to reach a NATS server.
type Broker struct {
	// URL may hold a password or a token, and may list several servers with commas.
	URL string
	// LookupEnv finds NATS_CREDS, NATS_CA and the other variables that set up the connection.
	LookupEnv func(name string) (string, bool)

	dialer nats.CustomDialer // for tests
}

// connection is a connection to the broker that reconnects by itself.
type connection struct {
	*nats.Conn
	address string        // without credentials
	closed  chan struct{} // closed once it has given up reconnecting
	// askedForCertificate says that the present server wanted the client's.
	askedForCertificate atomic.Bool
}

// admitsAnyone reports whether the server is on another machine, and let this client in without credentials.
func (c *connection) admitsAnyone() bool {
	server, err := netip.ParseAddrPort(c.ConnectedAddr())
	if err != nil || server.Addr().Unmap().IsLoopback() { // it has no address while it is down
		return false
	}
	return !c.AuthRequired() && !c.askedForCertificate.Load()
}

// noteCertificateRequests is needed since a server that only verifies certificates does not say that it wants credentials.
func (c *connection) noteCertificateRequests(options *nats.Options) {
	load := options.TLSCertCB
	if load == nil {
		return
	}
	options.TLSConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		c.askedForCertificate.Store(true)
		certificate, err := load()
		return &certificate, err
	}
}

// connect returns a *config.Error for a mistake in how the broker is named.
func (b Broker) connect(name string, log *slog.Logger) (*connection, error) {
	address, err := publicAddress(b.URL)
	if err != nil {
		return nil, &config.Error{Err: err}
	}
	options := nats.GetDefaultOptions()
	if err := b.secure(&options); err != nil {
		return nil, &config.Error{Err: err}
	}
	c := &connection{address: address, closed: make(chan struct{})}
	c.noteCertificateRequests(&options)
	for server := range strings.SplitSeq(b.URL, ",") {
		options.Servers = append(options.Servers, strings.TrimSpace(server))
	}
	options.Timeout, options.CustomDialer = brokerTimeout, b.dialer
	options.Name, options.PingInterval = name, pingInterval
	options.MaxReconnect, options.ReconnectWait, options.IgnoreAuthErrorAbort = -1, reconnectWait, true
	options.ReconnectBufSize = -1 // messages buffered during an outage would be stale after it
	options.DisconnectedErrCB = func(_ *nats.Conn, err error) {
		c.askedForCertificate.Store(false)
		if err != nil {
			log.Warn("lost the broker; waiting for it to come back", "broker", address, "cause", err)
		}
	}
	options.ReconnectedCB = func(*nats.Conn) { log.Info("the broker is back", "broker", address) }
	options.AsyncErrorCB = func(_ *nats.Conn, _ *nats.Subscription, err error) {
		log.Warn("trouble with the broker: "+err.Error(), "broker", address)
	}
	options.ClosedCB = func(*nats.Conn) { close(c.closed) }
	if c.Conn, err = options.Connect(); err != nil {
		return nil, fmt.Errorf("connect to the broker at %s: %w%s", address, err, advice(err))
	}
	return c, nil
}

// advice names what to look at after an error in connecting.
func advice(err error) string {
	op, isNet := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, nats.ErrNoServers):
		return "; is `nats-server -js` running there?"
	case errors.Is(err, nats.ErrAuthorization):
		return "; check the credentials in the URL, or NATS_USER and NATS_PASSWORD, NATS_TOKEN or NATS_CREDS"
	case errors.Is(err, nats.ErrTLS), isNet && op.Op == "remote error":
		return "; check NATS_CA, and NATS_CERT and NATS_KEY"
	}
	return ""
}

func (c *connection) closedError() error {
	return fmt.Errorf("the broker at %s closed the connection for good: %w", c.address, c.LastError())
}

// secure applies the credentials and certificates that the environment names.
func (b Broker) secure(options *nats.Options) error {
	env := func(name string) string {
		value, _ := b.LookupEnv(name)
		return strings.TrimRight(value, "\r\n")
	}
	options.User, options.Password, options.Token = env("NATS_USER"), env("NATS_PASSWORD"), env("NATS_TOKEN")
	for _, file := range []struct {
		variable string
		option   nats.Option
	}{
		{"NATS_CREDS", nats.UserCredentials(env("NATS_CREDS"))},
		{"NATS_CA", nats.RootCAs(env("NATS_CA"))},
		{"NATS_CERT", nats.ClientCert(env("NATS_CERT"), env("NATS_KEY"))},
	} {
		if env(file.variable) == "" {
			continue
		}
		if err := file.option(options); err != nil {
			return fmt.Errorf("%s: %w", file.variable, err)
		}
	}
	return nil
}

// publicAddress checks a list of URLs and returns it without credentials. It is
// strict because nats.go quotes a URL that it cannot parse, and takes a piece
// of a password that holds a comma or a slash for a host name.
func publicAddress(urls string) (string, error) {
	var public []string
	for server := range strings.SplitSeq(urls, ",") {
		server = strings.TrimSpace(server)
		if !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		u, err := url.Parse(server)
		if err != nil || !isBrokerURL(u) || holdsPieceOfPassword(u, urls) {
			return "", errors.New("the broker's URL must look like nats://host:4222 or tls://user:password@host:4222, " +
				"with any punctuation in the password percent-encoded")
		}
		public = append(public, u.Scheme+"://"+u.Host)
	}
	return strings.Join(public, ","), nil
}

func isBrokerURL(u *url.URL) bool {
	return u.Hostname() != "" && slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme)
}

// holdsPieceOfPassword reports whether one URL of a list was cut at a comma or a slash within its password.
func holdsPieceOfPassword(u *url.URL, list string) bool {
	cutAtComma := u.User == nil && strings.Contains(list, "@")
	cutAtSlash := strings.Contains(u.Path+u.RawQuery+u.Fragment, "@")
	return cutAtComma || cutAtSlash
}
