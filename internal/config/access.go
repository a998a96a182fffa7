package config

import (
	"errors"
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
	return secretScalar(func(text string) (string, error) {
		if text == "" {
			return "", nil
		}
		const standIn = "variable"
		u, err := url.Parse(regexp.MustCompile(`\$\{`+variableName+`\}`).ReplaceAllString(text, standIn))
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) ||
			strings.Trim(u.RequestURI(), "/")+u.Fragment != "" || strings.LastIndex(text, "${") > strings.LastIndex(text, "@") {
			return "", errors.New("expected a URL such as http://host:3128 or socks5://user:${PROXY_PASSWORD}@host:1080")
		}
		if password, ok := u.User.Password(); ok && (password != standIn || !strings.Contains(text, "}@")) {
			return "", errors.New("keep the password in an environment variable, and write http://user:${PROXY_PASSWORD}@host:3128")
		}
		return text, nil
	}, quote)
}

// site reads an item that is to follow those in earlier.
func site(earlier *[]Site) codec[Site] {
	const example = "{host: example.com, bearer_env: EXAMPLE_TOKEN}"
	return codec[Site]{
		decode: func(node *yaml.Node) (Site, error) {
			var s Site
			if err := decodeRecord(node, example, s.members()); err != nil {
				return Site{}, err
			}
			switch {
			case s.Host == "":
				return Site{}, mistake(node, "a site needs a host, as in %s", example)
			case slices.ContainsFunc(*earlier, func(other Site) bool { return other.Host == s.Host }):
				return Site{}, mistake(node, "%s is listed twice; join the two items", s.Host)
			case (s.User == "") != (s.PasswordEnv == ""):
				return Site{}, mistake(node, "%s needs both user and password_env, or neither", s.Host)
			case s.User != "" && s.BearerEnv != "":
				return Site{}, mistake(node, "%s can have a user or a bearer_env, not both", s.Host)
			}
			return s, nil
		},
		encode: func(s Site) string { return encodeRecord(s.members()) },
	}
}

func (s *Site) members() []member {
	return []member{
		{"host", bind(&s.Host, secretScalar(parseSiteHost, quote))},
		{"headers", bind(&s.Headers, headers(headerValue(), "Authorization", "Cookie", "Proxy-Authorization"))},
		{"headers_env", bind(&s.HeadersEnv, headers(environmentVariable()))},
		{"user", bind(&s.User, secretScalar(parseUser, quote))},
		{"password_env", bind(&s.PasswordEnv, environmentVariable())},
		{"bearer_env", bind(&s.BearerEnv, environmentVariable())},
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
		if n, _ := strconv.Atoi(port); n == 80 {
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
	return secretScalar(func(text string) (string, error) {
		if !regexp.MustCompile(`^` + variableName + `$`).MatchString(text) {
			return "", errors.New("expected the name of an environment variable, such as SITE_TOKEN, without a $")
		}
		return text, nil
	}, quote)
}

func headerValue() codec[string] {
	return secretScalar(func(text string) (string, error) {
		if !httpguts.ValidHeaderFieldValue(text) {
			return "", errors.New("expected one line of text")
		}
		return text, nil
	}, quote)
}

// headers reads a map from header names, other than the secret ones, to values.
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
	encode := func(byName map[string]string) string {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			parts = append(parts, quote(name)+": "+values.encode(byName[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return codec[map[string]string]{decode, encode}
}
