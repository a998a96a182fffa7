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
			http.Error(w, "This inspector answers only to localhost and loopback addresses.", http.StatusForbidden)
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

// requireToken takes the token as a bearer token, or from the query once and
// from a cookie after that.
func (in *inspector) requireToken(next http.Handler) http.Handler {
	if in.Access.Token == "" {
		return next
	}
	// Cookies ignore ports, so two inspectors on one machine need two names.
	pass := digest(in.Access.Token)
	cookieName := "tiercel-" + digest(pass)[:8]
	valid := func(offered string) bool { return subtle.ConstantTimeCompare([]byte(offered), []byte(pass)) == 1 }

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		cookie, noCookie := r.Cookie(cookieName)
		switch {
		case valid(digest(query.Get("token"))):
			http.SetCookie(w, &http.Cookie{Name: cookieName, Value: pass, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
			if strings.Contains(r.Header.Get("Accept"), "text/html") { // keep it out of a browser's address bar
				query.Del("token")
				http.Redirect(w, r, (&url.URL{Path: path.Clean(r.URL.Path), RawQuery: query.Encode()}).String(), http.StatusSeeOther)
				return
			}
		case strings.EqualFold(scheme, "Bearer") && valid(digest(bearer)), noCookie == nil && valid(cookie.Value):
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="tiercel"`)
			in.render(w, r, http.StatusUnauthorized, screen{template: "token", Title: "A token is needed", Data: query.Has("token"), Locked: true})
			return
		}
		next.ServeHTTP(w, r)
	})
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
