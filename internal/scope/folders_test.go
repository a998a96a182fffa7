package scope

import (
	"strings"
	"testing"
)

func TestFolders(t *testing.T) {
	full := func(url string) string {
		if strings.HasPrefix(url, "/") {
			return "http://a.test" + url
		}
		return url
	}
	for _, c := range []struct{ chain, in, out string }{
		{"/", "/ /a/b https://www.a.test/a", "http://b.test/ http://a.test:81/"},
		{"/docs/", "/docs /docs/ /docs/a/b?x=1", "/ /docs2/ /docs.html /a/docs/"},
		{"/docs", "/docs /docs/a", "/ /docsearch"},
		{"/index.html", "/a", ""},
		{"/docs/intro?v=2", "/docs/install", "/blog/"},
		{"/en/docs https://a.test/en/docs https://a.test/en/docs/", "/en/docs/a", "/en/shop"},
		{"/docs/ /docs/v2/start", "/docs/v1/", "/"},
		{"/docs/ /manual/", "/docs/a /manual/a", "/"},
		{"/docs/ /", "/docs/a", "/shop"},
		{"/docs/ http://docs.test/", "http://docs.test/a", "/shop"},
	} {
		folders, chain := Folders{}, strings.Fields(c.chain)
		folders.Add("", full(chain[0]))
		for i, target := range chain[1:] {
			folders.Add(full(chain[i]), full(target))
		}
		folders.Add("", full(chain[0])) // a nightly job gives it again
		for want, urls := range map[bool]string{true: c.in, false: c.out} {
			for url := range strings.FieldsSeq(urls) {
				if folders.Contains(full(url)) != want {
					t.Errorf("seed %s: %s is inside: %v", c.chain, url, !want)
				}
			}
		}
	}
}
