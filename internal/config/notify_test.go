package config

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestMistakesInWebhooksAndPageSelectorsAreNamed(t *testing.T) {
	for yaml, want := range map[string]string{
		"notify.webhooks: [{url: 'http://a/'}]":                                                                 "needs a secret_env",
		"notify.webhooks: [{url: 'http://a/', format: teams}]":                                                  "one of standard, slack, discord",
		"notify.webhooks: [{url: 'http://a/', format: slack, events: [site.down]}]":                             "site.held",
		"notify.webhooks: [{url: 'a/hook', secret_env: A}]":                                                     "expected a URL",
		"notify.webhooks: [{url: 'http://u:hunter2@a/', secret_env: A}]":                                        "keep the password in an environment variable",
		"notify.webhooks: [{url: 'http://a/', secret_env: whsec_hunter2}]":                                      "not the secret itself",
		"notify.webhooks: [{url: '${A}', secret_env: A}, {url: '${A}', secret_env: B}]":                         "listed twice",
		"notify.webhooks: [{url: 'http://a/hunter2', secret_env: A}, {url: 'http://a/hunter2', secret_env: B}]": "listed twice",
		"notify.webhooks: [{url: 'http://a/...#0a1b', secret_env: A}]":                                          "give its whole address",
		"content.pages: [{match: a, include: ['p >']}]":                                                         "expected a CSS selector",
		"content.pages:\n- match: a\n  include: #price":                                                         "needs quotes",
	} {
		_, err := Parse([]byte(yaml))
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, "hunter2") {
			t.Errorf("%s: got %q, want %q", yaml, text, want)
		}
	}
}

func TestAWebhooksNameHoldsNoSecret(t *testing.T) {
	for address, want := range map[string]string{
		"https://chat.test:8443/T0/hunter2": "https://chat.test:8443/...#",
		"https://chat.test?key=hunter2":     "https://chat.test/...#",
		"https://hunter2@chat.test/":        "https://chat.test/...#",
		"https://chat.test/hunter2/${KEY}":  "https://chat.test/...#",
		"${BASE}hunter2":                    "${BASE}/...#",
		"${SLACK_URL}":                      "${SLACK_URL}",
		"https://chat.test/${KEY}":          "https://chat.test/${KEY}",
	} {
		c := Default()
		c.Notify.Webhooks = []Webhook{{URL: address, SecretEnv: "A"}}
		name := c.Notify.Webhooks[0].Name()
		if !strings.HasPrefix(name, want) || strings.Contains(name+string(c.YAML()), "hunter2") {
			t.Errorf("%s is shown as %s", address, name)
		}
		if name == (Webhook{URL: address + "2"}).Name() {
			t.Errorf("%s shares its name with another", address)
		}
	}
}

func TestTheFirstMatchingPageSelectorsJoinTheGlobalOnes(t *testing.T) {
	c, err := Parse([]byte("content: {include: [main], exclude: [.ad], pages: [{match: a, include: [p]}, {match: '[ab]', exclude: [.x]}]}"))
	if err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]Selectors{
		"a": {[]string{"p"}, []string{".ad"}},
		"b": {[]string{"main"}, []string{".ad", ".x"}},
		"c": {[]string{"main"}, []string{".ad"}},
	} {
		if got := c.Content.SelectorsFor(url); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", url, got, want)
		}
	}
}
