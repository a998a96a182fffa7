package filter

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/officetest"
	"github.com/tiercel-crawler/tiercel/crawler/filter/parsed"
	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdftest"
	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

func response(name, contentType, body string) Response {
	return Response{URL: "http://a.test/docs/" + name, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

func tryRead(t *testing.T, name, body string) (*parsed.Body, error) {
	t.Helper()
	pages, err := html.New(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	r := New()
	defer r.Close()
	return r.Read(t.Context(), response(name, "", body), pages)
}

func read(t *testing.T, name, body string) *parsed.Body {
	t.Helper()
	content, err := tryRead(t, name, body)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func wantMarkdown(t *testing.T, content *parsed.Body, want string) {
	t.Helper()
	got := content.Document.Markdown(document.MarkdownOptions{URL: "http://a.test/docs/file"})
	if difference := cmp.Diff(want, strings.TrimSpace(got)); difference != "" {
		t.Error(difference)
	}
}

// fixture returns a file that LibreOffice saved.
func fixture(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func zipOf(parts officetest.Parts) string { return parts.Zip() }

func TestFormat(t *testing.T) {
	const pdf, html, binary = "%PDF-1.7\n", "<!DOCTYPE html><title>Sign in</title>", "\x00\x01\x02\x03\x04"
	for _, test := range []struct {
		name, contentType, body string
		want                    Format
	}{
		{"a", "text/html", html, Page},
		{"a.txt", "text/plain", "# Not Markdown", Page},
		{"download?id=7", "text/html", pdf, PDF},
		{"a.pdf", "application/octet-stream", "Warning: headers already sent\n" + pdf, PDF},
		{"a", "text/html", "<p>A PDF starts with %PDF-1.7", Page},
		{"a.pdf", "application/pdf", html, Page},
		{"a.pdf", "application/pdf", binary, PDF},
		{"a.pdf", "image/png", "\x89PNG\r\n\x1a\n" + binary, Unsupported},
		{"a", "text/html", fixture(t, "manual.docx"), Office},
		{"a", "", fixture(t, "manual.odt"), Office},
		{"a", "application/zip", zipOf(map[string]string{"photo.jpg": ""}), Unsupported},
		{"a", "application/msword", "\xd0\xcf\x11\xe0" + binary, Unsupported},
		{"README.md", "text/plain; charset=utf-8", `<div align="center">`, Markdown},
		{"README.MD?raw", "application/octet-stream", "# Title", Markdown},
		{"README.md", "text/html", "<h1>Rendered by the site</h1>", Page},
		{"a.md", "text/markdown", html, Page},
		{"a.md", "application/octet-stream", binary, Unsupported},
		{"a", "application/problem+json", "{}", JSON},
		{"a", "application/octet-stream", ` [1, 2]`, JSON},
		{"a", "Text/XML; charset=utf-8", "<a/>", XML},
		{"a.svg", "image/svg+xml", "<svg/>", Unsupported},
		{"a.csv", "application/vnd.ms-excel", "a;b", CSV},
		{"a.csv", "text/csv", "\xff\xfea\x00,\x00b\x00\n\x001\x00,\x002\x00", CSV},
		{"a.js", "text/javascript", "{}", Unsupported},
	} {
		if got := response(test.name, test.contentType, test.body).Format(); got != test.want {
			t.Errorf("%s as %q, starting %.20q: got format %d, want %d", test.name, test.contentType, test.body, got, test.want)
		}
	}
}

func TestPagesAreReadByTheirTypeOrElseByTheirLook(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00"
	pages, err := html.New(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		contentType, body string
		want              string // the text; none if it is not a page
	}{
		{"TEXT/HTML;;charset", "<p>a", "a"},
		{"text/html, text/html", "<p>a", "a"},
		{"text/plain", "<p>a", "<p>a"},
		{"text/plain; charset=utf-16be", "\x00a\x00b\x00c\x00d", "abcd"},
		{"application/pdf; charset=koi8-r", "<html>\xc4\xc1", "да"},
		{"", "\xef\xbb\xbf\n<!doctype html>a", "a"},
		{"", "\xff\xfe<\x00p\x00>\x00a\x00", "a"},
		{"html", "<main>a", "a"},
		{"", `<?xml version="1.0"?><html>a`, "a"},
		{"", "a < b", "a < b"},
		{"", `<?xml version="1.0"?><rss>a`, ""},
		{"", png, ""},
		{"text/html", png, ""},
		{"text/plain", "%PDF-1.7\n", ""},
		{"application/json", "{}", ""},
	} {
		r, got := response("a", test.contentType, test.body), ""
		if r.Format() == Page {
			page, err := New().Read(t.Context(), r, pages)
			if err != nil {
				t.Fatal(err)
			}
			got = page.Text
		}
		if got != test.want {
			t.Errorf("%q as %q: got the text %q, want %q", test.body, test.contentType, got, test.want)
		}
	}
}

func TestUse(t *testing.T) {
	const urls, feed = "http://a.test/1\nhttp://a.test/2\n", "<rss><channel/></rss>"
	for _, test := range []struct {
		name, contentType, body string
		want                    visit.Want
		followsSitemaps         bool
		use                     Use
	}{
		{"a", "text/html", "<p>a", visit.WantPage, true, AsDocument},
		{"a", "image/png", "\x89PNG", visit.WantSeed, true, Refuse},
		{"a", "text/html", feed, visit.WantPage, true, AsListing},
		{"a", "text/xml", feed, visit.WantPage, false, Refuse},
		{"a", "text/xml", feed, visit.WantSeed, false, AsListing},
		{"a", "text/plain", urls, visit.WantPage, true, AsDocument},
		{"a", "text/plain", urls, visit.WantSeed, true, AsListing},
		{"a", "text/html", "<p>a", visit.WantListing, true, AsListing},
		{"llms.txt", "text/plain", "# Site", visit.WantListing, true, AsDocument},
		{"a.json", "application/json", "{}", visit.WantPage, true, Refuse},
		{"a.json", "application/json", "{}", visit.WantSeed, true, AsDocument},
		{"a.json", "text/plain", "{}", visit.WantPage, true, AsDocument},
	} {
		use, reason := response(test.name, test.contentType, test.body).Use(test.want, test.followsSitemaps)
		if use != test.use || (reason != "") != (use == Refuse) {
			t.Errorf("%+v: got %d with the reason %q", test, use, reason)
		}
	}
}

func TestTitleIsTheFilesOwnOrItsHeadingOrItsName(t *testing.T) {
	for body, want := range map[string]string{
		"--- \ntitle: \"Own\\e title\"\n--- \n# Heading": "Own title",
		"Words.\n\n## A *heading*":                       "A heading",
		"Words.":                                         "field notes.md",
	} {
		if got := read(t, "field%20notes.md?v=2", body).Title; got != want {
			t.Errorf("%q has the title %q, want %q", body, got, want)
		}
	}
	download := response("get?id=1", "", "")
	download.Header.Set("Content-Disposition", `attachment; filename*=UTF-8''caf%C3%A9.csv`)
	if got := download.Name(); got != "café.csv" {
		t.Errorf("got the name %q", got)
	}
}

func TestCopies(t *testing.T) {
	prose := testweb.Prose("kettle", 120)
	similarity := func(a, b *parsed.Body) float64 { return dedup.Similarity(a.Sketch, b.Sketch) }
	page, twin := read(t, "k1", "<!doctype html><nav>Home</nav><main><h1>Manual of the K1</h1><p>"+prose), read(t, "k1.md", "# Manual of the K1\n\n"+prose)
	if got := similarity(page, twin); got != 1 {
		t.Errorf("a page and its twin are %v alike", got)
	}
	generated := read(t, "k1", "<!doctype html><main><h1>Manual of the K1</h1><p>"+prose+"<p>"+testweb.Prose("history", 50))
	if got := similarity(twin, generated); got < 0.9 {
		t.Errorf("a twin and its page, which has a generated part, are %v alike", got)
	}
	longer := read(t, "k1.md", "# Manual of the K1\n\n"+prose+"\n\n"+testweb.Prose("history", 50))
	if got := similarity(longer, page); got > 0.8 {
		t.Errorf("a file that has text of its own is %v alike to the page", got)
	}
	if got := similarity(twin, read(t, "k2.md", "# Manual of the K2\n\n"+prose)); got != 0 {
		t.Errorf("the manuals of two models are %v alike", got)
	}
	if got := similarity(read(t, "a.csv", "price,1,"+prose), read(t, "b.csv", "price,2,"+prose)); got != 0 {
		t.Errorf("tables with different figures are %v alike", got)
	}
}

func TestScansWithTheSameStampAreNoCopies(t *testing.T) {
	scan := func(shade string) *parsed.Body {
		picture := strings.Replace(pdftest.Picture, "ID 80", "ID "+shade, 1)
		stamped := pdftest.Page{{Raw: picture}, {X: 50, Y: 400, Text: "Scanned with a phone"}}
		return read(t, "scan.pdf", string(pdftest.File{Pages: []pdftest.Page{stamped}}.Bytes()))
	}
	dark, mirrored, light := scan("10"), scan("10"), scan("F0")
	if dark.Text != "Scanned with a phone" || dark.Fingerprint != mirrored.Fingerprint {
		t.Errorf("got %q, and the fingerprints %v and %v for one file", dark.Text, dark.Fingerprint, mirrored.Fingerprint)
	}
	if dark.Fingerprint == light.Fingerprint || dark.Sketch != nil {
		t.Error("different pictures may pass for copies")
	}
}

func TestBriefTwins(t *testing.T) {
	const source = `<!doctype html><nav>%s</nav><main><h1>Install</h1><p>Run the <a href="/setup">installer</a>.</main>`
	page, twin := read(t, "a", fmt.Sprintf(source, "Home")), read(t, "a.md", "# Install\n\nRun the [installer](/setup.md).")
	if got := dedup.Similarity(page.Sketch, twin.Sketch); got < 0.9 || !slices.Equal(page.Sketch.Keys(), twin.Sketch.Keys()) {
		t.Errorf("a page and its twin are %v alike, or have other keys", got)
	}
	for name, other := range map[string]*parsed.Body{
		"another page":     read(t, "b", fmt.Sprintf(source, "Shop")),
		"another word":     read(t, "b.md", "# Install\n\nRun the updater."),
		"another headline": read(t, "c.md", "# Update\n\nRun the installer."),
	} {
		if got := dedup.Similarity(page.Sketch, other.Sketch); got != 0 {
			t.Errorf("%s is %v alike", name, got)
		}
	}
	if twin.Fingerprint == read(t, "d.md", "# Install\n\nRun the [installer](/other.md).").Fingerprint {
		t.Error("short files with different links have one fingerprint")
	}
}

func TestOtherArchivesAreUnsupported(t *testing.T) {
	if _, err := tryRead(t, "a.docx", zipOf(map[string]string{"photo.jpg": ""})); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
