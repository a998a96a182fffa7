package fetch

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	maxIssuerFetches   = 4 // for one chain
	maxIssuerBytes     = 64 << 10
	maxIssuerRedirects = 3
	maxCachedIssuers   = 256
	// issuerTTL lets a long crawl see an authority's renewed certificate.
	issuerTTL = time.Hour
)

// issuers fetches the intermediate certificates that a server leaves out, from
// the addresses in its own (Authority Information Access, RFC 5280 4.2.2.1).
// What it fetches is never trusted by itself: a chain must still end in a root.
type issuers struct {
	transport *transport
	proxy     proxy
	cache     *lru.Cache[string, cachedIssuer] // by URL
}

type cachedIssuer struct {
	certificates []*x509.Certificate
	expires      time.Time
}

func newIssuers(t *transport, proxy proxy) *issuers {
	cache, _ := lru.New[string, cachedIssuer](maxCachedIssuers) // only a size below 1 fails
	return &issuers{t, proxy, cache}
}

// verify checks a server's certificate, which is the first, as crypto/tls does.
func verify(certificates []*x509.Certificate, hostname string, roots *x509.CertPool) error {
	options := x509.VerifyOptions{DNSName: hostname, Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range certificates[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := certificates[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: certificates, Err: err}
	}
	return nil
}

// complete returns the intermediates with which a certificate that was refused for a request is valid.
func (is *issuers) complete(req *http.Request, refusal *tls.CertificateVerificationError) ([]*x509.Certificate, error) {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](refusal.Err); !ok {
		return nil, refusal
	}
	chain := slices.Clone(refusal.UnverifiedCertificates)
	var (
		failure error = refusal
		tried   []string
	)
	for range maxIssuerFetches {
		addresses := missingIssuer(chain)
		i := slices.IndexFunc(addresses, func(address string) bool { return !slices.Contains(tried, address) })
		if i < 0 {
			break
		}
		tried = append(tried, addresses[i])
		fetched, err := is.fetch(req, addresses[i])
		if err != nil {
			cause := explain(err)
			if cause.Kind == shortage {
				return nil, cause
			}
			failure = &Error{Unreachable, "the TLS certificate is not from a trusted authority (fetch.ca_file), " +
				"or the server leaves out an intermediate certificate; fetching that failed: " + cause.Reason}
			continue
		}
		chain = append(chain, fetched...)
		failure = verify(chain, req.URL.Hostname(), is.transport.roots)
		if failure == nil {
			return chain[1:], nil
		}
	}
	return nil, failure
}

// missingIssuer follows a chain from its first certificate, and returns the
// addresses of the first issuer that is not in it.
func missingIssuer(chain []*x509.Certificate) []string {
	last := chain[0]
	for range chain {
		i := slices.IndexFunc(chain, func(c *x509.Certificate) bool { return bytes.Equal(c.RawSubject, last.RawIssuer) })
		if i < 0 {
			return last.IssuingCertificateURL
		}
		last = chain[i]
	}
	return nil // it ends in a root, or goes round in a circle
}

// fetch gets the certificates at an address on behalf of a request for a page.
// Anyone on the way could have named the address, so no login or cookie goes there.
func (is *issuers) fetch(page *http.Request, address string) ([]*x509.Certificate, error) {
	if cached, ok := is.cache.Get(address); ok && time.Now().Before(cached.expires) {
		return cached.certificates, nil
	}
	req, err := http.NewRequestWithContext(page.Context(), http.MethodGet, address, nil)
	if err != nil || !slices.Contains([]string{"http", "https"}, req.URL.Scheme) {
		return nil, &Error{Rejected, "its address is not an http or https URL"}
	}
	req.Header.Set("User-Agent", is.transport.settings.UserAgent)
	client := http.Client{
		Transport: issuerTransport{is, page.URL.Hostname()},
		CheckRedirect: func(_ *http.Request, via []*http.Request) error {
			if len(via) > maxIssuerRedirects {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
	answer, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return nil, &Error{Rejected, fmt.Sprintf("HTTP %d", answer.StatusCode)}
	}
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxIssuerBytes))
	if err != nil {
		return nil, err
	}
	certificates, err := parseIssuer(data)
	if err != nil || len(certificates) == 0 {
		return nil, &Error{Rejected, "the answer is not a certificate"}
	}
	is.cache.Add(address, cachedIssuer{certificates, time.Now().Add(issuerTTL)})
	return certificates, nil
}

// issuerTransport applies the proxy and the guard to each step of a request for a certificate.
type issuerTransport struct {
	*issuers
	pageHost string
}

func (it issuerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	// A seed may be private, but that permission is for its own host name alone.
	permitted := it.transport.settings.AllowPrivate || req.URL.Hostname() == it.pageHost
	ex := &exchange{allowPrivate: permitted && exchangeOf(req.Context()).allowPrivate, proxy: it.proxy.route(req.URL)}
	req = req.WithContext(context.WithValue(req.Context(), exchangeKey{}, ex))
	guard, err := needsGuard(req)
	if err != nil {
		return nil, err
	}
	return it.transport.sharedPool(guard).RoundTrip(req)
}

// parseIssuer reads the forms that authorities publish: DER or PKCS #7, either of them perhaps in PEM.
func parseIssuer(data []byte) ([]*x509.Certificate, error) {
	block, _ := pem.Decode(data)
	if block != nil {
		data = block.Bytes
	}
	var pkcs7 struct {
		Type   asn1.ObjectIdentifier
		Signed struct {
			Version          int
			Digests, Content asn1.RawValue
			Certificates     asn1.RawValue `asn1:"tag:0"`
		} `asn1:"explicit,tag:0"`
	}
	if _, err := asn1.Unmarshal(data, &pkcs7); err == nil {
		data = pkcs7.Signed.Certificates.Bytes
	}
	return x509.ParseCertificates(data)
}
