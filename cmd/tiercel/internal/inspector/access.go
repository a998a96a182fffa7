package inspector

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"path"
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
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || strings.EqualFold(strings.TrimSuffix(name, "."), "localhost")
}

// requireToken takes the token as a bearer token, or from the query or the form
// once and from a cookie after that.
func (in *inspector) requireToken(next http.Handler) http.Handler {
	const maxFormBytes = 16 << 10
	// Cookies ignore ports, so two inspectors on one machine need two names.
	pass := digest(in.Access.Token)
	cookieName := "tiercel-" + digest(pass)[:8]
	valid := func(offered string) bool { return subtle.ConstantTimeCompare([]byte(offered), []byte(pass)) == 1 }

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		required := in.Access.Token != ""
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		offered := r.FormValue("token")
		accepted := required && valid(digest(offered))
		if accepted {
			http.SetCookie(w, &http.Cookie{
				Name: cookieName, Value: pass, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: cameOverTLS(r),
			})
		}
		scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		cookie, noCookie := r.Cookie(cookieName)
		fromBrowser := strings.Contains(r.Header.Get("Accept"), "text/html")
		switch {
		case fromBrowser && r.URL.Query().Has("token"), accepted && r.Method == http.MethodPost:
			// Right or wrong, a token must not stay in the address bar.
			http.Redirect(w, r, withoutToken(r.URL), http.StatusSeeOther)
		case !required, accepted, strings.EqualFold(scheme, "Bearer") && valid(digest(bearer)), noCookie == nil && valid(cookie.Value):
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="tiercel"`)
			in.render(w, r, http.StatusUnauthorized, screen{template: "token", Title: "A token is needed", Data: offered != "", Locked: true})
		}
	})
}

// withoutToken returns a relative address, which holds behind a proxy too.
func withoutToken(address *url.URL) string {
	query := address.Query()
	query.Del("token")
	return (&url.URL{Path: path.Clean(address.Path), RawQuery: query.Encode()}).String()
}

// cameOverTLS believes a proxy's headers, since a forged one costs only its sender the cookie.
func cameOverTLS(r *http.Request) bool {
	return r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https") ||
		strings.Contains(strings.ToLower(r.Header.Get("Forwarded")), "proto=https")
}

// digest gives tokens one length, and only characters that a cookie may hold.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func withSafetyHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy",
			"default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "private, no-cache")
		next.ServeHTTP(w, r)
	})
}
