package weburl

import "testing"

func TestTarget(t *testing.T) {
	base := NewNormalizer([]string{"gclid"}).Base("https://a.test/dir/page", "")
	for href, want := range map[string]string{
		"next#part":                              "/dir/next#part",
		"https://a.test/dir/next":                "/dir/next",
		"//b.test/x?gclid=1&id=2":                "https://b.test/x?id=2",
		"mailto:a@b.test":                        "mailto:a@b.test",
		"#note-8f3a":                             "",
		"page#top":                               "",
		"JavaScript:go()":                        "",
		"data:image/png;base64,AAAA":             "",
		"/a.zip?access_token=a1&Expires=5":       "/a.zip",
		"/a?X-Amz-Date=1&X-Amz-Signature=f&id=1": "/a?id=1",
		"/blob?sv=2024&se=2026&sig=abc":          "/blob",
		"/search?se=web":                         "/search?se=web",
		"/price?token=BTC":                       "/price?token=BTC",
		"/stars?sign=aries&utm_source=mail":      "/stars?sign=aries",
		"/art?token_id=12":                       "/art?token_id=12",
		"/a?token=fade&csrf=kQzXw":               "/a",
		"/logo.png?v=3":                          "/logo.png",
		"/logo.png?5f3a1":                        "/logo.png",
		"/chart.png?id=3":                        "/chart.png?id=3",
		"/_next/image?url=a&dpl=dpl_8Hx7":        "/_next/image?url=a",
		"/watch?v=3":                             "/watch?v=3",
		"/viewtopic.php?t=12&sid=9c1f0e77ab":     "/viewtopic.php?t=12",
		"/article.php?sid=12":                    "/article.php?sid=12",
		"/camera?t=1767225600":                   "/camera",
	} {
		if got := base.Target(href); got != want {
			t.Errorf("%s: got %q, want %q", href, got, want)
		}
	}
}

func TestCutHiddenEmail(t *testing.T) {
	for href, want := range map[string]struct {
		address string
		found   bool
	}{
		"/cdn-cgi/l/email-protection#2a4b6a48":         {"a@b", true},
		"https://a.test/cdn-cgi/l/email-protection#zz": {"", true},
		"/cdn-cgi/l/email-protection":                  {"", true},
		"/email-protection#2a4b6a48":                   {"", false},
	} {
		if address, found := CutHiddenEmail(href); address != want.address || found != want.found {
			t.Errorf("%s: got %q, %v", href, address, found)
		}
	}
}
