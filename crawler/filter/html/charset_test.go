package html_test

import (
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
)

func TestCharsets(t *testing.T) {
	const cyrillic, meta = "\xe4\xe0", `<meta charset="windows-1251">`
	for name, c := range map[string]struct{ contentType, body, want string }{
		"BOM before header":      {"text/html; charset=koi8-r", "\xef\xbb\xbfда", "да"},
		"UTF-16 by BOM":          {"text/html", "\xff\xfe<\x00p\x00>\x00\x34\x04\x30\x04", "да"},
		"UTF-16 by header":       {"text/plain; charset=utf-16be", "\x00a\x00b\x00c\x00d", "abcd"},
		"header before meta":     {`text/html;charset="Shift_JIS"`, meta + "\x93\xfa", "日"},
		"unknown header":         {"text/html; charset=none", meta + cyrillic, "да"},
		"http-equiv":             {"text/html", `<META content='text/html; charset=cp1251' HTTP-EQUIV=Content-Type>` + cyrillic, "да"},
		"late meta":              {"text/html", "<!--" + strings.Repeat("-x", 2000) + "-->" + meta + cyrillic, "да"},
		"meta in a script":       {"text/html", "<script>'" + meta + "'</script>да", "да"},
		"meta claims UTF-16":     {"text/html", `<meta charset=utf-16>да`, "да"},
		"meta before XML":        {"text/html", `<?xml version="1.0" encoding="koi8-r"?>` + meta + cyrillic, "да"},
		"XML declaration":        {"application/xhtml+xml", `<?xml version="1.0" encoding='windows-1251'?>` + cyrillic, "да"},
		"late undeclared UTF-8":  {"text/html", strings.Repeat(" ", 5000) + "però", "però"},
		"undeclared and invalid": {"text/html", "per\xf2 \x80", "però €"},
		"declared but invalid":   {htmlType, "per\xf2!", "per\ufffd!"},
		"meta in plain text":     {"text/plain", meta + "да", meta + "да"},
	} {
		if got := readWith(t, newFilter(t, nil, nil), []byte(c.body), c.contentType).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestIsDocument(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00"
	for _, c := range []struct {
		contentType, body string
		want              string // the text; none if it is not a document
	}{
		{"TEXT/HTML;;charset", "<p>a", "a"},
		{"text/html, text/html", "<p>a", "a"},
		{"text/plain", "<p>a", "<p>a"},
		{"", "\xef\xbb\xbf\n<!doctype html>a", "a"},
		{"html", "<main>a", "a"},
		{"", `<?xml version="1.0"?><html>a`, "a"},
		{"", "a < b", "a < b"},
		{"", `<?xml version="1.0"?><rss>a`, ""},
		{"", png, ""},
		{"text/html", png, ""},
		{"text/plain", "%PDF-1.7\n", ""},
		{"application/json", "{}", ""},
	} {
		isDocument := html.IsDocument(c.contentType, []byte(c.body))
		if text := readWith(t, newFilter(t, nil, nil), []byte(c.body), c.contentType).Text; text != c.want || isDocument != (c.want != "") {
			t.Errorf("%q as %q: is a document: %t; text %q, want %q", c.body, c.contentType, isDocument, text, c.want)
		}
	}
}
