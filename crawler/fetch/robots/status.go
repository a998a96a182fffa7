package robots

import (
	"net/http"
	"time"
)

// RFC 9309 sets these two limits.
const (
	// TTL is how long a robots.txt may be cached.
	TTL = 24 * time.Hour
	// MaxRedirects is how many redirects are followed to one.
	MaxRedirects = 5
)

// Absent reports whether a status says that a site has no robots.txt, which allows all.
// A 407 is a proxy's answer, and a 408, 421, 425 or 429 only says to ask again.
func Absent(status int) bool {
	switch status {
	case http.StatusProxyAuthRequired, http.StatusRequestTimeout, http.StatusMisdirectedRequest,
		http.StatusTooEarly, http.StatusTooManyRequests:
		return false
	}
	return status/100 == 3 || status/100 == 4
}
