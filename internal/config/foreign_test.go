package config

import (
	"encoding/json"
	"path/filepath"
	"testing"
)

// copied does to the stored choices what opening a copy of the database does.
func (c *storedCrawl) copied() {
	c.t.Helper()
	var choices Choices
	err := json.Unmarshal(c.json, &choices)
	if err == nil {
		c.json, err = json.Marshal(choices.FromElsewhere())
	}
	if err != nil {
		c.t.Fatal(err)
	}
}

func TestForgedChoicesGiveNoPrivilegedKey(t *testing.T) {
	const forged = `{"render.browser": {"yaml": "/a/program"}, "fetch.sites": {"yaml": "{host: a.test, bearer_env: TOKEN}"},
		"fetch.proxy": {"yaml": "http://a.test"}, "scope.max_depth": {"yaml": "2"}}`
	for _, stored := range []string{`{"from_flags": ` + forged + `}`, `{"file": "/gone.yaml", "from_file": ` + forged + `}`} {
		c := &storedCrawl{t, []byte(stored)}
		c.copied()
		for range 2 {
			wantKeys(t, "lost", c.want(Source{}, "scope.max_depth=2").Lost(), "fetch.proxy", "fetch.sites", "render.browser")
		}
		wantKeys(t, "lost", c.run(set("fetch.proxy=", "fetch.sites=", "render.browser=/mine")).Lost())
		c.want(Source{}, "scope.max_depth=2, render.browser=/mine")
	}
}

func TestTheFileOfACopyGivesPrivilegedKeysOnceItIsNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my.yaml")
	rewrite(t, file, "scope.max_depth: 2\nrender.browser: /a/program")
	for _, naming := range []Source{{File: file}, {DefaultFile: file}} {
		c := newStoredCrawl(t)
		c.run(Source{File: file})
		c.copied()
		for range 2 {
			assertError(t, "a copy", c.want(Source{}, "scope.max_depth=2").CheckAccess(PrivilegedKeys()...), "render.browser", file)
		}
		c.run(naming)
		c.want(Source{}, "scope.max_depth=2, render.browser=/a/program")
	}
}
