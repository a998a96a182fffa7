package fetch

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/http2"

	"github.com/tiercel-crawler/tiercel/internal/config"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// issue makes a certificate for an authority or, if name is an IP address, for a
// server. Without an issuer it signs itself.
func issue(name string, issuer *tls.Certificate, issuerURLs ...string) *tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		BasicConstraintsValid: true, IsCA: true, IssuingCertificateURL: issuerURLs,
	}
	if ip := net.ParseIP(name); ip != nil {
		template.IsCA, template.IPAddresses = false, []net.IP{ip}
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey))
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

func asPKCS7(der []byte) []byte {
	type signed struct {
		Version               int
		Digests               []int `asn1:"set"`
		Content               struct{ Type asn1.ObjectIdentifier }
		Certificates, Signers asn1.RawValue
	}
	oid := asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, 2}
	content := signed{
		Version:      1,
		Certificates: asn1.RawValue{Class: asn1.ClassContextSpecific, IsCompound: true, Bytes: der},
		Signers:      asn1.RawValue{Tag: asn1.TagSet, IsCompound: true},
	}
	content.Content.Type = oid
	return must(asn1.Marshal(struct {
		Type   asn1.ObjectIdentifier
		Signed signed `asn1:"explicit,tag:0"`
	}{oid, content}))
}

// authority publishes the two intermediates between a trusted root and a server's certificate.
type authority struct {
	*httptest.Server
	settings     config.Fetch
	intermediate *tls.Certificate
	requests     atomic.Int32
}

func newAuthority(t *testing.T) *authority {
	t.Helper()
	a, files := &authority{settings: defaults()}, map[string][]byte{}
	a.Server = serve(t, func(w http.ResponseWriter, r *http.Request) {
		if a.requests.Add(1); r.Header.Get("Authorization") != "" {
			t.Error("the site's login went to the address in an unverified certificate")
		}
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		_, _ = w.Write(files[r.URL.Path])
	})
	root := issue("root", nil)
	upper := issue("upper", root)
	a.intermediate = issue("lower", upper, a.URL+"/upper")
	der := a.intermediate.Leaf.Raw
	files["/upper"], files["/der"], files["/p7c"] = upper.Leaf.Raw, der, asPKCS7(der)
	files["/pem"] = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	a.settings.CAFile = writeFile(t, root.Leaf.Raw)
	a.settings.Sites = []config.Site{{Host: "127.0.0.1", Headers: map[string]string{"Authorization": "secret"}}}
	return a
}

// serveAs makes a new connection for each request, with the certificate of the moment.
func serveAs(t *testing.T, certificate func() *tls.Certificate) string {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(echoProtocol))
	server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		return &tls.Config{Certificates: []tls.Certificate{*certificate()}, SessionTicketsDisabled: true}, nil
	}}
	server.Config.SetKeepAlivesEnabled(false)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

func TestAMissingIntermediateIsFetchedOnce(t *testing.T) {
	for _, path := range []string{"/der", "/pem", "/p7c", "/?to=/der"} {
		a := newAuthority(t)
		leaf := issue("127.0.0.1", a.intermediate, "ldap:///unusable", a.URL+path)
		f := newFetcher(t, a.settings, Options{})
		mustGet(t, f, local(serveAs(t, func() *tls.Certificate { return leaf })))
		before := a.requests.Load()
		mustGet(t, f, local(serveAs(t, func() *tls.Certificate { return leaf })))
		if a.requests.Load() != before {
			t.Errorf("%s was fetched again for a second server", path)
		}
	}
}

func TestACompletedChainIsVerifiedAsEver(t *testing.T) {
	a := newAuthority(t)
	impostor := issue("lower", nil)
	impostorURL := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(impostor.Leaf.Raw) }).URL
	var current atomic.Pointer[tls.Certificate]
	url := serveAs(t, current.Load)
	f := newFetcher(t, a.settings, Options{})
	for reason, leaf := range map[string]*tls.Certificate{
		"another host name":       issue("127.0.0.2", a.intermediate, a.URL+"/der"),
		"not from a trusted auth": issue("127.0.0.1", impostor, impostorURL),
	} {
		current.Store(issue("127.0.0.1", a.intermediate, a.URL+"/der"))
		mustGet(t, f, local(url))
		current.Store(leaf)
		_, err := get(t.Context(), f, local(url))
		wantError(t, err, Unreachable, reason)
	}
}

func TestAnIntermediateOnAnotherPrivateHostNeedsPermission(t *testing.T) {
	a, redirector := newAuthority(t), newAuthority(t)
	_, port, _ := net.SplitHostPort(a.Listener.Addr().String())
	private := "http://localhost:" + port + "/der"
	for _, address := range []string{private, redirector.URL + "/?to=" + private} {
		leaf := issue("127.0.0.1", a.intermediate, address)
		url, settings := serveAs(t, func() *tls.Certificate { return leaf }), a.settings
		a.requests.Store(0)
		_, err := get(t.Context(), newFetcher(t, settings, Options{}), local(url))
		wantError(t, err, Unreachable, "localhost is a private address")
		if a.requests.Load() > 0 {
			t.Errorf("%s got past the guard", address)
		}
		settings.AllowPrivate = true
		mustGet(t, newFetcher(t, settings, Options{}), local(url))
	}
}

func TestRSAKeyExchangeIsNamedAndCanBeAllowed(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	server.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_CBC_SHA}}
	server.StartTLS()
	defer server.Close()
	settings := defaults()
	settings.CAFile = writeFile(t, server.Certificate().Raw)
	settings.Sites = []config.Site{{Host: "old.example.com", AllowRSAKeyExchange: true}}
	f := newFetcher(t, settings, virtualHosts(server))

	mustGet(t, f, Request{URL: "https://old.example.com/"})
	_, err := get(t.Context(), f, Request{URL: "https://other.example.com/"})
	wantError(t, err, Unreachable, "{host: other.example.com, allow_rsa_key_exchange: true}")
	if n := requests.Load(); n != 1 {
		t.Errorf("the server got %d requests, want 1", n)
	}
}

func TestHTTP11RequiredIsObeyedAndRemembered(t *testing.T) {
	for name, refuse := range map[string]func(*http2.Framer, uint32) error{
		"reset":   func(f *http2.Framer, id uint32) error { return f.WriteRSTStream(id, http2.ErrCodeHTTP11Required) },
		"go away": func(f *http2.Framer, _ uint32) error { return f.WriteGoAway(0, http2.ErrCodeHTTP11Required, nil) },
	} {
		var refusals atomic.Int32
		server := httptest.NewUnstartedServer(http.HandlerFunc(echoProtocol))
		server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
		server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){
			"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
				_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
				framer := http2.NewFramer(conn, conn)
				_ = framer.WriteSettings()
				for frame, err := framer.ReadFrame(); err == nil; frame, err = framer.ReadFrame() {
					if frame.Header().Type == http2.FrameHeaders {
						refusals.Add(1)
						_ = refuse(framer, frame.Header().StreamID)
					}
				}
			},
		}
		server.StartTLS()
		t.Cleanup(server.Close)
		settings := defaults()
		settings.CAFile = writeFile(t, server.Certificate().Raw)
		f := newFetcher(t, settings, Options{})
		for range 2 {
			if got := mustGet(t, f, local(server.URL+"/")); got.body != "HTTP/1.1 /" || refusals.Load() != 1 {
				t.Errorf("%s: got %q after %d refusals", name, got.body, refusals.Load())
			}
		}
	}
}

func TestInvalidHTTPIsExplained(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	for head, reason := range map[string]string{
		ok + "no colon here\r\n": "lacks a colon",
		ok + "Name: a\x00b\r\n":  "forbidden character",
		ok + "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n": "`chunked`, given once",
		ok + "Transfer-Encoding: chunked, chunked\r\n":                      "`chunked`, given once",
		ok + "Content-Length: 1\r\nContent-Length: 2\r\n":                   "Content-Length",
		"<html>\r\n": "status line",
	} {
		_, err := get(t.Context(), newFetcher(t, defaults(), inMemory(reply(head+"\r\n"))), Request{URL: "http://a.test/"})
		wantError(t, err, Rejected, reason)
	}
}
