package inspector

import (
	"crypto/rand"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Access says who may use an inspector.
type Access struct {
	// LoopbackOnly refuses requests that name any other host. That stops a web
	// page from reading the inspector by pointing its own name at 127.0.0.1.
	LoopbackOnly bool
	// Token, unless empty, must come with every request.
	Token string
}

// AccessFor returns the rules for an inspector that listens on an address. On
// any but a loopback address, a token is made if none is given.
func AccessFor(address netip.Addr, token string) Access {
	access := Access{LoopbackOnly: address.IsLoopback(), Token: token}
	if !access.LoopbackOnly && token == "" {
		access.Token = rand.Text()
	}
	return access
}

func (a Access) checkHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.LoopbackOnly && !namesLoopback(r.Host) {
			http.Error(w, "This inspector answers only to localhost and loopback addresses. A proxy in front of it must send Host: localhost.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if address, err := netip.ParseAddr(name); err == nil {
		return address.IsLoopback()
	}
	return strings.EqualFold(strings.TrimSuffix(name, "."), "localhost")
}

func withSafetyHeaders(next http.Handler) http.Handler {
	const policy = "default-src 'none'; style-src 'self'; img-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		framedBy := "'none'"
		if r.URL.Path == livePath {
			framedBy = "'self'"
		}
		header := w.Header()
		header.Set("Content-Security-Policy", policy+framedBy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "private, no-cache")
		next.ServeHTTP(w, r)
	})
}
