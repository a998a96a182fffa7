package sitemap

import (
	"net/url"
	"testing"
)

func TestJoinResolvesAsBaseAndReferenceWouldInTurn(t *testing.T) {
	resolve := func(refs ...string) string {
		u := &url.URL{Scheme: "https", Host: "a.test", Path: "/x/y/feed"}
		for _, ref := range refs {
			var err error
			if u, err = u.Parse(ref); err != nil {
				t.Fatal(err)
			}
		}
		return u.String()
	}
	refs := []string{"", "http://b.test", "http://b.test/p/q?r/s", "//c.test/p/", "/", "/p/q", "p", "p/", "../p/", "..", ".", "?q", "p?a:b"}
	for _, base := range refs {
		for _, ref := range append([]string{"#f"}, refs...) {
			if got, want := resolve(join(base, ref)), resolve(base, ref); got != want {
				t.Errorf("%q then %q: got %s, want %s", base, ref, got, want)
			}
		}
	}
}
