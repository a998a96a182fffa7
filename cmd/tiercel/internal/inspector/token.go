package inspector

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"path"
	"strings"
)

const (
	tokenParam = "token"
	// wrongTokenParam takes the place of a wrong token in the address, so that the form can say what happened.
	wrongTokenParam = "wrong-token"
)

// requireToken takes the token as a bearer token, or from the query or the form
// once and from a cookie after that.
func (in *inspector) requireToken(next http.Handler) http.Handler {
	const maxFormBytes = 16 << 10
	lock := newTokenLock(in.Access.Token)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		offered := r.FormValue(tokenParam)
		accepted := lock.accepts(offered)
		if accepted {
			setCookie(w, r, lock.cookieName, lock.digest)
		}
		admitted := !lock.required || accepted || lock.knows(r)
		inAddressBar := r.URL.Query().Has(tokenParam) && strings.Contains(r.Header.Get("Accept"), "text/html")
		posted := r.Method == http.MethodPost

		switch {
		case inAddressBar && !admitted: // right or wrong, a token must not stay there
			http.Redirect(w, r, withoutToken(r.URL, wrongTokenParam), http.StatusSeeOther)
		case inAddressBar, accepted && posted:
			http.Redirect(w, r, withoutToken(r.URL), http.StatusSeeOther)
		case admitted:
			next.ServeHTTP(w, r)
		default:
			wasWrong := offered != "" || r.URL.Query().Has(wrongTokenParam)
			w.Header().Set("WWW-Authenticate", `Bearer realm="tiercel"`)
			in.render(w, r, http.StatusUnauthorized, screen{template: "token", Title: "A token is needed", Data: wasWrong, Locked: true})
		}
	})
}

// tokenLock checks what a request offers against the inspector's token.
type tokenLock struct {
	required           bool
	digest, cookieName string
}

func newTokenLock(token string) tokenLock {
	lock := tokenLock{required: token != "", digest: digest(token)}
	lock.cookieName = "tiercel-" + digest(lock.digest)[:8] // cookies ignore ports, so two inspectors on one machine need two names
	return lock
}

// accepts ignores the white space that comes with a pasted token.
func (l tokenLock) accepts(token string) bool {
	token = strings.TrimSpace(token)
	return token != "" && l.hasDigest(digest(token))
}

func (l tokenLock) hasDigest(offered string) bool {
	return l.required && subtle.ConstantTimeCompare([]byte(offered), []byte(l.digest)) == 1
}

// knows reports whether a request has the token as a bearer token, or the cookie that it was given for it.
func (l tokenLock) knows(r *http.Request) bool {
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") && l.accepts(bearer) {
		return true
	}
	cookie, err := r.Cookie(l.cookieName)
	return err == nil && l.hasDigest(cookie.Value)
}

// withoutToken returns a relative address, which holds behind a proxy too. It has the marks as parameters.
func withoutToken(address *url.URL, marks ...string) string {
	query := address.Query()
	query.Del(tokenParam)
	query.Del(wrongTokenParam)
	for _, mark := range marks {
		query.Set(mark, "")
	}
	return (&url.URL{Path: path.Clean(address.Path), RawQuery: query.Encode()}).String()
}

func setCookie(w http.ResponseWriter, r *http.Request, name, value string) {
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: cameOverTLS(r)})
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
