package fetch

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// minDistinctSecret is the length from which a secret is unlikely to turn up by
// chance. Masking a password such as "html" would destroy every page's type and tags.
const minDistinctSecret = 8

// secrets are strings that a server was sent, and that must not be stored if it repeats them.
type secrets []string

// newSecrets returns the values, also as a URL would spell them.
func newSecrets(values ...string) secrets {
	var s secrets
	for _, value := range values {
		for _, form := range []string{value, url.QueryEscape(value), url.PathEscape(value)} {
			if form != "" && !slices.Contains(s, form) {
				s = append(s, form)
			}
		}
	}
	return s
}

func (s secrets) with(more secrets) secrets {
	return append(slices.Clip(s), more...)
}

// dropFrom removes the header values that hold a secret.
func (s secrets) dropFrom(header http.Header) {
	for _, secret := range s {
		for name, values := range header {
			if len(secret) < minDistinctSecret && steersCrawl(name) {
				continue
			}
			header[name] = slices.DeleteFunc(values, func(value string) bool { return strings.Contains(value, secret) })
			if len(header[name]) == 0 {
				delete(header, name)
			}
		}
	}
}

func steersCrawl(header string) bool {
	switch header {
	case "Content-Type", "Location", "Retry-After", "Date", "Last-Modified", "X-Robots-Tag", "Link", "Refresh":
		return true
	}
	return false
}

// maskIn overwrites the secrets in body with asterisks.
func (s secrets) maskIn(body []byte) {
	for _, secret := range s {
		if len(secret) >= minDistinctSecret && bytes.Contains(body, []byte(secret)) {
			copy(body, bytes.ReplaceAll(body, []byte(secret), bytes.Repeat([]byte("*"), len(secret))))
		}
	}
}

func readSecret(variable string, lookupEnv func(string) (string, bool)) (string, error) {
	value, ok := lookupEnv(variable)
	if !ok {
		return "", fmt.Errorf("the environment variable %s is not set", variable)
	}
	// A value that was read from a file often keeps its line ending.
	if value = strings.TrimRight(value, "\r\n"); value == "" {
		return "", fmt.Errorf("the environment variable %s is empty", variable)
	}
	return value, nil
}

func basicCredentials(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}
