package config

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestMistakesInWebhooksAndPageSelectorsAreNamed(t *testing.T) {
	for yaml, want := range map[string]string{
		"notify.webhooks: [{url: 'http://a/'}]":                                         "needs a secret_env",
		"notify.webhooks: [{url: 'a/hook', secret_env: A}]":                             "expected a URL",
		"notify.webhooks: [{url: 'http://u:hunter2@a/', secret_env: A}]":                "keep the password in an environment variable",
		"notify.webhooks: [{url: 'http://a/', secret_env: whsec_hunter2}]":              "not the secret itself",
		"notify.webhooks: [{url: '${A}', secret_env: A}, {url: '${A}', secret_env: B}]": "listed twice",
		"content.pages: [{match: a, include: ['p >']}]":                                 "expected a CSS selector",
		"content.pages:\n- match: a\n  include: #price":                                 "needs quotes",
	} {
		_, err := Parse([]byte(yaml))
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, "hunter2") {
			t.Errorf("%s: got %q, want %q", yaml, text, want)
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
