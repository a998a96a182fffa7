package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func zip(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func urlset(locs ...string) string {
	return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` + strings.Join(locs, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

func entries(urls ...string) []Entry {
	var all []Entry
	for _, url := range urls {
		all = append(all, Entry{URL: url})
	}
	return all
}

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

type sample struct {
	name, document string
	want           Listing
}

func samples() []sample {
	return []sample{
		{"sitemap with extensions", `
			<?xml version="1.1"?><?xml-stylesheet href="s.xsl"?><!-- generated -->
			<urlset xmlns:image="i" xmlns:xhtml="x" xmlns:news="n">
			<url><image:image><image:loc>/a.png</image:loc></image:image><lastmod> 2026-01-02 </lastmod><loc>
				/a
			</loc><xhtml:link rel="alternate" href="/fr"/></url>
			<url><image:loc>/b.png</image:loc><image><loc>/c.png</loc></image><loc>/b</loc></url>
			<!-- <url><loc>/old</loc></url> -->
			<url><loc>/c</loc><news:news><news:publication_date>2026-01-03</news:publication_date></news:news></url>
			</urlset>`, Listing{Entries: []Entry{{URL: "/a", Modified: day(2)}, {URL: "/b"}, {URL: "/c", Modified: day(3)}}}},
		{
			"index with prefixes", `<s:sitemapindex xmlns:s="s"><s:sitemap><s:loc>/1.xml</s:loc><s:lastmod>2026-01-04</s:lastmod></s:sitemap></s:sitemapindex>`,
			Listing{Entries: []Entry{{URL: "/1.xml", Modified: day(4), Nested: true}}},
		},
		{
			"escapes", urlset("/?a=1&amp;b=&#50;&#x33;&apos;", "/?a=1&copy=2&b&region;&", "<![CDATA[/?a&amp;b]]>", " /a<![CDATA[b]]>c "),
			Listing{Entries: entries("/?a=1&b=23'", "/?a=1&copy=2&b&region;&", "/?a&amp;b", "/abc")},
		},
		{"overlong base", `<urlset xml:base="` + strings.Repeat("x/", maxBaseBytes) + `"><url><loc>a</loc></url></urlset>`, Listing{Entries: entries("a")}},
		{"empty sitemap", "<urlset/>", Listing{}},
		{"two documents joined", urlset("/a") + `<?xml version="1.0"?>` + urlset("/b"), Listing{Entries: entries("/a", "/b")}},
		{
			"after PHP's warnings", strings.Repeat("<br />\n<b>Notice</b>:  No key in <b>map.php</b> on line <b>3</b><br />\n", 2) +
				`<?xml version="1.0"?>` + urlset("/a") + "<br />", Listing{Entries: entries("/a")},
		},
		{"within a line of warnings", "<br /><b>Warning</b>: x<br />" + urlset("/a") + "<br />", Listing{Entries: entries("/a")}},
		{"text after a plain warning", "\nDeprecated: f() in map.php on line 3\nhttp://a.test/a", Listing{Entries: entries("http://a.test/a")}},
		{"unclosed entry", "<urlset><url><loc>/a</loc><url><loc>/b</loc></url></urlset>", Listing{Entries: entries("/a", "/b")}},
		{
			"unusable entries", urlset("", "/a", "/"+strings.Repeat("x", maxURLBytes)),
			Listing{Entries: entries("/a"), Problem: "no usable URL in 2 of its entries"},
		},
		{"cut in a URL", "<urlset><url><loc>/a</loc></url><url><loc>/hal", Listing{Entries: entries("/a"), Problem: errUnclosed.Error(), IsCutShort: true}},
		{"cut after a URL", "<urlset><url><loc>/a</loc><lastm", Listing{Entries: entries("/a"), Problem: errUnclosed.Error(), IsCutShort: true}},
		{"RSS", `<!DOCTYPE rss [<!ENTITY nbsp "&#160;">]><rss version="2.0"><channel><title/><link>/home</link>
			<image><url>/logo.png</url></image>
			<item><title>1 < 2 ` + "\x0c\xff" + `</title><description>` + strings.Repeat("<br>", 100) + `<script></description>
				<link>/a</link><pubDate>Fri, 02 Jan 2026 00:00:00 GMT</pubDate><atom:updated>2026-01-05</atom:updated></item>
			<item><atom:link rel="self" href="/self"/><guid>http://a.test/b</guid></item>
			<item><guid isPermaLink="false">http://a.test/?p=3</guid><atom:link href="/c"/></item>
			</channel></rss>`, Listing{Feed: true, Entries: []Entry{{URL: "/a", Modified: day(5)}, {URL: "http://a.test/b"}, {URL: "/c"}}}},
		{
			"RDF", `<rdf:RDF xmlns:rdf="r" xmlns="http://purl.org/rss/1.0/"><channel><link>/home</link></channel>
			<item rdf:about="http://a.test/id"><link>/a</link><dc:date>2026-01-02</dc:date></item><item rdf:about="http://a.test/b"/></rdf:RDF>`,
			Listing{Feed: true, Entries: []Entry{{URL: "/a", Modified: day(2)}, {URL: "http://a.test/b"}}},
		},
		{"Atom", `<feed xml:base="http://a.test/blog/"><link href="/home"/><updated>2026-01-09</updated>
			<entry><link rel="edit" href="/edit"/><link type="application/pdf" href="a.pdf"/><link rel="alternate" type="text/html" href="a?x=1&amp;y&copy=2"/>
				<updated>2026-01-03T00:00:00Z</updated><published>2026-01-01T00:00:00Z</published></entry>
			<entry xml:base="2026/"><source><link href="/origin"/><updated>2026-01-08</updated></source><link href="b"></link></entry>
			</feed>`, Listing{Feed: true, Entries: []Entry{{URL: "http://a.test/blog/a?x=1&y&copy=2", Modified: day(3)}, {URL: "http://a.test/blog/2026/b"}}}},
		{
			"text", "\uFEFF# pages\r\nhttp://a.test/a\r\n\r\n  HTTPS://a.test/b \rhttp://a.test/c",
			Listing{Entries: entries("http://a.test/a", "HTTPS://a.test/b", "http://a.test/c")},
		},
	}
}

func TestListings(t *testing.T) {
	for _, c := range samples() {
		for form, document := range map[string]string{
			"plain": c.document, "gzipped": zip(c.document), "gzipped twice": zip(zip(c.document)), "gzipped with a tail": zip(c.document) + "\n",
		} {
			got, err := Read(iotest.OneByteReader(strings.NewReader(document)), "text/html", nil)
			if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
				t.Errorf("%s, %s: %v\n%s", c.name, form, err, diff)
			}
			if !Sniff("text/html", []byte(document[:min(len(document), peekSize)])) {
				t.Errorf("%s, %s: not recognised", c.name, form)
			}
		}
	}
}

func TestOtherDocuments(t *testing.T) {
	for _, document := range []string{
		"", " \n", "Not found", "\x89PNG\r\n\x1a\n\x00", `{"url": "http://a.test/"}`, zip("a tar file"),
		"<!DOCTYPE html><html><feed></feed>", "<p>See <rss>", "<!-- <urlset> --><HTML>", "<?xml version='1.0'?><html><body><urlset>",
		"<html><pre><?xml version='1.0'?>" + urlset("/a"), "<svg/>", `<rdf:RDF xmlns="http://xmlns.com/foaf/0.1/"><item/></rdf:RDF>`,
		strings.Repeat("prose\n", 100) + "http://a.test/",
	} {
		if got, err := Read(strings.NewReader(document), "application/xml", nil); !errors.Is(err, ErrNotListing) {
			t.Errorf("%q: got %v and %v", document, got, err)
		}
		if Sniff("application/rss+xml", []byte(document)) {
			t.Errorf("%q was recognised", document)
		}
	}
}

// Read is told that it has a listing. Sniff is not, and must not take a page for one.
func TestReadIsMoreLenientThanSniff(t *testing.T) {
	for document, want := range map[string]Listing{
		"<p>The cache is full.\n<?xml version='1.0'?>" + urlset("/a"): {Entries: entries("/a")},
		"My pages\nhttp://a.test/a\n":                                 {Entries: entries("http://a.test/a"), Problem: "no usable URL in 1 of its entries"},
		"http://a.test/a b\n":                                         {Entries: entries("http://a.test/a b")},
	} {
		got, err := Read(strings.NewReader(document), "", nil)
		if diff := cmp.Diff(want, got); diff != "" || err != nil || Sniff("", []byte(document)) {
			t.Errorf("%q: %v, or it was recognised\n%s", document, err, diff)
		}
	}
}

func TestAPageThatShowsASitemapStaysAPage(t *testing.T) {
	for _, start := range []string{
		"<h1>Sitemaps</h1><pre>", "# Sitemaps\n```xml\n", "Warning: this is only an example.\n", "<b>Warning</b>: an example<br />",
		"<br /><b>Warning</b>: x<br />\n<!doctype html>", "<br /><b>Warning</b>: x<br />\n<textarea>",
	} {
		if Sniff("text/html", []byte(start+`<?xml version="1.0"?>`+urlset("/a"))) {
			t.Errorf("%q was recognised", start)
		}
	}
}

func TestSniffNeedsOnlyTheStart(t *testing.T) {
	var urls []string
	for i := range 5000 {
		urls = append(urls, fmt.Sprintf("https://a.test/%x", i*i*7919))
	}
	for _, document := range []string{urlset(urls...), strings.Join(urls, "\n")} {
		for _, form := range []string{document, zip(document)} {
			for size := peekSize - 30; size <= peekSize; size++ {
				if !Sniff("", []byte(form[:size])) {
					t.Fatalf("%.20q was not recognised in %d bytes", form, size)
				}
			}
		}
	}
}

func TestCharsets(t *testing.T) {
	declare := func(charset string) string { return "\n<?xml version='1.0' encoding='" + charset + "'?>" }
	for _, c := range []struct {
		charset                encoding.Encoding
		head, contentType, url string
	}{
		{unicode.UTF8BOM, declare("ISO-8859-1"), "", "/é"},
		{unicode.UTF8, declare("UTF-16"), "", "/é"},
		{unicode.UTF8, declare("nonsense"), "", "/é"},
		{unicode.UTF8, declare("utf-8"), "text/xml; charset=iso-8859-1", "/é"},
		{charmap.ISO8859_1, declare("ISO-8859-1"), "text/xml; charset=utf-8", "/é"},
		{charmap.Windows1251, "", `text/xml; Charset="windows-1251"`, "/да"},
		{unicode.UTF8, "", "text/xml; charset=ISO-8859-1", "/é"},
		{charmap.ISO8859_1, "<br /><b>Warning</b>: x<br />" + declare("ISO-8859-1"), "", "/é"},
		{japanese.ISO2022JP, declare("ISO-2022-JP"), "", "/日本"},
		{japanese.ShiftJIS, declare("Shift_JIS"), "", "/日本"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), declare("UTF-16"), "", "/é"},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "", "", "/é"},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "", "", "/é"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "", "", "/é"},
	} {
		document, _ := c.charset.NewEncoder().String(c.head + urlset(c.url))
		got, err := Read(strings.NewReader(document), c.contentType, nil)
		if diff := cmp.Diff(Listing{Entries: entries(c.url)}, got); diff != "" || err != nil || !Sniff(c.contentType, []byte(document)) {
			t.Errorf("%v, %q: %v, or not recognised\n%s", c.charset, c.head, err, diff)
		}
	}
}

func TestLatin1InTheHeaderCountsOnlyForWhatIsNotUTF8(t *testing.T) {
	const url = "http://a.test/café"
	for _, written := range []string{url, "http://a.test/caf\xe9"} {
		xml := `<urlset><url><loc>` + written + `</loc><link rel="alternate" hreflang="fr" href="` + written + `"/></url></urlset>`
		for document, want := range map[string]Entry{
			written: {URL: url},
			xml:     {URL: url, Alternates: []Alternate{{URL: url, Lang: "fr"}}},
		} {
			got, err := Read(strings.NewReader(document), "text/plain; charset=ISO-8859-1", nil)
			if diff := cmp.Diff([]Entry{want}, got.Entries); diff != "" || err != nil {
				t.Errorf("%q: %v\n%s", document, err, diff)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	const first = "<urlset><url><loc>/a</loc></url>"
	for _, c := range []struct {
		name, document string
		entries        int
		problem        string
	}{
		{"most entries", strings.Repeat("http://a/\n", maxEntries), maxEntries, ""},
		{"too many lines", strings.Repeat("http://a/\n", maxEntries+1), maxEntries, "50,000"},
		{"too many elements", "<urlset>" + strings.Repeat("<url><loc>a</url>", maxEntries+1), maxEntries, "50,000"},
		{"too many in one element", "<urlset><url>" + strings.Repeat("<loc>a</loc>", maxEntries+9) + "</url></urlset>", maxEntries, "50,000"},
		{"endless broken tags", first + strings.Repeat("<a ", 100_000), 1, "broken tags"},
		{"too large", zip("http://a/\n#") + strings.Repeat(zip(strings.Repeat("x", 1<<20)), 60), 1, "50 MB"},
		{"endless text", first + strings.Repeat("x", maxTokenBytes), 1, "16 MiB"},
		{"deep nesting", first + strings.Repeat("<a>", 10_000) + "</urlset>", 1, ""},
		{"gzip cut short", strings.TrimSuffix(zip(first+"</urlset>"), "\x00"), 1, "gzip"},
		{"gzip cut in its header", zip(first)[:5], 0, "gzip"},
	} {
		got, err := Read(strings.NewReader(c.document), "", nil)
		if err != nil || len(got.Entries) != c.entries || !strings.Contains(got.Problem, c.problem) || (got.Problem == "") != (c.problem == "") {
			t.Errorf("%s: got %d entries, %q and %v", c.name, len(got.Entries), got.Problem, err)
		}
	}
}

func TestReadersErrorComesWithTheEntriesSoFar(t *testing.T) {
	failure := errors.New("connection lost")
	const xml = "<urlset><url><loc>http://a.test/a</loc></url><url><loc>http://a.test/hal"
	for document, want := range map[string][]Entry{
		"":                                   nil,
		xml:                                  entries("http://a.test/a"),
		zip(xml):                             entries("http://a.test/a"),
		"http://a.test/a\nhttp://a.test/hal": entries("http://a.test/a"),
	} {
		got, err := Read(io.MultiReader(strings.NewReader(document), iotest.ErrReader(failure)), "", nil)
		if diff := cmp.Diff(want, got.Entries); diff != "" || !errors.Is(err, failure) {
			t.Errorf("%q: %v\n%s", document, err, diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range samples() {
		f.Add(c.document[:min(len(c.document), 1000)], "text/xml; charset=utf-8")
	}
	f.Add(zip(urlset("/a")), "")
	f.Add("<rss <?xml >", "")
	f.Add("{}", "application/feed+json")
	f.Add("http://a.test/"+strings.Repeat("a", peekSize)+"<", "")
	f.Fuzz(func(t *testing.T, document, contentType string) {
		got, err := Read(strings.NewReader(document), contentType, nil)
		if err != nil && (!errors.Is(err, ErrNotListing) || Sniff(contentType, []byte(document))) {
			t.Errorf("got %v for a document that Sniff recognises or that has no reader error", err)
		}
		for _, entry := range got.Entries {
			if entry.URL == "" || len(entry.URL) > maxURLBytes {
				t.Errorf("got %+v", entry)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const entry = "<url><loc>https://example.com/section/some-article</loc><lastmod>2026-01-02</lastmod><priority>0.5</priority></url>\n"
	document := "<urlset>" + strings.Repeat(entry, maxEntries) + "</urlset>"
	b.SetBytes(int64(len(document)))
	b.ReportAllocs()
	for b.Loop() {
		if got, err := Read(strings.NewReader(document), "", nil); err != nil || len(got.Entries) != maxEntries {
			b.Fatal(len(got.Entries), err)
		}
	}
}
