package config

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const everyKey = `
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

func TestEveryKeyPrintsBack(t *testing.T) {
	c := mustParse(t, everyKey)
	if changed := c.Changed(Default()); !slices.Equal(changed, Keys()) {
		t.Errorf("the sample changes only %q", changed)
	}
	assertPrintsBack(t, c)
	if !strings.Contains(c.Fetch.UserAgent, product()+";") || bytes.Contains(c.YAML(), []byte(product())) {
		t.Errorf("the version should be in the user agent %q, and not in the printed config", c.Fetch.UserAgent)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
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

func readRepoFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func TestDefaultFileIsTheBuiltInConfig(t *testing.T) {
	content := readRepoFile(t, "configs/default.yaml")
	assertEqual(t, "configs/default.yaml", mustParse(t, content), Default())
	if content != string(Default().YAML()) {
		t.Error("configs/default.yaml is out of date; run: go run ./cmd/tiercel config > configs/default.yaml")
	}
}

func TestExamplesLoad(t *testing.T) {
	var examples []string
	for _, name := range []string{"site-audit", "news-monitor", "search-corpus"} {
		examples = append(examples, readRepoFile(t, "configs/"+name+".yaml"))
	}
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readRepoFile(t, "docs/configuration.md"), -1) {
		examples = append(examples, block[1])
	}
	for _, example := range examples {
		if len(mustParse(t, example).Changed(Default())) == 0 {
			t.Errorf("this example changes nothing:\n%s", example)
		}
	}
}

func TestReferenceMatchesTheCode(t *testing.T) {
	var want []string
	for _, s := range Default().settings() {
		value := "`" + s.field.encode() + "`"
		if strings.Contains(value, "\n") {
			value = "see below"
		}
		want = append(want, fmt.Sprintf("| `%s` | %s | %s |", s.key, value, [...]string{live: "live", onRestart: "restart"}[s.applies]))
	}
	got := regexp.MustCompile("(?m)^\\| `[a-z_.]+` \\|[^|]*\\|[^|]*\\|").FindAllString(readRepoFile(t, "docs/configuration.md"), -1)
	if !slices.Equal(got, want) {
		t.Errorf("docs/configuration.md has the rows\n%s\nbut should have\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
