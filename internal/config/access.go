package config

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/net/http/httpguts"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// This file reads fetch.proxy and fetch.sites. Settings are printed, stored and
// sent to workers, so a secret is refused here, and no message repeats it.

const variableName = `[A-Za-z_][A-Za-z0-9_]*`

func proxy() codec[string] {
	return secretText(func(text string) (string, error) {
		if text == "" {
			return "", nil
		}
		const placeholder = "variable"
		u, err := url.Parse(regexp.MustCompile(`\$\{`+variableName+`\}`).ReplaceAllString(text, placeholder))
		hasVariableAfterLogin := strings.LastIndex(text, "${") > strings.LastIndex(text, "@")
		if err != nil || !isProxyURL(u) || hasVariableAfterLogin {
			return "", errors.New("expected a URL such as http://host:3128 or socks5://user:${PROXY_PASSWORD}@host:1080")
		}
		if password, ok := u.User.Password(); ok && (password != placeholder || !strings.Contains(text, "}@")) {
			return "", errors.New("keep the password in an environment variable, and write http://user:${PROXY_PASSWORD}@host:3128")
		}
		return text, nil
	})
}

func isProxyURL(u *url.URL) bool {
	endsAtHost := strings.Trim(u.RequestURI(), "/")+u.Fragment == ""
	return u.Hostname() != "" && endsAtHost && slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme)
}

// Site holds what is sent to one named host and to no other.
type Site struct {
	Host        string            // a host name, or host:port
	Headers     map[string]string // header name to value
	HeadersEnv  map[string]string // header name to the variable that holds its value
	User        string
	PasswordEnv string
	BearerEnv   string
	// AllowRSAKeyExchange accepts TLS without forward secrecy from the host.
	AllowRSAKeyExchange bool
}

// Name returns Host without a port, as [weburl.Host] does.
func (s Site) Name() string { return weburl.Host("http://" + s.Host) }

const siteExample = "{host: example.com, bearer_env: EXAMPLE_TOKEN}"

// checkSite checks a site that is about to be added to f.Sites.
func (f *Fetch) checkSite(s Site) error {
	switch {
	case slices.ContainsFunc(f.Sites, func(other Site) bool { return other.Host == s.Host }):
		return fmt.Errorf("%s is listed twice; join the two items", s.Host)
	case (s.User == "") != (s.PasswordEnv == ""):
		return fmt.Errorf("%s needs both user and password_env, or neither", s.Host)
	case s.User != "" && s.BearerEnv != "":
		return fmt.Errorf("%s can have a user or a bearer_env, not both", s.Host)
	}
	return nil
}

func (s *Site) members() []member {
	return []member{
		required("host", bind(&s.Host, secretText(parseSiteHost))),
		optional("headers", bind(&s.Headers, headers(headerValue(), "Authorization", "Cookie", "Proxy-Authorization"))),
		optional("headers_env", bind(&s.HeadersEnv, headers(environmentVariable()))),
		optional("user", bind(&s.User, secretText(parseUser))),
		optional("password_env", bind(&s.PasswordEnv, environmentVariable())),
		optional("bearer_env", bind(&s.BearerEnv, environmentVariable())),
		optional("allow_rsa_key_exchange", bind(&s.AllowRSAKeyExchange, boolean())),
	}
}

// parseSiteHost spells the host as normalised URLs do, but keeps a default port.
func parseSiteHost(text string) (string, error) {
	u, err := weburl.NewNormalizer(nil).Parse("http://" + text)
	if err != nil || strings.ContainsAny(text, `/\@?#`) {
		return "", errors.New("expected a host name or host:port, such as example.com, with no scheme, path or wildcard")
	}
	host := strings.TrimPrefix(weburl.Origin(u), "http://")
	if _, port, err := net.SplitHostPort(text); err == nil {
		n, _ := strconv.Atoi(port)
		if n == 80 {
			host += ":80"
		}
	}
	return host, nil
}

func parseUser(text string) (string, error) {
	if strings.Contains(text, ":") {
		return "", errors.New("expected a user name without a colon; password_env names the variable that holds the password")
	}
	return text, nil
}

func environmentVariable() codec[string] {
	return secretText(func(text string) (string, error) {
		if !regexp.MustCompile(`^` + variableName + `$`).MatchString(text) {
			return "", errors.New("expected the name of an environment variable, such as SITE_TOKEN, without a $")
		}
		return text, nil
	})
}

func headerValue() codec[string] {
	return secretText(func(text string) (string, error) {
		if !httpguts.ValidHeaderFieldValue(text) {
			return "", errors.New("expected one line of text")
		}
		return text, nil
	})
}

// headers reads a map from header names to values, and refuses the names in secret.
func headers(values codec[string], secret ...string) codec[map[string]string] {
	decode := func(node *yaml.Node) (map[string]string, error) {
		if node.Kind != yaml.MappingNode {
			return nil, mistake(node, "expected header names with values, such as {Accept-Language: de}, not %s", kindOf(node))
		}
		byName := make(map[string]string)
		for key, value := range entries(node) {
			name := http.CanonicalHeaderKey(key.Value)
			_, repeated := byName[name]
			switch {
			case !httpguts.ValidHeaderFieldName(name):
				return nil, mistake(key, "expected a header name, a colon and a space, as in Accept-Language: de")
			case slices.Contains(secret, name):
				return nil, mistake(key, "%s is a secret; put it in an environment variable and write headers_env: {%[1]s: VARIABLE}", name)
			case name == "Host":
				return nil, mistake(key, "the Host header comes from the URL and cannot be set")
			case repeated:
				return nil, mistake(key, "%s is given twice", name)
			}
			text, err := values.decode(value)
			if err != nil {
				return nil, under(name, err)
			}
			byName[name] = text
		}
		if len(byName) == 0 {
			return nil, nil
		}
		return byName, nil
	}
	encode := func(byName map[string]string) *yaml.Node {
		mapping := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			mapping.Content = append(mapping.Content, literal(name), values.encode(byName[name]))
		}
		return mapping
	}
	return codec[map[string]string]{decode, encode}
}
