package weburl

import "testing"

func TestQueriesAreInTheCharsetOfTheirPage(t *testing.T) {
	for _, test := range []struct{ href, charset, want string }{
		{"/да?q=да&r=%D0%B4#да", "windows-1251", "/%D0%B4%D0%B0?q=%E4%E0&r=%D0%B4"},
		{"/?q=да", "utf-8", "/?q=%D0%B4%D0%B0"},
		{"/?q=да", "UTF-16LE", "/?q=%D0%B4%D0%B0"},
		{"/?q=да", "", "/?q=%D0%B4%D0%B0"},
		{"/?q=éд", "windows-1252", "/?q=%E9%26%231076%3B"},
		{"/?q=表 a", "shift_jis", `/?q=%95\%20a`},
	} {
		got, err := NewNormalizer(nil).Base("http://a.test/", "").Resolve(EncodeQuery(test.href, test.charset))
		if err != nil || got != "http://a.test"+test.want {
			t.Errorf("%s in %s: got %s, %v; want %s", test.href, test.charset, got, err, test.want)
		}
	}
}
