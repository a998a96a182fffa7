package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync/atomic"
)

const maxSpecialPools = 1024

// workarounds is what an https server needs beyond net/http's defaults.
type workarounds struct {
	http1          bool // it answered HTTP_1_1_REQUIRED
	rsaKeyExchange bool // the settings allow that for it
	// intermediates complete the chain of certificates that it sends.
	intermediates []*x509.Certificate
}

// server is the key of a special pool.
type server struct {
	address string // host[:port]
	guard   bool
}

// specialPool holds the connections to one server that needs workarounds.
type specialPool struct {
	*http.Transport
	workarounds
}

// sendOverTLS sends an https request. If that fails in a way that browsers get
// around, it sends it again with the workaround, which it keeps for the server.
func (t *transport) sendOverTLS(req *http.Request, guard bool) (*http.Response, error) {
	key, pool := server{req.URL.Host, guard}, t.sharedPool(guard)
	needs := workarounds{rsaKeyExchange: exchangeOf(req.Context()).allowRSAKeyExchange}
	if special, ok := t.special.Get(key); ok {
		pool, needs = special.Transport, special.workarounds
	} else if needs.rsaKeyExchange {
		pool = t.addSpecialPool(key, req.URL.Hostname(), needs)
	}

	for completedChain := false; ; {
		answer, handshakeFailed, err := send(pool, req)
		untrusted, isCertificateError := errors.AsType[*tls.CertificateVerificationError](err)
		mayWantRSA := handshakeFailed && !isCertificateError && !needs.rsaKeyExchange
		switch {
		case err == nil || req.Context().Err() != nil:
			return answer, err
		case !needs.http1 && mentions(err, "HTTP_1_1_REQUIRED"): // net/http has no type for it
			needs.http1 = true
		case isCertificateError && !completedChain:
			if needs.intermediates, err = t.issuers.complete(req, untrusted); err != nil {
				return nil, err
			}
			completedChain = true
		case mayWantRSA && t.choosesRSAKeyExchange(req, guard):
			return nil, &Error{Unreachable, "the server offers only RSA key exchange, which has no forward secrecy; " +
				"to accept that, add {host: " + req.URL.Hostname() + ", allow_rsa_key_exchange: true} to fetch.sites"}
		default:
			return nil, err
		}
		pool = t.addSpecialPool(key, req.URL.Hostname(), needs)
	}
}

// send sends a copy of a request, so that the request can be sent again.
func send(pool *http.Transport, req *http.Request) (answer *http.Response, handshakeFailed bool, err error) {
	var failed atomic.Bool
	req = req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		TLSHandshakeDone: func(_ tls.ConnectionState, err error) { failed.Store(err != nil) },
	}))
	if req.GetBody != nil {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, false, err
		}
	}
	answer, err = pool.RoundTrip(req)
	return answer, failed.Load(), err
}

func (t *transport) addSpecialPool(key server, hostname string, needs workarounds) *http.Transport {
	pool := t.newPool(key.guard)
	config := pool.TLSClientConfig
	if needs.http1 {
		pool.Protocols = new(http.Protocols)
		pool.Protocols.SetHTTP1(true)
		config.Renegotiation = tls.RenegotiateOnceAsClient // the usual reason for a server to refuse HTTP/2
	}
	if needs.rsaKeyExchange {
		config.CipherSuites = suitesWithRSAKeyExchange()
	}
	if needs.intermediates != nil {
		// crypto/tls cannot be given intermediates, so its check is replaced by the same one with them.
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			return verify(slices.Concat(state.PeerCertificates, needs.intermediates), hostname, t.roots)
		}
	}
	t.special.Remove(key) // closes the connections of the pool that is replaced
	t.special.Add(key, &specialPool{pool, needs})
	return pool
}

// choosesRSAKeyExchange reports whether a server picks RSA key exchange when it
// is offered. It breaks off the handshake, so the request is never sent.
func (t *transport) choosesRSAKeyExchange(req *http.Request, guard bool) bool {
	var chosen atomic.Bool
	pool := t.newPool(guard)
	pool.TLSClientConfig = &tls.Config{
		CipherSuites:       suitesWithRSAKeyExchange(),
		InsecureSkipVerify: true, // no certificate is accepted
		VerifyConnection: func(state tls.ConnectionState) error {
			chosen.Store(slices.Contains(rsaKeyExchangeSuites(), state.CipherSuite))
			return errors.New("the handshake was only a probe")
		},
	}
	_, _, _ = send(pool, req) //nolint:bodyclose // it always fails
	return chosen.Load()
}

// rsaKeyExchangeSuites returns those that browsers still offer.
func rsaKeyExchangeSuites() []uint16 {
	return []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
}

func suitesWithRSAKeyExchange() []uint16 {
	suites := rsaKeyExchangeSuites()
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	return suites
}
