package analysis

import (
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

func TestFragmentsServeEachCopyOfABody(t *testing.T) {
	const a, b = "http://example.com/a", "http://example.com/b"
	f := fragmentsOf(&html.Facts{IDs: []string{"here"}, FragmentLinks: []string{"#here", "#x", "a#here", "a#y", "a#y", "./a#x", "it's"}})
	for _, c := range []struct {
		page, target string
		want         []string
	}{
		{a, a, []string{"x", "y"}},
		{b, a, []string{"here", "x", "y"}},
		{b, b, []string{"x"}},
		{a, a, []string{"x", "y"}},
	} {
		var got []string
		for _, name := range f.resolve(c.page, &boundedBase{weburl.NewNormalizer(nil).Base(c.page, ""), maxFactURLBytes})[c.target] {
			got = append(got, name[visit.FragmentKeySize:])
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s links to %q of %s, want %q", c.page, got, c.target, c.want)
		}
	}
}
