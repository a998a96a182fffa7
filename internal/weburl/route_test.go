package weburl

import "testing"

func TestHashRoutesAreKeptOnlyWhenAskedFor(t *testing.T) {
	plain := NewNormalizer([]string{"utm_*"})
	const page = "https://example.com/app/?v=1#/users/7"
	for href, want := range map[string]string{
		"#/guide":                 "https://example.com/app/?v=1#/guide",
		"/#!/a b/é?x=1":           "https://example.com/#!/a%20b/%C3%A9?x=1",
		"other#/guide#setup":      "https://example.com/app/other#/guide",
		"#/guide?utm_source=mail": "https://example.com/app/?v=1#/guide",
		"?utm_source=mail#/a?b":   "https://example.com/app/#/a?b",
		"#/":                      "https://example.com/app/?v=1",
		"#!/":                     "https://example.com/app/?v=1",
		"#setup":                  "https://example.com/app/?v=1",
		"#!":                      "https://example.com/app/?v=1",
	} {
		got, err := plain.WithRoutes().Base(page, "").Resolve(href)
		if again, _ := plain.WithRoutes().Parse(got); err != nil || got != want || again != want {
			t.Errorf("%q gives %q and then %q (%v), want %q", href, got, again, err, want)
		}
		served, _ := CutRoute(want)
		if got, _ := plain.Base(page, "").Resolve(href); got != served {
			t.Errorf("without routes, %q gives %q", href, got)
		}
	}
}

func TestARouteIsNoPartOfPathOrQuery(t *testing.T) {
	const u = "https://example.com/app?a=1&b=2#/photo.jpg?a=3"
	got := [...]string{Path(u), Query(u), RequestURI(u), Extension(u), WithoutParams(u, func(name string) bool { return name == "a" })}
	if want := [...]string{"/app", "a=1&b=2", "/app?a=1&b=2", "", "https://example.com/app?b=2#/photo.jpg?a=3"}; got != want {
		t.Errorf("got %q", got)
	}
	if _, trapped := Trap("https://example.com/#/a/a/a/a/a/a/a"); !trapped {
		t.Error("a route that keeps growing is no trap")
	}
}
