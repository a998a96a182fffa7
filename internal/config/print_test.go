package config

import (
	"bytes"
	"strings"
	"testing"
)

const oddValues = `
scope: {hosts: any, include: ['^a''b: #c', 'null', "\t\u0085é"], exclude: '[0-9]{2,}', max_depth: 0, max_pages_per_host: 0,
  sitemaps: false, follow_nofollow: true, drop_params: ['*', 'a[]'], skip_extensions: []}
fetch:
  user_agent: Mozilla/5.0 (compatible; tiercel/VERSION; +https://example.com/)
  concurrency: 1
  per_host: 1
  delay: 0.25ms
  max_crawl_delay: 0
  timeout: 90s
  retries: 0
  max_body: 1234567
  allow_private: true
  obey_robots: false
  proxy: socks5://me:${PASSWORD}@[::1]:1080
  ca_file: C:\certs\my ca.pem
  sites:
    - {host: a.test, user: me, password_env: A, headers: {x-b: '', X-A: 'a, {b}'}}
    - {host: 'b.test:8443', bearer_env: B, headers_env: {Cookie: C}}
content: {include: ['#main > p', '[role=main]'], exclude: 'nav, .ad'}
layers:
  realtime: {interval: 1w, min_interval: 1.5s, max_pages: 0}
  daily.interval: 13h
  base: {interval: 49h, min_interval: 1ms}
  budget: 1234.5
  pins: {match: /news$, layer: base}
dedup: {switch_ratio: 1, switch_margin: 1e-9, near: false, near_threshold: 1, learn_params: false, soft_errors: false}
pagerank: {interval: 1s, damping: 0.5}
history.keep: 0
`

func assertPrintsBack(t *testing.T, c *Config) {
	t.Helper()
	printed := c.YAML()
	again := mustParse(t, string(printed))
	assertEqual(t, "printed and parsed", again, c)
	if !bytes.Equal(again.YAML(), printed) {
		t.Errorf("printed once:\n%s\nand twice:\n%s", printed, again.YAML())
	}
}

func TestOddValuesPrintBack(t *testing.T) {
	c := mustParse(t, oddValues)
	assertPrintsBack(t, c)
	if !strings.Contains(c.Fetch.UserAgent, product()+";") || bytes.Contains(c.YAML(), []byte(product())) {
		t.Errorf("the version should be in the user agent %q, and not in the printed config", c.Fetch.UserAgent)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(oddValues)
	f.Add("x-a: &a {delay: 1h30m}\nfetch: {<<: *a}")
	f.Add(`{"fetch": {"sites": [{"host": "a", "user": "b", "password_env": "C"}]}}`)
	f.Fuzz(func(t *testing.T, content string) {
		c, err := Parse([]byte(content))
		if err == nil {
			assertPrintsBack(t, c)
		} else if strings.ContainsAny(err.Error(), "\x1b\r\n") {
			t.Errorf("unescaped message %q", err)
		}
	})
}
