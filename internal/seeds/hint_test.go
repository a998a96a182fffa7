package seeds

import (
	"strings"
	"testing"
)

func TestPathHint(t *testing.T) {
	for urls, want := range map[string]string{
		"http://a.test/docs/":                "/docs/",
		"http://a.test/docs":                 "/docs/",
		"http://a.test/docs/v2/index.html":   "/docs/v2/",
		"http://b.test/ http://a.test/docs/": "/docs/",
		"http://a.test/":                     "",
		"http://a.test/sitemap.xml":          "",
		"http://a.test/ http://a.test/docs/": "",
		"http://a.test/docs/ http://a.test/": "",
	} {
		var hint PathHint
		for url := range strings.FieldsSeq(urls) {
			hint.Add(Seed{URL: url})
		}
		if _, got := hint.Folder(); got != want {
			t.Errorf("%s: got %q, want %q", urls, got, want)
		}
	}
}
